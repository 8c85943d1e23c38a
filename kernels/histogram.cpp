// Counts values in bins of equal width. Integer atomics make the counts the same in any order.
#include "total.hpp"

namespace hip_kernels {

struct HistogramPlan {
  // Bin i starts at i * width + low. Values up to and at `high` count.
  double low, high, width, per_width;
  size_t len;
  unsigned bins;
  // The copies of each bin that a block keeps in shared memory, so that neighbouring threads
  // count in different banks. It is a power of two, or zero if the bins do not fit.
  unsigned copies;
};

// The bin of an `x` in the range: the one that starts at the nearest edge, or the one before.
__device__ inline unsigned bin_of(double x, const HistogramPlan& plan) {
  // Adding this rounds to a whole number, which the low bits then hold.
  constexpr double kRounder = 0x1p52;
  const double rounded = (x - plan.low) * plan.per_width + kRounder;
  // Written as an `fma`, the product is rounded by itself on every target, as NumPy's is.
  const double edge = fma(rounded - kRounder, plan.width, 0.0) + plan.low;
  return smaller(unsigned(reinterpret<uint64_t>(rounded)) - (x < edge), plan.bins - 1);
}

// Adds to `counts`. A block must take fewer than 2^32 values.
template <class T>
__global__ void __launch_bounds__(kBlock)
    histogram(const T* values, unsigned long long* counts, HistogramPlan plan) {
  extern __shared__ unsigned local[];
  const unsigned copies = plan.copies, copy = threadIdx.x & (copies - 1);
  for (unsigned i = threadIdx.x; i < plan.bins * copies; i += kBlock) local[i] = 0;
  __syncthreads();

  const auto count_all = [&](auto add) {
    const auto count = [&](T value) {
      const double x = Promoted<T>(value);
      if (x >= plan.low && x <= plan.high) add(bin_of(x, plan));
    };
    const Run<T> run(values, plan.len);
    const Bits* packs = reinterpret_cast<const Bits*>(values + run.head);
    const size_t thread = size_t(blockIdx.x) * kBlock + threadIdx.x;
    const size_t step = size_t(gridDim.x) * kBlock, end = run.packs();
    for (size_t first = thread; first < end; first += kBatch * step) {
      const Batch batch = load_batch<load_once>(packs, first, step, end, true);
#pragma unroll
      for (unsigned k = 0; k < kBatch; k++) {
        if (first + k * step >= end) break;
        const Pack<T> pack = reinterpret<Pack<T>>(batch.at[k]);
#pragma unroll
        for (T value : pack.at) count(value);
      }
    }
    if (thread < run.edges()) count(values[run.edge(thread)]);
  };
  if (copies == 0) return count_all([&](unsigned bin) { atomicAdd(counts + bin, 1ull); });
  count_all([&](unsigned bin) { atomicAdd(local + bin * copies + copy, 1u); });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < plan.bins; bin += kBlock) {
    unsigned count = 0;
    for (unsigned i = 0; i < copies; i++) count += local[bin * copies + (i ^ copy)];
    if (count > 0) atomicAdd(counts + bin, static_cast<unsigned long long>(count));
  }
}

}  // namespace hip_kernels

using namespace hip_kernels;
