// nvcc's device link drops this kernel, which stays registered.
__global__ void unlaunched(int *p) { *p = 1; }

// Registered like a kernel, and on the host a pointer to a function, as a HIP handle is.
__host__ __device__ void step() {}
__device__ void (*table[])() = {step};
