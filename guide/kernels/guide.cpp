#include <hip/hip_runtime.h>

__global__ void calibrate(const unsigned char* raw, const float* table, float* signal, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) signal[i] = table[raw[i]];
}

// The samples lie on a ring.
__global__ void smooth(const float* from, float* to, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) to[i] = 0.25f * (from[(i + n - 1) % n] + from[(i + 1) % n] + 2 * from[i]);
}
