// Kernels that a C++ library and Rust both launch.

#include <hip/hip_runtime.h>

#include "interop.hpp"

__global__ void add_slowly(int* values, int amount, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  volatile int* value = values + i;
  for (int step = 0; step < amount; ++step) *value = *value + 1;
}

// interop_library.cpp has other things of these names.
__constant__ int thousands = 1000;
__device__ int hundreds = 100;
__device__ __noinline__ int tens() { return 10; }
template <class T>
__device__ __noinline__ T ones() {
  return 1;
}

__global__ void sum_own_names(int* sum) { *sum = thousands + hundreds + tens() + ones<int>(); }
