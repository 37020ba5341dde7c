// One kernel of each kind, beside a device function and a variable, which are no kernels.
#include "gpu.h"

__device__ int counter;
__device__ __attribute__((noinline)) int next() { return ++counter; }

__global__ void scale(float *p) { *p *= 2; }
extern "C" __global__ void c_kernel(int *p) { *p = next(); }
static __global__ void local(int *p) { *p = 3; }

namespace ns {
template <class T, int N> __global__ void fill(T *p, T value) {
#pragma unroll
  for (int i = 0; i < N; i++) p[i * 64] = value;
}
} // namespace ns

void launch(float *f, int *i, __SIZE_TYPE__ *s) {
  scale<<<1, 1>>>(f);
  c_kernel<<<1, 1>>>(i);
  local<<<1, 1>>>(i);
  ns::fill<float, 4><<<1, 1>>>(f, 0);
  ns::fill<__SIZE_TYPE__, 16><<<1, 1>>>(s, 0);
}
