// Atomics, fences and device variables.

#include <hip/hip_runtime.h>

struct Tally {
  unsigned long long wide_sum, wide_max;
  double double_sum;
  float float_sum;
  int sum, difference, min, max;
  unsigned and_bits, or_bits, xor_bits, wrapping_up, wrapping_down, product;
  int last;
};

constexpr unsigned WRAP = 36;

__device__ void atomic_multiply(unsigned* target, unsigned factor) {
  unsigned seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCAS(target, expected, expected * factor);
  } while (seen != expected);
}

__global__ void tally(const int* values, Tally* totals, int* displaced) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int value = values[i];
  const unsigned bits = value;
  atomicAdd(&totals->wide_sum, static_cast<unsigned long long>(bits));
  atomicMax(&totals->wide_max, static_cast<unsigned long long>(i) << 32);
  atomicAdd(&totals->double_sum, value * 0.25);
  atomicAdd(&totals->float_sum, value * 0.5f);
  atomicAdd(&totals->sum, value);
  atomicSub(&totals->difference, value);
  atomicMin(&totals->min, value);
  atomicMax(&totals->max, value);
  atomicAnd(&totals->and_bits, ~(1u << i % 20));
  atomicOr(&totals->or_bits, 1u << i % 20);
  atomicXor(&totals->xor_bits, bits);
  atomicInc(&totals->wrapping_up, WRAP);
  atomicDec(&totals->wrapping_down, WRAP);
  atomic_multiply(&totals->product, bits | 1);
  displaced[i] = atomicExch(&totals->last, value);
}

enum { BINS = 16 };

__global__ void histogram(const unsigned* values, size_t n, unsigned* bins) {
  __shared__ unsigned local[BINS];
  if (threadIdx.x < BINS) local[threadIdx.x] = 0;
  __threadfence_block();
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&local[__ldg(&values[i]) % BINS], 1u);
  }
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void sum_by_last_block(volatile unsigned* partial, unsigned* tickets, unsigned* out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    last = atomicAdd(tickets, 1u) == gridDim.x - 1;
    __threadfence_system();
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) atomicAdd(out, partial[threadIdx.x]);
}

__constant__ int table[10];
__device__ unsigned calls = 100;
__constant__ int unused_constant[10];
static __device__ double unused_global[3] = {1.5, 2.5, 3.5};

namespace model {
__device__ float weights[2][3];
}

__global__ void read_table(int* out) {
  out[threadIdx.x] = table[threadIdx.x];
  atomicAdd(&calls, 1u);
}

__global__ void double_weights() { model::weights[threadIdx.y][threadIdx.x] *= 2; }
