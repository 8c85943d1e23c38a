// Copies the rows that indices name.
#include "indices.hpp"
#include "tile.hpp"

namespace hip_kernels {

// Words that a block writes.
constexpr unsigned kGatherWords = kBatch * kBlock;

// Lengths are in words.
struct GatherPlan {
  // The output's words in all, and in a row.
  size_t len, cols;
  size_t in_pitch, out_pitch;
  // The first index that names no row.
  uint64_t limit;
  // What a row of such an index repeats.
  uint64_t fallback[2];
  bool wide;
};

template <class Word>
__device__ inline Word fallback_at(const GatherPlan& plan, unsigned col) {
  const WideWord both{plan.fallback[0], plan.fallback[1]};
  if constexpr (sizeof(Word) == sizeof both) {
    return both;
  } else {
    const unsigned byte = col * sizeof(Word) % sizeof both;
    return Word((byte < 8 ? both.low : both.high) >> byte % 8 * 8);
  }
}

template <class Word>
__global__ void __launch_bounds__(kBlock)
    gather_rows(const Word* in, const uint32_t* indices, Word* out, GatherPlan plan) {
  const size_t first = size_t(block_index()) * kGatherWords;
  if (first >= plan.len) return;
  const unsigned last = smaller<size_t>(kGatherWords, plan.len - first) - 1;
  const FlatRows flat(first, plan.cols);
  // Threads past the end read the last word again, which keeps the loads free of branches.
  const auto slot = [&](unsigned k) { return smaller(k * kBlock + threadIdx.x, last); };
  const auto row = [&](unsigned k) { return flat.row + flat.rows_to(slot(k)); };
  const auto col = [&](unsigned k) { return first + slot(k) - row(k) * plan.cols; };

  uint64_t index[kBatch];
  Word words[kBatch];
  load_indices(index, indices, plan.wide, row);
#pragma unroll
  for (unsigned k = 0; k < kBatch; k++) {
    words[k] = fallback_at<Word>(plan, col(k));
    if (index[k] < plan.limit) words[k] = in[index[k] * plan.in_pitch + col(k)];
  }
#pragma unroll
  for (unsigned k = 0; k < kBatch; k++) {
    if (k * kBlock + threadIdx.x <= last) out[row(k) * plan.out_pitch + col(k)] = words[k];
  }
}

}  // namespace hip_kernels

using namespace hip_kernels;
