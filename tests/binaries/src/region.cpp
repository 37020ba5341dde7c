void offload(int *p) {
#pragma omp target map(p[:1])
  *p = 1;
}
