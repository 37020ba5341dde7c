// Two instances of a template, whose stubs have the same code.
#include "gpu.h"

#ifdef DEFINED_LATE
template <int N> __global__ void put(int *p);
#else
template <int N> __global__ void put(int *p) { *p = N; }
#endif

void RUN(int *p) {
  put<1><<<1, 1>>>(p);
#if !(HIDE)
  put<2><<<1, 1>>>(p);
#endif
}

#ifdef DEFINED_LATE
template <int N> __global__ void put(int *p) { *p = N; }
#endif
