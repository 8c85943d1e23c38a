// Row sums. src/rows.rs chooses between the two kernels and sizes them.
//
// Of `x` and `in_place`, one is the matrix and the other is null.
#pragma once

#include "reduce.hpp"

namespace hip_kernels {

struct ShortRows {
  size_t rows;
  unsigned cols, pitch;
  // Rows to a block. They fit in the tile at any alignment that they have.
  unsigned tile_rows;
  bool streaming;
};

// The column at which a thread starts its rows, so that the threads of a wave, whose rows lie
// `pitch` apart in shared memory, read from different banks.
template <class T>
__device__ inline unsigned first_column(unsigned pitch) {
  constexpr unsigned kBanks = 32, kBankBytes = 4, kPerBank = sizeof(T) == 2 ? 2 : 1;
  const unsigned bytes = pitch * sizeof(T);
  const unsigned power_of_two = smaller(bytes & -bytes, kBanks * kBankBytes);
  return threadIdx.x % kBanks * power_of_two / (kBanks * kBankBytes) * kPerBank;
}

// Copies a run to a tile of kBatch packs a thread, with its alignment kept. Returns the copy.
template <class T>
__device__ inline const T* copy_to_tile(Bits* tile, const T* start, unsigned length,
                                        bool streaming) {
  const Run<T> run(start, length);
  const Bits* packs = reinterpret_cast<const Bits*>(start + run.head);
  const unsigned thread = threadIdx.x, end = run.packs(), edge = run.edge(thread);
  const T edge_value = thread < run.edges() ? start[edge] : T{};
  const Batch batch = load_batch<load_once>(packs, thread, kBlock, end, streaming);
  if (run.head > 0) tile++;
#pragma unroll
  for (unsigned i = 0; i < kBatch; i++) {
    if (thread + i * kBlock < end) tile[thread + i * kBlock] = batch.at[i];
  }
  T* copy = reinterpret_cast<T*>(tile) - run.head;
  if (thread < run.edges()) copy[edge] = edge_value;
  __syncthreads();
  return copy;
}

// Rows that lie close together. A block copies its rows to shared memory as one run, and then
// each thread sums whole rows.
template <class T, class S>
__global__ void __launch_bounds__(kBlock, kTuning.short_blocks)
    sum_short_rows(const T* x, T* in_place, S* sums, ShortRows plan) {
  __shared__ Bits tile[kBlock * kBatch];
  const size_t first_row = size_t(block_index()) * plan.tile_rows;
  if (first_row >= plan.rows) return;
  const unsigned cols = plan.cols, pitch = plan.pitch;
  const unsigned height = smaller<size_t>(plan.tile_rows, plan.rows - first_row);
  const T* copy = copy_to_tile(tile, (in_place ? in_place : x) + first_row * pitch,
                               (height - 1) * pitch + cols, plan.streaming);

  unsigned column = first_column<T>(pitch) % cols;
#pragma unroll 1
  for (unsigned row = threadIdx.x; row < height; row += kBlock) {
    const auto next = [&] {
      const T value = copy[row * pitch + column];
      column = column + 1 == cols ? 0 : column + 1;
      return value;
    };
    Total<T> total{};
    if (cols & 1) total = total_of<T, 1>({next()});
    if (cols & 2) total += total_of<T, 2>({next(), next()});
#pragma unroll 2
    for (unsigned i = 0; i < cols / 4; i++)
      total += total_of<T, 4>({next(), next(), next(), next()});
    sums[first_row + row] = finish<S>(total, in_place, (first_row + row) * pitch);
  }
}

// The fewest threads that share a long row.
constexpr unsigned kFewestLanes = 4;

struct LongRows {
  size_t rows, cols, pitch;
  // 2^lane_bits threads share a row. If it has several pieces, they are the whole block.
  unsigned lane_bits;
  unsigned pieces, piece_packs;
  bool streaming;
};

// Adds up to N batches to `total`. All their loads are issued before the first is used.
template <class T, unsigned N>
__device__ inline void add_batches(Total<T>& total, const Bits* packs, unsigned first,
                                   unsigned step, unsigned end, bool streaming) {
  const Batch batch = load_batch<load_once>(packs, first, step, end, streaming);
  if constexpr (N > 1) {
    const unsigned next = first + kBatch * step;
    if (next < end) add_batches<T, N - 1>(total, packs, next, step, end, streaming);
  }
  total += total_of(reinterpret<Pack<T, kBatch * kPack<T>>>(batch));
}

// One thread's share of one piece of a row. The first piece has the edges.
template <class T>
__device__ inline Total<T> share_of_row(const T* row, const LongRows& plan, unsigned piece,
                                        unsigned lane) {
  constexpr unsigned kEdges = 2 * kPack<T> / kFewestLanes, kBatches = kTuning.row_batches;
  const unsigned lanes = 1u << plan.lane_bits;
  // The packs start on a cache line, if the lanes can cover so long a head.
  const Run<T> run(row, plan.cols, smaller<unsigned>(lanes * kEdges * sizeof(T) / 2, kCacheLine));
  Pack<T, kEdges> edges{};
  if (piece == 0 && lane < run.edges()) {
#pragma unroll
    for (unsigned i = 0; i < kEdges; i++) {
      if (lane + i * lanes < run.edges()) edges.at[i] = row[run.edge(lane + i * lanes)];
    }
  }
  const size_t skipped = smaller(size_t(piece) * plan.piece_packs, run.packs());
  const Bits* packs = reinterpret_cast<const Bits*>(row + run.head) + skipped;
  const unsigned end = smaller<size_t>(plan.piece_packs, run.packs() - skipped);
  Total<T> total{};
#pragma unroll 1
  for (unsigned first = lane; first < end; first += kBatches * kBatch * lanes) {
    add_batches<T, kBatches>(total, packs, first, lanes, end, plan.streaming);
  }
  total += total_of(edges);
  return total;
}

// One thread's share of a row that is a single batch of elements for its group. A small matrix
// takes as long as a thread's chain of instructions, and this one is short.
template <class T>
__device__ inline Total<T> share_of_tiny_row(const T* row, unsigned cols, unsigned lane,
                                             unsigned lanes) {
  Pack<T, kBatch> terms{};
#pragma unroll
  for (unsigned i = 0; i < kBatch; i++) {
    if (lane + i * lanes < cols) terms.at[i] = row[lane + i * lanes];
  }
  return total_of(terms);
}

// Any rows. A group of threads sums a row, or a block sums one piece of it.
template <class T, class S>
__global__ void __launch_bounds__(kBlock, kTuning.long_row_blocks)
    sum_long_rows(const T* x, T* in_place, S* sums, LongRows plan, uint64_t* partials,
                  unsigned* tickets) {
  __shared__ Total<T> table[kBlock];
  const unsigned lanes = 1u << plan.lane_bits, lane = threadIdx.x & (lanes - 1);
  const unsigned pieces = plan.pieces;
  const unsigned band = pieces == 1 ? block_index() : block_index() / pieces;
  const unsigned piece = block_index() - band * pieces;
  const size_t first_row = size_t(band) * (kBlock >> plan.lane_bits);
  if (first_row >= plan.rows) return;
  const size_t row = first_row + (threadIdx.x >> plan.lane_bits);

  Total<T> total{};
  if (row < plan.rows) {
    const T* start = (in_place ? in_place : x) + row * plan.pitch;
    total = plan.cols <= kBatch * lanes ? share_of_tiny_row(start, plan.cols, lane, lanes)
                                        : share_of_row(start, plan, piece, lane);
  }
  total = reduce_group(total, lanes, table);
  if (pieces > 1) {
    if (threadIdx.x == 0) table[0] = total;
    if (!reduce_pieces(table, 1, band, piece, pieces, partials, tickets)) return;
    if (threadIdx.x == 0) total = table[0];
  }
  if (lane == 0 && row < plan.rows) sums[row] = finish<S>(total, in_place, row * plan.pitch);
}

}  // namespace hip_kernels
