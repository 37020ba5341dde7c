// A static kernel that has one name and another body in each translation unit.
#include "gpu.h"

static __global__ void local(int *p) { *p = VALUE; }

void RUN(int *p) { local<<<1, 1>>>(p); }
