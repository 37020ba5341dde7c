int twice(int n) { return 2 * n; }

kernel void first(global int *p) { *p = twice(*p); }
kernel void second(global int *p) { *p = 2; }
