// Reduces any rows, or a whole matrix. A group of threads takes a row, or a block takes one piece
// of it. src/reduction/rows.rs makes the plan.
#pragma once

#include "join.hpp"
#include "terms.hpp"

namespace hip_kernels {

// The fewest threads that share a long row.
constexpr unsigned kFewestLanes = 4;

struct LongRows {
  size_t rows, cols;
  // 2^lane_bits threads share a row. If it has several pieces, they are the whole block.
  unsigned lane_bits;
  unsigned pieces, piece_packs;
  // Zero for a result from each row. Otherwise all rows give one result, which this many blocks
  // share. A group of threads then takes `turns` rows, which is 1 unless they are tiny.
  unsigned whole_blocks, turns;
  // Whether the same piece of all rows comes before the next, so that they share the same part of
  // a repeated row while it is in the cache.
  bool by_piece;
  bool streaming;
};

// With several inputs, or much arithmetic in doubles, more threads do better than more batches.
template <class Op, class F>
constexpr bool kIsLight = F::kArity == 1 && Op::kIsCheap;
template <class Op, class F>
constexpr unsigned kRowBatches = kIsLight<Op, F> ? kTuning.row_batches : 1;
template <class Op, class F>
constexpr unsigned kLongRowBlocks = kIsLight<Op, F>
                                        ? blocks_for<Op, F>(kTuning.long_row_blocks, 0, 1)
                                        : blocks_for<Op, F>(4, kPack<Lead<F>>, 0);

// One thread's share of a row.
template <class Op, class F>
struct RowShare {
  using T = Lead<F>;
  using Total = typename Op::Total;
  static constexpr unsigned W = kPack<T>;

  const Operands<F::kArity>& in;
  const LongRows& plan;
  const Output& output;
  size_t row;
  unsigned lane, lanes;
  Op op;
  bool has_begun;

  // Call it after the first loads, so that the operator's samples are in flight with them.
  __device__ __forceinline__ void begin() {
    if (has_begun) return;
    has_begun = true;
    op.begin(output, [&](unsigned which) {
      const size_t from = plan.whole_blocks ? sampled(plan.rows, which) : row;
      return term_at<F>(in, from, sampled(plan.cols, which));
    });
  }

  __device__ size_t index(size_t column) const {
    return plan.whole_blocks ? row * plan.cols + column : column;
  }

  // Loads `column(i)` for each i below N that `is_real`. They are added after `meanwhile`.
  template <unsigned N, class IsReal, class Column, class Meanwhile>
  __device__ __forceinline__ void add_singles(Total& total, const IsReal& is_real,
                                              const Column& column,
                                              const Meanwhile& meanwhile) {
    const auto load = [&](auto slot) {
      Pack<typename decltype(slot)::Type, N> pack{};
      if (is_real(0)) {
#pragma unroll
        for (unsigned i = 0; i < N; i++) {
          if (is_real(i)) pack.at[i] = input_at<F>(in, slot, row, column(i));
        }
      }
      return pack;
    };
    with_inputs<F>(load, [&](const auto&... inputs) {
      meanwhile();
      if (!is_real(0)) return;
      begin();
      add_terms<F, N>(op, total, is_real, [&](unsigned i) { return index(column(i)); }, inputs...);
    });
  }

  // Adds up to N batches of the packs from column `left` on. All their loads are issued before
  // the first is used.
  template <unsigned N>
  __device__ __forceinline__ void add_batches(Total& total, size_t left, unsigned first,
                                              unsigned end) {
    const auto load = [&](auto slot) -> Arriving<typename decltype(slot)::Type, W> {
      using U = typename decltype(slot)::Type;
      const Operand& operand = in.at[decltype(slot)::kIndex];
      if constexpr (decltype(slot)::kIndex == 0) {
        const Bits* packs = reinterpret_cast<const Bits*>(lead_row<F>(in, row) + left);
        return {start_batch<load_once>(packs, first, lanes, end, plan.streaming)};
      } else {
        if (operand.column_step) {
          return start_beside<load_once, W>(address<U>(operand, row, left), first, lanes, end,
                                            plan.streaming && operand.row_step > 0);
        }
        return reinterpret<Arriving<U, W>>(repeated<kBatch * W>(element<U>(operand, row, 0)));
      }
    };
    with_inputs<F>(load, [&](const auto&... inputs) {
      if constexpr (N > 1) {
        const unsigned next = first + kBatch * lanes;
        if (next < end) add_batches<N - 1>(total, left, next, end);
      }
      begin();
      add_terms<F, kBatch * W>(
          op, total, [&](unsigned i) { return i < W || first + i / W * lanes < end; },
          [&](unsigned i) { return index(left + ((first + i / W * lanes) * W + i % W)); },
          inputs.elements()...);
    });
  }

  // The first piece has the edges.
  __device__ __forceinline__ void add_piece(Total& total, unsigned piece) {
    constexpr unsigned kEdges = (2 * W - 1) / kFewestLanes + 1;
    constexpr unsigned kBatches = kRowBatches<Op, F>;
    // The packs start on a cache line, if the lanes can cover so long a head.
    const unsigned alignment = smaller<unsigned>(lanes * kEdges * sizeof(T) / 2, kCacheLine);
    const Run<T> run(lead_row<F>(in, row), plan.cols, alignment);
    const unsigned edges = piece == 0 ? run.edges() : 0;
    const size_t skipped = smaller(size_t(piece) * plan.piece_packs, run.packs());
    const unsigned end = smaller<size_t>(plan.piece_packs, run.packs() - skipped);
    add_singles<kEdges>(
        total, [&](unsigned i) { return lane + i * lanes < edges; },
        [&](unsigned i) { return run.edge(lane + i * lanes); },
        [&] {
#pragma unroll 1
          for (unsigned first = lane; first < end; first += kBatches * kBatch * lanes) {
            add_batches<kBatches>(total, run.head + skipped * W, first, end);
          }
        });
  }

  // A row that is a single batch of elements for its group. A small matrix takes as long as a
  // thread's chain of instructions, and this one is short.
  __device__ __forceinline__ void add_tiny(Total& total) {
    const unsigned cols = plan.cols;
    add_singles<kBatch>(
        total, [&](unsigned i) { return lane + i * lanes < cols; },
        [&](unsigned i) { return lane + i * lanes; }, [] {});
  }
};

template <class Op, class F>
__global__ void __launch_bounds__(kBlock, (kLongRowBlocks<Op, F>))
    reduce_long_rows(Operands<F::kArity> in, Output output, LongRows plan, void* partials,
                     unsigned* tickets) {
  __shared__ typename Op::Total table[kBlock];
  const unsigned lanes = 1u << plan.lane_bits, lane = threadIdx.x & (lanes - 1);
  const unsigned groups = kBlock >> plan.lane_bits, pieces = plan.pieces;
  unsigned band = block_index(), piece = 0;
  if (pieces > 1) {
    const unsigned minor = plan.by_piece ? unsigned(plan.rows) : pieces;
    const unsigned quotient = band / minor, remainder = band - quotient * minor;
    band = plan.by_piece ? remainder : quotient;
    piece = plan.by_piece ? quotient : remainder;
  }
  const size_t first_row = size_t(band) * (groups * plan.turns);
  if (first_row >= plan.rows || piece >= pieces) return;
  const size_t row = first_row + (threadIdx.x >> plan.lane_bits);
  const bool whole = plan.whole_blocks > 0;

  typename Op::Total total = Op::none();
  if (row < plan.rows) {
    RowShare<Op, F> share{in, plan, output, row, lane, lanes};
    if (plan.cols <= kBatch * lanes) {
      const size_t end = smaller(first_row + groups * plan.turns, plan.rows);
#pragma unroll 1
      for (; share.row < end; share.row += groups) share.add_tiny(total);
    } else {
      share.add_piece(total, piece);
    }
  }
  total = join_group<Op>(total, whole ? kBlock : lanes, table);
  const unsigned sharers = whole ? plan.whole_blocks : pieces;
  if (sharers > 1) {
    if (threadIdx.x == 0) table[0] = total;
    const unsigned job = whole ? 0 : band, own = whole ? block_index() : piece;
    if (!join_pieces<Op>(table, 1, job, own, sharers, partials, tickets)) return;
    if (threadIdx.x == 0) total = table[0];
  }
  if (whole ? threadIdx.x == 0 : lane == 0 && row < plan.rows) {
    store_result<Op, F>(in, output, whole ? 0 : row, 0, total);
  }
}

}  // namespace hip_kernels
