// The terms of a reduction: the values of an element function F on its operands.
//
// The first operand is always an array. It gives the shape, and loads are aligned to it.
#pragma once

#include "operator.hpp"

namespace hip_kernels {

template <class F>
using Lead = typename F::template Input<0>;

template <class Op, class F>
constexpr bool kIsPlainSum =
    std::is_same<F, Same<Lead<F>>>::value && std::is_same<Op, Sum<Lead<F>>>::value;

// The blocks that must fit on a unit: `of_sums` for a plain sum, and otherwise as many as leave
// a thread the registers for a batch of `n` elements a load, and for its `totals`.
template <class Op, class F>
constexpr unsigned blocks_for(unsigned of_sums, unsigned n, unsigned totals) {
  // Both gfx906 and NVIDIA's cards have 256 registers for each thread of one block.
  constexpr unsigned kAll = 256, kAddresses = 32;
  const unsigned loaded = F::kArity == 1 ? sizeof(Batch) / 4 : kBatch * n * F::kRegisters;
  const unsigned kept = totals * (sizeof(typename Op::Total) + sizeof(Op)) / 4;
  const unsigned fit = kAll / (kAddresses + loaded + kept);
  return kIsPlainSum<Op, F> || fit > of_sums ? of_sums : fit > 0 ? fit : 1;
}

template <class F>
__device__ inline const Lead<F>* lead_row(const Operands<F::kArity>& in, size_t row) {
  return static_cast<const Lead<F>*>(in.at[0].data) + row * in.at[0].row_step;
}

template <class F, unsigned I, class T>
__device__ inline T input_at(const Operands<F::kArity>& in, Slot<I, T>, size_t row, size_t column) {
  if constexpr (I == 0) {
    return lead_row<F>(in, row)[column];
  } else {
    return element<T>(in.at[I], row, column);
  }
}

template <class F>
__device__ inline auto term_at(const Operands<F::kArity>& in, size_t row, size_t column) {
  return with_inputs<F>([&](auto slot) { return input_at<F>(in, slot, row, column); },
                        [](auto... inputs) { return F::apply(inputs...); });
}

// The index of an operator's sample `which` among `count` things.
__device__ inline size_t sampled(size_t count, unsigned which) { return (count - 1) * which / 2; }

// Adds the values of F on packs of N inputs, which hold zeros where they are not real.
template <class F, unsigned N, class Op, class IsReal, class Index, class... Inputs>
__device__ __forceinline__ void add_terms(const Op& op, typename Op::Total& total,
                                          const IsReal& is_real, const Index& index,
                                          const Inputs&... inputs) {
  op.template add<N>(
      total, [&](unsigned i) { return F::apply(inputs.at[i]...); },
      [&](unsigned i) { return kIsPlainSum<Op, F> || is_real(i); }, index);
}

// Adds a batch of N columns, held row by row, to each column's total.
template <class F, class Op, unsigned N, class IsReal, class Index, class... Inputs>
__device__ __forceinline__ void add_columns(const Op (&ops)[N], typename Op::Total (&totals)[N],
                                            const IsReal& is_real, const Index& index,
                                            const Inputs&... inputs) {
#pragma unroll
  for (unsigned j = 0; j < N; j++) {
    ops[j].template add<kBatch>(
        totals[j], [&](unsigned i) { return F::apply(inputs.at[i * N + j]...); },
        [&](unsigned i) { return kIsPlainSum<Op, F> || is_real(i, j); },
        [&](unsigned i) { return index(i, j); });
  }
}

// A batch of one input on its way from memory: W elements for each pack of the first operand.
template <class T, unsigned W>
struct Arriving {
  static constexpr bool kIsBits = sizeof(T) * W == sizeof(Bits);
  using Raw = std::conditional_t<kIsBits, Bits, Pack<T, W>>;
  Pack<Raw, kBatch> raw;

  __device__ Pack<T, kBatch * W> elements() const {
    if constexpr (kIsBits) {
      return reinterpret<Pack<T, kBatch * W>>(finish_batch(raw));
    } else {
      return reinterpret<Pack<T, kBatch * W>>(raw);
    }
  }
};

// What `start_batch` does, for an input of any alignment and size.
template <Bits (*Stream)(const Bits*), unsigned W, class T, class Index>
__device__ inline Arriving<T, W> start_beside(const T* from, Index first, Index step, Index end,
                                              bool streaming) {
  using Raw = typename Arriving<T, W>::Raw;
  if constexpr (Arriving<T, W>::kIsBits && !kTuning.unaligned_loads) {
    const Bits* packs = reinterpret_cast<const Bits*>(from);
    if (to_boundary(from) == 0) return {start_batch<Stream>(packs, first, step, end, streaming)};
  }
  Arriving<T, W> batch{};
  Index index = opaque(first);
#pragma unroll
  for (unsigned i = 0; i < kBatch; i++, index += step) {
    if (index < end) batch.raw.at[i] = reinterpret<Raw>(load_unaligned<W>(from + index * W));
  }
  return batch;
}

// Writes a sum over its first term, if the caller asked for that.
template <class Op, class F, class Result>
__device__ inline void replace_term(const Operands<F::kArity>& in, const Output& output, size_t row,
                                    size_t column, Result sum) {
  if constexpr (kIsPlainSum<Op, F> && std::is_same<Result, Lead<F>>::value) {
    if (output.in_place) const_cast<Result*>(lead_row<F>(in, row))[column] = sum;
  }
}

// Stores the result of the line that starts at `row` and `column`, one of which is zero.
template <class Op, class F>
__device__ inline void store_result(const Operands<F::kArity>& in, const Output& output, size_t row,
                                    size_t column, typename Op::Total total) {
  Op::finish(output, [&](auto result_of) {
    auto result = result_of(total);
    static_cast<decltype(result)*>(output.results)[row + column] = result;
    replace_term<Op, F>(in, output, row, column, result);
  });
}

}  // namespace hip_kernels
