// Reduces the columns of a few rows. A thread takes a few neighbours from top to bottom.
// src/reduction/columns.rs makes the plan.
#pragma once

#include "terms.hpp"

namespace hip_kernels {

struct ShortColumns {
  size_t cols;
  unsigned rows;
  // The results before the first that starts a cache line.
  unsigned head;
};

// The columns of a thread: a pack of results, but no more than four totals.
template <class Op>
constexpr unsigned kNeighbours = Op::kResultBytes == 8 ? 2 : 4;

// Stores N results, at an address that is aligned to their size or to a pack.
template <class Result, unsigned N>
__device__ inline void store_aligned(Result* to, const Pack<Result, N>& results) {
  if constexpr (sizeof results < sizeof(Bits)) {
    struct alignas(sizeof results) Aligned {
      Pack<Result, N> pack;
    };
    *reinterpret_cast<Aligned*>(to) = {results};
  } else {
    constexpr unsigned kPacks = sizeof results / sizeof(Bits);
    const auto packs = reinterpret<Pack<Bits, kPacks>>(results);
#pragma unroll
    for (unsigned i = 0; i < kPacks; i++) store(reinterpret_cast<Bits*>(to) + i, packs.at[i]);
  }
}

// A batch of N columns of one input, on its way from memory.
template <class T, unsigned N>
struct ArrivingRows {
  Loaded<T, N> rows[kBatch];

  __device__ Pack<T, kBatch * N> elements() const {
    Pack<Pack<T, N>, kBatch> batch;
#pragma unroll
    for (unsigned i = 0; i < kBatch; i++) {
      batch.at[i] = unpack<T, N>(rows[i]);
      if constexpr (std::is_arithmetic<T>::value && sizeof(T) >= 4) {
#pragma unroll
        for (T& element : batch.at[i].at) element = opaque(element);
      }
    }
    return reinterpret<Pack<T, kBatch * N>>(batch);
  }
};

// Adds the batch that starts at `row`. The first row gives the operators their samples.
template <class F, class Op, unsigned N, class IsReal, class... Inputs>
__device__ __forceinline__ void add_rows(Op (&ops)[N], typename Op::Total (&totals)[N],
                                         const Output& output, unsigned row, const IsReal& is_real,
                                         const Inputs&... inputs) {
#pragma unroll
  for (unsigned j = 0; j < N; j++) {
    if (row == 0) ops[j].begin(output, [&](unsigned) { return F::apply(inputs.at[j]...); });
  }
  add_columns<F>(ops, totals, is_real, [&](unsigned i, unsigned) { return row + i; }, inputs...);
}

template <class Op, class F, unsigned N>
__device__ inline void reduce_down(const Operands<F::kArity>& in, const Output& output,
                                   unsigned rows, size_t left) {
  Op ops[N] = {};
  typename Op::Total totals[N];
#pragma unroll
  for (auto& total : totals) total = Op::none();
#pragma unroll 1
  for (unsigned row = 0; row < rows; row += kBatch) {
    const auto is_real = [&](unsigned i, unsigned = 0) { return row + i < rows; };
    const auto load = [&](auto slot) {
      using T = typename decltype(slot)::Type;
      constexpr unsigned I = decltype(slot)::kIndex;
      ArrivingRows<T, N> batch{};
#pragma unroll
      for (unsigned i = 0; i < kBatch; i++) {
        if (!is_real(i)) continue;
        if constexpr (I == 0) {
          batch.rows[i] = load_unaligned<N>(lead_row<F>(in, row + i) + left);
        } else {
          batch.rows[i] = fetch<T, N>(in.at[I], row + i, left);
        }
      }
      return batch;
    };
    with_inputs<F>(load, [&](const auto&... inputs) {
      add_rows<F>(ops, totals, output, row, is_real, inputs.elements()...);
    });
  }
  Op::finish(output, [&](auto result_of) {
    using Result = decltype(result_of(totals[0]));
    Pack<Result, N> results;
#pragma unroll
    for (unsigned j = 0; j < N; j++) {
      results.at[j] = result_of(totals[j]);
      replace_term<Op, F>(in, output, 0, left + j, results.at[j]);
    }
    store_aligned(static_cast<Result*>(output.results) + left, results);
  });
}

template <class Op, class F>
constexpr unsigned kShortColumnBlocks =
    blocks_for<Op, F>(kTuning.short_blocks, kNeighbours<Op>, kNeighbours<Op>);

// The first block also takes the columns before the head and after the last whole group.
template <class Op, class F>
__global__ void __launch_bounds__(kBlock, (kShortColumnBlocks<Op, F>))
    reduce_short_columns(Operands<F::kArity> in, Output output, ShortColumns plan, void*,
                         unsigned*) {
  constexpr unsigned N = kNeighbours<Op>;
  const size_t thread = size_t(block_index()) * kBlock + threadIdx.x;
  const size_t groups = (plan.cols - plan.head) / N;
  if (thread < groups) reduce_down<Op, F, N>(in, output, plan.rows, plan.head + thread * N);
  if (thread < plan.cols - groups * N) {
    reduce_down<Op, F, 1>(in, output, plan.rows, thread < plan.head ? thread : thread + groups * N);
  }
}

}  // namespace hip_kernels
