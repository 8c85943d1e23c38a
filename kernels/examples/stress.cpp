// The loops of the burn-in. examples/stress/reference.rs has the same arithmetic for the host.
// Each step feeds the result, so the optimiser can drop none and a fault in any one shows.

#include <hip/hip_runtime.h>

#include <cstdint>

constexpr unsigned BLOCK = 256, SEEDS = 251, STEPS = 1024, MIX = 0x9e3779b1;
constexpr unsigned LIVE = 96, SWEEPS = 12, TABLE = 2048, SLOTS = 32;

struct Work {
  unsigned first, repeats;
};

struct Faults {
  unsigned long long count, index, found, expected;
};

namespace stress {

__device__ inline unsigned thread_index() { return blockIdx.x * BLOCK + threadIdx.x; }

// The sum of this thread's pieces of work.
template <typename Piece>
__device__ __forceinline__ unsigned total(Work work, Piece piece) {
  unsigned sum = 0;
  for (unsigned repeat = 0; repeat < work.repeats; ++repeat) {
    sum += piece((work.first + thread_index() + repeat) % SEEDS);
  }
  return sum;
}

__global__ void __launch_bounds__(BLOCK) registers(Work work, unsigned* out) {
  out[thread_index()] = total(work, [](unsigned seed) {
    // A point turns about the origin, so it neither settles nor overflows. A fused multiply-add
    // rounds alike on every processor.
    float x = seed + 1.0f, y = 1.0f;
    unsigned hash = seed;
#pragma unroll 8
    for (unsigned step = 0; step < STEPS; ++step) {
      x = fmaf(-0.1f, y, x);
      y = fmaf(0.1f, x, y);
      hash = hash * MIX + __float_as_uint(y);
    }
    return hash;
  });
}

__global__ void __launch_bounds__(BLOCK) pressure(Work work, unsigned* out) {
  const unsigned sum = total(work, [](unsigned seed) {
    unsigned live[LIVE];
#pragma unroll
    for (unsigned i = 0; i < LIVE; ++i) live[i] = (seed * LIVE + i) * MIX;
#pragma unroll 1
    for (unsigned sweep = 0; sweep < SWEEPS; ++sweep) {
#pragma unroll
      for (unsigned i = 0; i < LIVE; ++i) live[i] = (live[i] ^ live[(i + 1) % LIVE] >> 7) * MIX;
    }
    unsigned hash = 0;
#pragma unroll
    for (unsigned i = 0; i < LIVE; ++i) hash = hash * MIX + live[i];
    return hash;
  });
  atomicAdd(&out[blockIdx.x], sum);
}

// Not volatile, which would send the loads past the L1 cache.
__global__ void __launch_bounds__(BLOCK) l1_cache(Work work, const unsigned* table, unsigned* out) {
  out[thread_index()] = total(work, [table](unsigned seed) {
    unsigned hash = seed;
#pragma unroll 8
    for (unsigned step = 0; step < STEPS; ++step) {
      hash = hash * MIX + table[(seed + step * SEEDS) % TABLE];
    }
    return hash;
  });
}

__global__ void __launch_bounds__(BLOCK) shared_memory(Work work, unsigned* out) {
  // Each thread has a column to itself, which lies in one bank.
  __shared__ unsigned slots[SLOTS][BLOCK];
  out[thread_index()] = total(work, [&](unsigned seed) {
    for (unsigned slot = 0; slot < SLOTS; ++slot) slots[slot][threadIdx.x] = seed * SLOTS + slot;
    unsigned hash = seed;
#pragma unroll 8
    for (unsigned step = 0; step < STEPS; ++step) {
      unsigned& word = slots[(hash >> 16) % SLOTS][threadIdx.x];
      word = hash = (hash + word + step) * MIX;
    }
    return hash;
  });
}

// Differs for each word, so that a fault in the address lines shows too.
__device__ inline unsigned long long pattern(size_t index) {
  return (index + 1) * 0x9e3779b97f4a7c15ull;
}

__global__ void __launch_bounds__(BLOCK) write_pattern(ulonglong2* pairs, size_t n) {
  for (size_t i = thread_index(); i < n; i += size_t(gridDim.x) * BLOCK) {
    pairs[i] = make_ulonglong2(pattern(2 * i), pattern(2 * i + 1));
  }
}

__device__ inline void check(size_t index, uint64_t found, uint64_t flipped, Faults* faults) {
  const uint64_t expected = pattern(index) ^ flipped;
  if (found != expected && atomicAdd(&faults->count, 1ull) == 0) {
    faults->index = index;
    faults->found = found;
    faults->expected = expected;
  }
}

template <bool Write>
__global__ void __launch_bounds__(BLOCK)
    device_memory(ulonglong2* pairs, size_t n, uint64_t flipped, uint64_t flip, Faults* faults) {
  for (size_t i = thread_index(); i < n; i += size_t(gridDim.x) * BLOCK) {
    const ulonglong2 pair = pairs[i];
    if (Write) pairs[i] = make_ulonglong2(pair.x ^ flip, pair.y ^ flip);
    check(2 * i, pair.x, flipped, faults);
    check(2 * i + 1, pair.y, flipped, faults);
  }
}

}  // namespace stress
