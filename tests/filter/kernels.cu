// The source behind tools/: see record.sh.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 { unsigned x, y, z; dim3(unsigned x = 1) : x(x), y(1), z(1) {} };
extern "C" int cudaConfigureCall(dim3, dim3, unsigned long long = 0, void * = 0);
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long long = 0, void * = 0);
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long long, void *);

namespace ns {
template <class T> __global__ void axpy(T a, T *y) { *y *= a; }
int missing(const char *, ...);
}
static __global__ void clear(int *p) { *p = 0; }
extern "C" __global__ void ck(int *p) { *p = 1; }
template <class F> __global__ void each(F f) { f(); }

int launch(float *y, int *p) {
  ns::axpy<<<1, 1>>>(2.f, y);
  clear<<<1, 1>>>(p);
  each<<<1, 1>>>([=] __device__() { *p = 2; });
  return ns::missing("done");
}
