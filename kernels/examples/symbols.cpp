#include <hip/hip_runtime.h>

constexpr unsigned SAMPLES = 1000000;

__device__ float samples[SAMPLES];

__global__ void count_wrong(float step, unsigned* wrong) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < SAMPLES && samples[i] != step * i) atomicAdd(wrong, 1u);
}
