// Reduces any columns. A block takes a strip of them. src/reduction/columns.rs makes the plan.
#pragma once

#include "join.hpp"
#include "terms.hpp"

namespace hip_kernels {

struct LongColumns {
  size_t rows, cols;
  // The matrix is read as lines of this many rows, so that narrow ones fill a block.
  unsigned fold;
  // A block takes one strip of the lines, a whole number of packs wide, and every `pieces`-th
  // batch of lines in it. A folded line is one strip.
  unsigned strips, strip_width, pieces;
  // Its threads stand `lanes` wide and `height` high. That many lines span whole packs, and the
  // lanes cover the strip at any alignment that it has.
  unsigned lanes, height;
  bool streaming;
};

// One thread's share of a strip: a pack from each of its lines.
//
// All loads of the first operand are aligned packs. The lines of one thread all lie equally far
// past a boundary, so each place in its packs stays in one column. The totals of places outside
// the strip or between rows are never used.
template <class Op, class F>
struct StripShare {
  using T = Lead<F>;
  static constexpr unsigned W = kPack<T>;
  static constexpr bool kIsPlain = std::is_same<F, Same<T>>::value;

  const Operands<F::kArity>& in;
  const LongColumns& plan;
  const Run<T>& run;
  size_t left;
  // The packs from one of its lines to the next.
  size_t step;
  // Of each place: its row in a line, its column in the strip, and whether it is in the matrix.
  unsigned row_of[W], column_of[W];
  bool inside[W];
  Op ops[W];
  typename Op::Total totals[W];

  __device__ __forceinline__ void begin(const Output& output, int first_place) {
    const unsigned pitch = in.at[0].row_step;
#pragma unroll
    for (unsigned j = 0; j < W; j++) {
      const unsigned place = first_place + j;
      row_of[j] = plan.fold > 1 ? place / pitch : 0;
      column_of[j] = place - row_of[j] * pitch;
      inside[j] = place < plan.strip_width && left + column_of[j] < plan.cols;
      ops[j].begin(output, [&](unsigned which) {
        return term_at<F>(in, sampled(plan.rows, which), inside[j] ? left + column_of[j] : 0);
      });
      totals[j] = Op::none();
    }
  }

  __device__ bool is_real(size_t first, unsigned i, unsigned j) const {
    return first + i * step < run.packs() && (kIsPlain || inside[j]);
  }

  // Loads a batch of an operand that has one element for each line.
  template <class U>
  __device__ __forceinline__ Arriving<U, W> start_repeated(const Operand& operand,
                                                           size_t row) const {
    U singles[kBatch] = {};
#pragma unroll
    for (unsigned i = 0; i < kBatch; i++) {
      const size_t own = row + i * plan.height;
      if (own < plan.rows) singles[i] = element<U>(operand, own, 0);
    }
    Arriving<U, W> batch;
#pragma unroll
    for (unsigned i = 0; i < kBatch; i++) {
      batch.raw.at[i] = reinterpret<typename Arriving<U, W>::Raw>(repeated<W>(singles[i]));
    }
    return batch;
  }

  // Loads a batch of an operand that does not lie as the first does, one element at a time.
  template <class U>
  __device__ __forceinline__ Arriving<U, W> start_singles(const Operand& operand, size_t first,
                                                          size_t row) const {
    // Halves wait in registers of their own, since putting two together waits for both.
    using Single = std::conditional_t<sizeof(U) == 2, uint16_t, U>;
    using Held = std::conditional_t<sizeof(U) == 2, uint32_t, U>;
    const size_t apart = plan.height * plan.fold * operand.row_step;
    Pack<Held, kBatch * W> held;
#pragma unroll
    for (unsigned j = 0; j < W; j++) {
      const Single* from = address<Single>(operand, row + opaque(row_of[j]), left + column_of[j]);
#pragma unroll
      for (unsigned i = 0; i < kBatch; i++, from += apart) {
        Held single = host_value<Single>(operand);
        if (operand.data && is_real(first, i, j)) single = *from;
        held.at[i * W + j] = single;
      }
    }
    if constexpr (sizeof(U) == 2) {
      Pack<uint32_t, kBatch * W / 2> pairs;
#pragma unroll
      for (unsigned k = 0; k < kBatch * W; k += 2) {
        pairs.at[k / 2] = held.at[k] | held.at[k + 1] << 16;
      }
      return reinterpret<Arriving<U, W>>(pairs);
    } else {
      return reinterpret<Arriving<U, W>>(held);
    }
  }

  // Starts to load the batch that begins at pack `first`, in the line that begins at `row`.
  template <unsigned I, class U>
  __device__ __forceinline__ Arriving<U, W> start(Slot<I, U>, size_t first, size_t row) const {
    const Operand& operand = in.at[I];
    const U* from = static_cast<const U*>(operand.data);
    const size_t end = run.packs();
    if constexpr (I == 0) {
      const Bits* packs = reinterpret_cast<const Bits*>(from + run.head);
      return {start_batch<load_ahead>(packs, first, step, end, plan.streaming)};
    } else {
      if (operand.column_step && operand.row_step == in.at[0].row_step) {
        return start_beside<load_ahead, W>(from + run.head, first, step, end, plan.streaming);
      }
      if (!operand.column_step && plan.fold == 1) return start_repeated<U>(operand, row);
      return start_singles<U>(operand, first, row);
    }
  }

  template <class... Inputs>
  __device__ __forceinline__ void add(size_t first, size_t row, const Inputs&... inputs) {
    const unsigned apart = plan.height * plan.fold;
    add_columns<F>(
        ops, totals, [&](unsigned i, unsigned j) { return is_real(first, i, j); },
        [&](unsigned i, unsigned j) { return row + (i * apart + row_of[j]); },
        inputs.elements()...);
  }

  // Adds that batch, and every `pieces`-th after it.
  __device__ __forceinline__ void add_all(ptrdiff_t first, size_t row) {
    const size_t lines = size_t(plan.pieces) * kBatch;
#pragma unroll 1
    for (; first < ptrdiff_t(run.packs()); first += lines * step) {
      with_inputs<F>([&](auto slot) { return start(slot, first, row); },
                     [&](const auto&... inputs) { add(first, row, inputs...); });
      row += lines * (plan.height * plan.fold);
    }
  }
};

// Writes the totals of one piece of the strip that starts at `left`, a row of `table` for each
// row of threads.
template <class Op, class F>
__device__ inline void reduce_strip(typename Op::Total* table, const Operands<F::kArity>& in,
                                    const Output& output, const Run<Lead<F>>& run,
                                    const LongColumns& plan, size_t left, unsigned piece) {
  using Share = StripShare<Op, F>;
  constexpr unsigned W = Share::W;
  const unsigned y = threadIdx.x / plan.lanes;
  if (y >= plan.height) return;
  const size_t pitch = in.at[0].row_step, line = plan.fold * pitch;
  const ptrdiff_t past_head = y * line + left - run.head;
  const int place = threadIdx.x % plan.lanes * W - unsigned(size_t(past_head) % W);
  Share share{in, plan, run, left, plan.height * line / W};
  share.begin(output, place);

  if (ptrdiff_t(left + place) < ptrdiff_t(line - pitch + plan.cols)) {
    // The pack that holds the head has index -1, which as a size_t is past the end.
    share.add_all((past_head + place) / ptrdiff_t(W) + piece * share.step * kBatch,
                  (y + size_t(piece) * kBatch * plan.height) * plan.fold);
  }
#pragma unroll
  for (unsigned j = 0; j < W; j++) {
    if (place + j < plan.strip_width) table[y * plan.strip_width + (place + j)] = share.totals[j];
  }
}

// Adds a column's share of the matrix's edges, which lie in no whole pack: some of its first rows,
// and some of its last.
template <class Op, class F>
__device__ inline void add_edges(typename Op::Total& total, const Operands<F::kArity>& in,
                                 const Output& output, const Run<Lead<F>>& run, size_t rows,
                                 size_t column) {
  const size_t pitch = in.at[0].row_step;
  size_t top = 0, bottom = rows;
#pragma unroll 1
  while (top < bottom) {
    const bool in_head = top * pitch + column < run.head;
    if (!in_head && (bottom - 1) * pitch + column < run.tail_start()) return;
    const size_t row = in_head ? top++ : --bottom;
    Op op;
    op.begin(output, [&](unsigned which) { return term_at<F>(in, sampled(rows, which), column); });
    op.template add<1>(
        total, [&](unsigned) { return term_at<F>(in, row, column); }, [](unsigned) { return true; },
        [&](unsigned) { return row; });
  }
}

template <class Op, class F>
constexpr unsigned kLongColumnBlocks =
    blocks_for<Op, F>(kTuning.long_column_blocks, kPack<Lead<F>>, kPack<Lead<F>>);

template <class Op, class F>
__global__ void __launch_bounds__(kBlock, (kLongColumnBlocks<Op, F>))
    reduce_long_columns(Operands<F::kArity> in, Output output, LongColumns plan, void* partials,
                        unsigned* tickets) {
  __shared__ typename Op::Total table[kBlock * kPack<Lead<F>>];
  const unsigned strip = block_index() % plan.strips, piece = block_index() / plan.strips;
  if (piece >= plan.pieces) return;
  const size_t pitch = in.at[0].row_step;
  Run<Lead<F>> run(lead_row<F>(in, 0), (plan.rows - 1) * pitch + plan.cols);
  run.head = uniform(run.head);
  const size_t left = size_t(strip) * plan.strip_width;
  const unsigned width = plan.fold > 1 ? pitch : plan.strip_width;

  reduce_strip<Op, F>(table, in, output, run, plan, left, piece);
  join_table<Op>(table, plan.height * plan.fold, width);
  if (plan.pieces > 1 &&
      !join_pieces<Op>(table, width, strip, piece, plan.pieces, partials, tickets)) {
    return;
  }
  const unsigned count = smaller<size_t>(width, plan.cols - left);
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < count; i += kBlock) {
    typename Op::Total total = table[i];
    add_edges<Op, F>(total, in, output, run, plan.rows, left + i);
    store_result<Op, F>(in, output, 0, left + i, total);
  }
}

}  // namespace hip_kernels
