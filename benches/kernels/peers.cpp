// The textbook row sum, passes that only move bytes, and the checks on results.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "target.hpp"

using hip_kernels::Bits;

constexpr unsigned BLOCK = 256;
constexpr unsigned READS = 4;
constexpr unsigned CHUNK = 4096;

__device__ size_t thread_index() { return size_t(blockIdx.x) * BLOCK + threadIdx.x; }

// A block a row, with a tree in shared memory.
__global__ void __launch_bounds__(BLOCK)
    textbook(const float* x, float* sums, size_t rows, size_t cols, size_t pitch) {
  __shared__ float partial[BLOCK];
  for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    float sum = 0;
    for (size_t col = threadIdx.x; col < cols; col += BLOCK) sum += x[row * pitch + col];
    partial[threadIdx.x] = sum;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) sums[row] = partial[0];
  }
}

// Writes `odd` only if a thread's words have an unlikely checksum, which keeps the loads alive.
__global__ void __launch_bounds__(BLOCK) read_only(const unsigned* x, unsigned* odd, size_t packs) {
  const size_t first = size_t(blockIdx.x) * READS * BLOCK + threadIdx.x;
  Bits loaded[READS];
#pragma unroll
  for (unsigned i = 0; i < READS; i++) {
    const size_t index = first + i * BLOCK;
    loaded[i] = index < packs ? hip_kernels::load_once((const Bits*)x + index) : Bits{};
  }
  unsigned words[4 * READS], checksum = 0;
  __builtin_memcpy(words, loaded, sizeof words);
#pragma unroll
  for (unsigned word : words) checksum ^= word;
  if (checksum == 0x9e3779b9) *odd = checksum;
}

__global__ void __launch_bounds__(BLOCK) write_only(unsigned* out, size_t packs) {
  const unsigned i = thread_index();
  if (thread_index() < packs) ((uint4*)out)[thread_index()] = make_uint4(i, ~i, i * 3, i * 5);
}

// Reads two vectors and writes one, as `add` must.
__global__ void __launch_bounds__(BLOCK)
    read_read_write(const unsigned* a, const unsigned* b, unsigned* out, size_t packs) {
  const size_t i = thread_index();
  if (i >= packs) return;
  const uint4 x = ((const uint4*)a)[i], y = ((const uint4*)b)[i];
  ((uint4*)out)[i] = make_uint4(x.x ^ y.x, x.y ^ y.y, x.z ^ y.z, x.w ^ y.w);
}

__global__ void __launch_bounds__(BLOCK) empty(const float*, const float*, float*, int) {}

template <class T>
__device__ double to_double(T x) {
  if constexpr (sizeof(T) == 2) {
    return float(x);
  } else {
    return double(x);
  }
}

// Adds to `expected` the sums of `lines` lines, `apart` apart, of `terms` terms, `step` apart.
template <class T>
__global__ void __launch_bounds__(BLOCK)
    reference(const T* x, double* expected, size_t lines, size_t apart, size_t terms, size_t step) {
  const size_t line = thread_index() % lines, first = thread_index() / lines * CHUNK;
  double sum = 0;
  for (size_t i = first; i < first + CHUNK && i < terms; i++) {
    sum += to_double(x[line * apart + i * step]);
  }
  if (first < terms) atomicAdd(expected + line, sum);
}

template <class S>
__global__ void __launch_bounds__(BLOCK) find_wrong(const S* sums, const double* expected, size_t n,
                                                    double tolerance, unsigned long long* first) {
  const size_t i = thread_index();
  if (i < n && !(fabs(double(sums[i]) - expected[i]) <= tolerance * fabs(expected[i]))) {
    atomicMin(first, (unsigned long long)i);
  }
}

// What a C++ program pays for a launch.
extern "C" hipError_t native_launches(const float* a, const float* b, float* out, int count,
                                      hipStream_t stream) {
  for (int i = 0; i < count; i++) empty<<<1, 64, 0, stream>>>(a, b, out, i);
  return hipGetLastError();
}
