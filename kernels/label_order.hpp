// A stable counting sort of row numbers by label, one digit of the label a pass.
#pragma once

#include "indices.hpp"

namespace hip_kernels {

constexpr unsigned kDigitBits = 9;
constexpr unsigned kDigits = 1 << kDigitBits;
// Rows that a block takes.
constexpr unsigned kChunk = 8 * kBlock;

// An entry has a label in its high half and a row's number in its low half. The first pass reads
// the labels, and the others read entries.
struct SortPass {
  unsigned rows;
  // Labels out of range get this one, and so come last.
  unsigned labels;
  // The digit's lowest bit, and how many values it takes.
  unsigned shift, digits;
  unsigned chunks;
  bool wide;
};

// How many of 0 to `len` - 1 pass `test`, if those that do come first.
template <class Test>
__device__ inline unsigned count_leading(unsigned len, Test test) {
  unsigned low = 0;
  while (low < len) {
    const unsigned middle = low + (len - low) / 2;
    if (test(middle)) {
      low = middle + 1;
    } else {
      len = middle;
    }
  }
  return low;
}

// A block's entries, one for each thread and round.
struct Chunk {
  static constexpr unsigned kRounds = kChunk / kBlock;
  uint64_t entries[kRounds];
  // kDigits past the last row.
  unsigned digits[kRounds];

  __device__ Chunk(const uint32_t* source, const SortPass& pass) {
    const auto row = [](unsigned k) { return blockIdx.x * kChunk + k * kBlock + threadIdx.x; };
    load_indices(entries, source, pass.wide,
                 [&](unsigned k) { return smaller(row(k), pass.rows - 1); });
#pragma unroll
    for (unsigned k = 0; k < kRounds; k++) {
      if (pass.shift == 0) entries[k] = smaller<uint64_t>(entries[k], pass.labels) << 32 | row(k);
      digits[k] = row(k) < pass.rows ? (entries[k] >> 32 >> pass.shift) % kDigits : kDigits;
    }
  }
};

// `counts` has a row for each digit and a column for each chunk.
__global__ void __launch_bounds__(kBlock)
    count_digits(const uint32_t* source, int32_t* counts, SortPass pass) {
  __shared__ unsigned local[kDigits + 1];
  const Chunk chunk(source, pass);
  for (unsigned digit = threadIdx.x; digit <= kDigits; digit += kBlock) local[digit] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned digit : chunk.digits) atomicAdd(local + digit, 1u);
  __syncthreads();
  for (unsigned digit = threadIdx.x; digit < pass.digits; digit += kBlock) {
    counts[size_t(digit) * pass.chunks + blockIdx.x] = local[digit];
  }
}

// `offsets` is the exclusive scan of those counts. In each round the threads with one digit set
// their bits in its mask, and a thread's place among them is the count of the bits below its own.
__global__ void __launch_bounds__(kBlock)
    place_entries(const uint32_t* source, const int64_t* offsets, uint64_t* sorted, SortPass pass) {
  constexpr unsigned kWords = kBlock / 32;
  __shared__ unsigned masks[kWords][kDigits], next[kDigits];
  const Chunk chunk(source, pass);
  for (unsigned digit = threadIdx.x; digit < pass.digits; digit += kBlock) {
    next[digit] = offsets[size_t(digit) * pass.chunks + blockIdx.x];
#pragma unroll
    for (unsigned word = 0; word < kWords; word++) masks[word][digit] = 0;
  }
  const unsigned own_word = threadIdx.x / 32, own_bit = 1u << threadIdx.x % 32;
#pragma unroll
  for (unsigned k = 0; k < Chunk::kRounds; k++) {
    const unsigned digit = chunk.digits[k];
    const bool present = digit < kDigits;
    __syncthreads();
    if (present) atomicOr(&masks[own_word][digit], own_bit);
    __syncthreads();
    unsigned below = 0, all = 0;
    if (present) {
#pragma unroll
      for (unsigned word = 0; word < kWords; word++) {
        const unsigned mask = masks[word][digit];
        if (word == own_word) below = all + __popc(mask & (own_bit - 1));
        all += __popc(mask);
      }
      sorted[next[digit] + below] = chunk.entries[k];
    }
    __syncthreads();
    if (present && below == 0) {
      next[digit] += all;
#pragma unroll
      for (unsigned word = 0; word < kWords; word++) masks[word][digit] = 0;
    }
  }
}

// Sets `starts[label]` to the count of sorted entries with lower labels, up to and at `labels`.
__global__ void __launch_bounds__(kBlock)
    find_starts(const uint64_t* sorted, int64_t* starts, unsigned rows, unsigned labels) {
  const unsigned label = blockIdx.x * kBlock + threadIdx.x;
  if (label > labels) return;
  starts[label] = count_leading(rows, [&](unsigned i) { return sorted[i] >> 32 < label; });
}

}  // namespace hip_kernels
