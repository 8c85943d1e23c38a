// Column sums. src/columns.rs chooses between the two kernels and sizes them.
//
// Of `x` and `in_place`, one is the matrix and the other is null.
#pragma once

#include "generate.hpp"
#include "reduce.hpp"
#include "unaligned.hpp"

namespace hip_kernels {

struct ShortColumns {
  size_t cols, pitch;
  unsigned rows;
};

// The sums of N neighbouring columns.
template <class S, unsigned N, class T>
__device__ inline Pack<S, N> sum_down(const T* top, T* in_place, const ShortColumns& plan,
                                      size_t column) {
  Total<T> totals[N] = {};
#pragma unroll 1
  for (unsigned row = 0; row < plan.rows; row += kBatch) {
    Loaded<T, N> loaded[kBatch] = {};
#pragma unroll
    for (unsigned i = 0; i < kBatch; i++) {
      if (row + i < plan.rows) loaded[i] = load_unaligned<N>(top + (row + i) * plan.pitch + column);
    }
    Pack<Pack<T, N>, kBatch> batch;
#pragma unroll
    for (unsigned i = 0; i < kBatch; i++) batch.at[i] = unpack<T, N>(loaded[i]);
    add_columns(totals, batch);
  }
  Pack<S, N> sums;
#pragma unroll
  for (unsigned j = 0; j < N; j++) sums.at[j] = finish<S>(totals[j], in_place, column + j);
  return sums;
}

// Few rows. A thread makes one pack of sums, from top to bottom.
template <class T, class S>
__global__ void __launch_bounds__(kBlock, kTuning.short_blocks)
    sum_short_columns(const T* x, T* in_place, S* sums, ShortColumns plan) {
  const T* top = in_place ? in_place : x;
  generate<1>(
      sums, plan.cols, [&](size_t i) { return sum_down<S, 1>(top, in_place, plan, i).at[0]; },
      [&](size_t i) { return sum_down<S, kPack<S>>(top, in_place, plan, i); });
}

struct LongColumns {
  size_t rows, cols, pitch;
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

// Writes the totals of one piece of the strip that starts at `left`, a row of `table` for each
// row of threads.
//
// All loads are aligned packs. The lines of one thread all lie the same `shift` past a boundary,
// so each place in its packs stays in one column. Places outside the strip or between rows are
// summed like the rest, and dropped.
template <class T>
__device__ inline void sum_strip(Total<T>* table, const T* top, const Run<T>& run,
                                 const LongColumns& plan, size_t left, unsigned piece) {
  const unsigned y = threadIdx.x / plan.lanes;
  if (y >= plan.height) return;
  const size_t line = plan.fold * plan.pitch, step = plan.height * line / kPack<T>;
  const ptrdiff_t past_head = y * line + left - run.head;
  const unsigned shift = size_t(past_head) % kPack<T>;
  const int place = threadIdx.x % plan.lanes * kPack<T> - shift;
  const Bits* packs = reinterpret_cast<const Bits*>(top + run.head);

  Total<T> totals[kPack<T>] = {};
  if (ptrdiff_t(left + place) < ptrdiff_t(line - plan.pitch + plan.cols)) {
    // The pack that holds the head has index -1, which as a size_t is past the end.
    ptrdiff_t first = (past_head + place) / ptrdiff_t(kPack<T>) + piece * step * kBatch;
#pragma unroll 1
    for (; first < ptrdiff_t(run.packs()); first += plan.pieces * step * kBatch) {
      const Batch batch =
          load_batch<load_ahead>(packs, size_t(first), step, run.packs(), plan.streaming);
      add_columns(totals, reinterpret<Pack<Pack<T>, kBatch>>(batch));
    }
  }
#pragma unroll
  for (unsigned j = 0; j < kPack<T>; j++) {
    if (place + j < plan.strip_width) table[y * plan.strip_width + (place + j)] = totals[j];
  }
}

// Adds a column's share of the matrix's edges, which lie in no whole pack.
template <class T>
__device__ inline void add_edges(Total<T>& total, const T* top, const Run<T>& run,
                                 const LongColumns& plan, size_t column) {
#pragma unroll 1
  for (size_t at = column; at < run.head; at += plan.pitch) total += total_of<T, 1>({top[at]});
  const ptrdiff_t bottom = (plan.rows - 1) * plan.pitch + column;
#pragma unroll 1
  for (ptrdiff_t at = bottom; at >= ptrdiff_t(run.tail_start()); at -= plan.pitch) {
    total += total_of<T, 1>({top[at]});
  }
}

// Any columns.
template <class T, class S>
__global__ void __launch_bounds__(kBlock, kTuning.long_column_blocks)
    sum_long_columns(const T* x, T* in_place, S* sums, LongColumns plan, uint64_t* partials,
                     unsigned* tickets) {
  __shared__ Total<T> table[kBlock * kPack<T>];
  const unsigned strip = block_index() % plan.strips, piece = block_index() / plan.strips;
  if (piece >= plan.pieces) return;
  const T* top = in_place ? in_place : x;
  Run<T> run(top, (plan.rows - 1) * plan.pitch + plan.cols);
  run.head = uniform(run.head);
  const size_t left = size_t(strip) * plan.strip_width;
  const unsigned width = plan.fold > 1 ? plan.pitch : plan.strip_width;

  sum_strip(table, top, run, plan, left, piece);
  reduce_table(table, plan.height * plan.fold, width);
  if (plan.pieces > 1 &&
      !reduce_pieces(table, width, strip, piece, plan.pieces, partials, tickets)) {
    return;
  }
  const unsigned count = smaller<size_t>(width, plan.cols - left);
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < count; i += kBlock) {
    Total<T> total = table[i];
    add_edges(total, top, run, plan, left + i);
    sums[left + i] = finish<S>(total, in_place, left + i);
  }
}

}  // namespace hip_kernels
