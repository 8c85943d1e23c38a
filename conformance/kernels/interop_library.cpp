// An existing C++ library, which launches kernels on the stream that it is given.

#include <hip/hip_runtime.h>

#include "interop.hpp"

namespace {

template <typename T, int Factor>
__global__ void multiply(T* values, size_t n) {
  extern __shared__ int staged[];
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  staged[threadIdx.x] = values[i];
  values[i] = staged[threadIdx.x] * Factor;
}

}  // namespace

// Queues values = (values * 3 + OFFSET) * 2, where the build script defines OFFSET.
extern "C" int transform(int* values, size_t n, hipStream_t stream) {
  const dim3 block(64), grid((n + block.x - 1) / block.x);
  const size_t shared = block.x * sizeof(int);
  multiply<int, 3><<<grid, block, shared, stream>>>(values, n);
  hipLaunchKernelGGL(add_slowly, grid, block, 0, stream, values, OFFSET, n);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(multiply<int, 2>), grid, block, shared, stream, values, n);
  return hipGetLastError();
}

// A whole HIP program in small: its own memory, the null stream and blocking copies.
extern "C" int add_on_the_device(int value, int amount, int* result) {
  int* cell = nullptr;
  hipError_t status = hipMalloc(&cell, sizeof *cell);
  if (status != hipSuccess) return status;
  status = hipMemcpy(cell, &value, sizeof value, hipMemcpyHostToDevice);
  if (status == hipSuccess) {
    add_slowly<<<1, 1>>>(cell, amount, 1);
    status = hipMemcpy(result, cell, sizeof *cell, hipMemcpyDeviceToHost);
  }
  const hipError_t freed = hipFree(cell);
  return status != hipSuccess ? status : freed;
}

// interop.cpp has other things of these names.
__constant__ int thousands = 2000;
__device__ int hundreds = 200;
__device__ __noinline__ int tens() { return 20; }
template <class T>
__device__ __noinline__ T ones() {
  return 2;
}

__global__ void sum_library_names(int* sum) { *sum = thousands + hundreds + tens() + ones<int>(); }
