// Shuffles, ballots and votes, at whatever width the device's waves have.

#include <hip/hip_runtime.h>

struct Shuffled {
  int from_lane, up, down, butterfly;
};

struct Votes {
  unsigned long long ballot;
  int any, all;
};

// In HIP 7 it is no constant.
#ifdef __HIP_PLATFORM_NVIDIA__
static_assert(sizeof(char[warpSize]) == 32);
#endif

__global__ void wave_width(int* out) { *out = warpSize; }

__global__ void shuffle(int step, int width, Shuffled* out) {
  const int value = 1000 + threadIdx.x;
  if (width == 0) {
    out[threadIdx.x] = {__shfl(value, step), __shfl_up(value, step), __shfl_down(value, step),
                        __shfl_xor(value, step)};
  } else {
    out[threadIdx.x] = {__shfl(value, step, width), __shfl_up(value, step, width),
                        __shfl_down(value, step, width), __shfl_xor(value, step, width)};
  }
}

template <typename T>
__global__ void wave_sums(T* values) {
  const unsigned i = threadIdx.y * blockDim.x + threadIdx.x;
  T sum = values[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance);
  values[i] = sum;
}

__global__ void vote(const int* flags, Votes* out) {
  const int flag = flags[threadIdx.x];
  out[threadIdx.x] = {__ballot(flag), __any(flag) != 0, __all(flag) != 0};
}

__global__ void vote_after_return(unsigned n, unsigned long long* out) {
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = __ballot(1);
}

// The lanes leave the branch, and the atomic where it is a loop, at different times.
__global__ void vote_after_divergence(float* most, unsigned long long* out) {
  if (threadIdx.x % 2 == 1) {
    const unsigned long long odd = __ballot(1);
    if (threadIdx.x == 1) out[0] = odd;
  }
  atomicMax(most, float(threadIdx.x));
  const unsigned long long all = __ballot(1);
  if (threadIdx.x == 0) out[1] = all;
}

__device__ void count_by_swapping(unsigned* counter) {
  unsigned seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCAS(counter, expected, expected + 1);
  } while (seen != expected);
}

// Each lane leaves the loop at another turn. On NVIDIA's cards the first would run ahead.
__global__ void sum_after_swapping(unsigned* counter, int* whole, int* odd) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 2 == 1) {
    count_by_swapping(counter);
    odd[i] = __popcll(__ballot(1));
  }
  if (i % 4 != 0) count_by_swapping(counter);
  int sum = 1;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance);
  whole[i] = sum;
}

// The same loop, and then each lane takes a value from the one opposite.
__global__ void exchange_after_swapping(unsigned* counter, unsigned* out) {
  __shared__ volatile unsigned passed[128];
  count_by_swapping(counter);
  passed[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
  out[blockIdx.x * blockDim.x + threadIdx.x] = passed[threadIdx.x ^ (warpSize - 1)];
}

__device__ unsigned opposite(volatile unsigned* passed, unsigned value) {
  passed[threadIdx.x] = value;
  return passed[threadIdx.x ^ (warpSize - 1)];
}
__device__ __noinline__ unsigned opposite_in_a_call(volatile unsigned* passed, unsigned value) {
  return opposite(passed, value);
}

// The exchange follows the loop in the next turn, past a barrier that is skipped, or in a call.
template <int path>
__global__ void exchange_later(unsigned* counter, int turns, unsigned* out) {
  __shared__ volatile unsigned passed[128];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if constexpr (path == 0) {
#pragma unroll 1
    for (int turn = turns - 1; turn >= 0; --turn) {
      out[i] = opposite(passed, turn == 0 ? i : 0);
      count_by_swapping(counter);
    }
  } else {
    count_by_swapping(counter);
    if (path == 1 && turns == 0) __syncthreads();
    out[i] = path == 1 ? opposite(passed, i) : opposite_in_a_call(passed, i);
  }
}

// Nothing waits for an atomic whose result is dropped, so NVIDIA's waves need no guard here.
__global__ void vote_after_adding(unsigned* counter, int* lanes) {
#pragma unroll 1
  for (unsigned turn = 0; turn < threadIdx.x; ++turn) atomicAdd(counter + turn % 2, threadIdx.x);
  lanes[threadIdx.x] = __popcll(__ballot(1));
}

// Its last shift leaves the wave.
__global__ void count_up(int* counts) {
  int count = 1;
  for (int shift = 1; shift <= warpSize; shift *= 2) {
    const int below = __shfl_up(count, shift, warpSize);
    if (int(threadIdx.x) >= shift) count += below;
  }
  counts[threadIdx.x] = count;
}
