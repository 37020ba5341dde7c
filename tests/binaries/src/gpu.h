// As much of the CUDA and HIP runtimes as a launch needs, so that clang needs no SDK.
#pragma once
#ifndef __NVCC__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned n) : x(n), y(1), z(1) {}
};
extern "C" {
int __hipPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0, void * = 0);
int __cudaPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0, void * = 0);
int cudaConfigureCall(dim3, dim3, __SIZE_TYPE__ = 0, void * = 0);
int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
int cudaLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
}
#endif
