// Reduces rows that lie close together. A block copies its rows to shared memory as one run, and
// then a thread, or a few, take each row. src/reduction/rows.rs makes the plan.
#pragma once

#include "join.hpp"
#include "terms.hpp"

namespace hip_kernels {

constexpr unsigned kMostInputs = 4;
// Neighbouring elements that a thread reads from the tile at once.
constexpr unsigned kGroup = 4;

struct ShortRows {
  size_t rows;
  unsigned cols;
  // Rows to a block, and 2^lane_bits threads to a row.
  unsigned tile_rows, lane_bits;
  // The pack of the tile at which each operand's part starts. The first operand's part is at most
  // kBatch packs a thread, and the others' at most half that.
  uint16_t parts[kMostInputs];
  bool streaming;
};

// An operand's rows in shared memory.
template <class T>
struct Tiled {
  const T* copy;
  unsigned row_step, column_step;
  // Whether every group is aligned to its size.
  bool aligned;

  __device__ Pack<T, 1> single(unsigned row, unsigned column) const {
    return {{copy[row * row_step + column * column_step]}};
  }

  __device__ Pack<T, kGroup> group(unsigned row, unsigned column) const {
    const T* from = copy + row * row_step + column * column_step;
    if constexpr (sizeof(T) > 1) {
      using Word = std::conditional_t<sizeof(T) == 2, uint64_t, Bits>;
      Pack<Word, kGroup * sizeof(T) / sizeof(Word)> words;
      if (aligned) {
        const Word* next = reinterpret_cast<const Word*>(from);
#pragma unroll
        for (Word& word : words.at) word = read_whole(next++);
        return reinterpret<Pack<T, kGroup>>(words);
      }
    }
    Pack<T, kGroup> pack;
#pragma unroll
    for (unsigned i = 0; i < kGroup; i++) pack.at[i] = from[i * column_step];
    return pack;
  }
};

// A thread's share of an operand's rows, between memory and the tile.
template <class T, unsigned N>
struct TileShare {
  Run<T> run;
  T edge;
  Pack<Bits, N> packs;
  Bits* part;
  unsigned row_step, column_step;

  // The copy keeps the run's alignment.
  __device__ Tiled<T> write() const {
    Bits* aligned = part + (run.head > 0);
    const Pack<Bits, N> arrived = finish_batch(packs);
    const unsigned thread = threadIdx.x, end = run.packs();
#pragma unroll
    for (unsigned i = 0; i < N; i++) {
      if (thread + i * kBlock < end) aligned[thread + i * kBlock] = arrived.at[i];
    }
    T* copy = reinterpret_cast<T*>(aligned) - run.head;
    if (thread < run.edges()) copy[unsigned(run.edge(thread))] = edge;
    return {copy, row_step, column_step, column_step && (run.head | row_step) % kGroup == 0};
  }
};

template <unsigned I, class T>
__device__ inline auto load_share(Slot<I, T>, const Operand& operand, const ShortRows& plan,
                                  size_t first_row, unsigned height, Bits* tile) {
  constexpr unsigned N = I == 0 ? kBatch : kBatch / 2;
  const unsigned row_step = operand.row_step, column_step = I == 0 ? 1 : operand.column_step;
  const T* start = static_cast<const T*>(operand.data) + first_row * row_step;
  const Run<T> run(start, (height - 1) * row_step + (plan.cols - 1) * column_step + 1);
  const unsigned thread = threadIdx.x, end = run.packs();
  T edge = I == 0 ? T{} : host_value<T>(operand);
  if (thread < run.edges() && (I == 0 || operand.data)) {
    edge = load_loosely(start + unsigned(run.edge(thread)));
  }
  const Bits* packs = reinterpret_cast<const Bits*>(start + run.head);
  const bool streaming = plan.streaming && (I == 0 || row_step > 0);
  const auto batch = start_batch<load_once, N>(packs, thread, kBlock, end, streaming);
  return TileShare<T, N>{run, edge, batch, tile + plan.parts[I], row_step, column_step};
}

// How many groups further on a thread starts its rows, so that the threads of a wave read from
// different banks. Rows that are not whole groups apart do that by themselves.
template <class T>
__device__ inline unsigned rotation(unsigned lanes, unsigned pitch, unsigned groups) {
  constexpr unsigned kAcrossBanks = 128 / (kGroup * sizeof(T));
  if (pitch % kGroup > 0) return 0;
  const unsigned power_of_two = smaller(pitch / kGroup & -(pitch / kGroup), kAcrossBanks);
  const unsigned turn = (threadIdx.x % kAcrossBanks * power_of_two / kAcrossBanks) & -lanes;
  return turn < groups ? turn : 0;
}

template <class F, class Op, class... T>
__device__ __forceinline__ void add_single(const Op& op, typename Op::Total& total, unsigned row,
                                           unsigned column, const Tiled<T>&... tiled) {
  add_terms<F, 1>(
      op, total, [](unsigned) { return true; }, [&](unsigned) { return column; },
      tiled.single(row, column)...);
}

// Rows of less than a group. A thread has many of them, so each must take few instructions.
template <class Op, class F, class... T>
__device__ __forceinline__ void reduce_narrow(const Operands<F::kArity>& in, const Output& output,
                                              unsigned cols, size_t first_row, unsigned height,
                                              const Tiled<T>&... tiled) {
#pragma unroll 1
  for (unsigned row = threadIdx.x; row < height; row += kBlock) {
    Op op;
    op.begin(output, [&](unsigned) { return F::apply(tiled.single(row, 0).at[0]...); });
    typename Op::Total total = Op::none();
    add_single<F>(op, total, row, 0, tiled...);
    if (cols > 1) {
      add_single<F>(op, total, row, 1, tiled...);
      if (cols > 2) add_single<F>(op, total, row, 2, tiled...);
    }
    store_result<Op, F>(in, output, first_row + row, 0, total);
  }
}

template <class Op, class F, class... T>
__device__ __forceinline__ void reduce_tile(const Operands<F::kArity>& in, const Output& output,
                                            const ShortRows& plan, size_t first_row,
                                            unsigned height, Tiled<T>... tiled) {
  __syncthreads();
  if (plan.cols < kGroup) {
    return reduce_narrow<Op, F>(in, output, plan.cols, first_row, height, tiled...);
  }
  const unsigned lanes = 1u << plan.lane_bits, lane = threadIdx.x & (lanes - 1);
  const unsigned own_row = threadIdx.x >> plan.lane_bits;
  const unsigned groups = plan.cols / kGroup;
  // The last threads, which may have a group less, take the columns that are left over.
  const unsigned rest = groups * kGroup + (lanes - 1 - lane);
  const unsigned turn = rotation<Lead<F>>(lanes, in.at[0].row_step, groups);
#pragma unroll 1
  for (unsigned top = 0; top < height; top += kBlock >> plan.lane_bits) {
    const unsigned row = top + own_row;
    typename Op::Total total = Op::none();
    if (row < height) {
      Op op;
      op.begin(output, [&](unsigned) { return F::apply(tiled.single(row, 0).at[0]...); });
#pragma unroll 1
      for (unsigned k = lane; k < groups; k += lanes) {
        const unsigned column = (k + turn < groups ? k + turn : k + turn - groups) * kGroup;
        add_terms<F, kGroup>(
            op, total, [](unsigned) { return true; }, [&](unsigned i) { return column + i; },
            tiled.group(row, column)...);
      }
#pragma unroll 1
      for (unsigned column = rest; column < plan.cols; column += lanes) {
        add_single<F>(op, total, row, column, tiled...);
      }
    }
    if (lanes > 1) total = join_lanes<Op>(total, lanes);
    if (row < height && lane == 0) store_result<Op, F>(in, output, first_row + row, 0, total);
  }
}

template <class Op, class F>
__global__ void __launch_bounds__(kBlock, (blocks_for<Op, F>(kTuning.short_blocks, 2, 0)))
    reduce_short_rows(Operands<F::kArity> in, Output output, ShortRows plan, void*, unsigned*) {
  __shared__ Bits tile[kBlock * kBatch];
  const size_t first_row = size_t(block_index()) * plan.tile_rows;
  if (first_row >= plan.rows) return;
  const unsigned height = smaller<size_t>(plan.tile_rows, plan.rows - first_row);
  Bits* const start = tile;
  with_inputs<F>(
      [&](auto slot) {
        return load_share(slot, in.at[decltype(slot)::kIndex], plan, first_row, height, start);
      },
      [&](const auto&... shares) {
        reduce_tile<Op, F>(in, output, plan, first_row, height, shares.write()...);
      });
}

}  // namespace hip_kernels
