// Kernels that a C++ library and Rust both launch.

#include <hip/hip_runtime.h>

#include "interop.hpp"

__global__ void add_slowly(int* values, int amount, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  volatile int* value = values + i;
  for (int step = 0; step < amount; ++step) *value = *value + 1;
}
