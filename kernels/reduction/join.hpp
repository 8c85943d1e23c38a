// Joining an operator's totals across a wave, a block and the grid, always in the same order.
#pragma once

#include <type_traits>

#include "../pack.hpp"

namespace hip_kernels {

template <class A>
__device__ inline A from_lane_above(A total, unsigned distance) {
  using Word = std::conditional_t<sizeof(A) % 8 == 0, unsigned long long, unsigned>;
  auto words = reinterpret<Pack<Word, sizeof(A) / sizeof(Word)>>(total);
#pragma unroll
  for (Word& word : words.at) word = __shfl_down(word, distance);
  return reinterpret<A>(words);
}

// Joins each group of `lanes` neighbouring threads, a power of two up to the wave's width, in
// its first thread. The whole wave calls it.
template <class Op, class A>
__device__ inline A join_lanes(A total, unsigned lanes) {
  converge();
#pragma unroll 1
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    total = Op::join(total, from_lane_above(total, distance));
  }
  return total;
}

// The same for groups up to a block. The whole block calls it. `shared` has room for a total from
// each wave.
template <class Op, class A>
__device__ inline A join_group(A total, unsigned lanes, A* shared) {
  const unsigned wave = warpSize;
  total = join_lanes<Op>(total, smaller(lanes, wave));
  if (lanes > wave) {
    shared += threadIdx.x / wave;
    if (threadIdx.x % wave == 0) *shared = total;
    __syncthreads();
    if ((threadIdx.x & (lanes - 1)) == 0) {
#pragma unroll 1
      for (unsigned i = 1; i < lanes / wave; i++) total = Op::join(total, shared[i]);
    }
  }
  return total;
}

// Shares the indices below `count` among the block. All threads go round the loop equally often:
// where some leave early for a barrier, CUDA 13.0's assembler has let them overwrite a uniform
// register that the rest of their wave still needed.
template <class Step>
__device__ __forceinline__ void for_each_index(unsigned count, const Step& step) {
#pragma unroll 1
  for (unsigned first = 0; first < count; first += kBlock) {
    if (first + threadIdx.x < count) step(first + threadIdx.x);
  }
}

// Joins the rows of a `height` x `width` table in shared memory into its first row.
// The whole block calls it, straight after writing the table.
template <class Op, class A>
__device__ inline void join_table(A* table, unsigned height, unsigned width) {
  __syncthreads();
  while (height > 1) {
    const unsigned kept = (height + 1) / 2;
    for_each_index((height - kept) * width,
                   [&](unsigned i) { table[i] = Op::join(table[i], table[kept * width + i]); });
    height = kept;
    __syncthreads();
  }
}

// Whether this block is the last of `blocks` to get here. That one sees what the others
// wrote before a fence, and leaves the ticket at zero for the next launch.
//
// The answer passes through a byte of `shared`, whose contents are lost. A variable of its own
// would take a kernel past 16 KiB, and so one block in four off a gfx906's unit.
__device__ inline bool arrives_last(unsigned* ticket, unsigned blocks, void* shared) {
  unsigned char& last = *static_cast<unsigned char*>(shared);
  __syncthreads();
  if (threadIdx.x == 0) {
    last = take_ticket(ticket) == blocks - 1;
    if (last) *ticket = 0;
  }
  __syncthreads();
  if (!last) return false;
  __syncthreads();
  fence();
  return true;
}

template <class A>
constexpr unsigned kGather =
    kTuning.gather_bytes / sizeof(A) < 8 ? kTuning.gather_bytes / sizeof(A) : 8;

// Joins `members` rows of `width` totals, `stride` apart in global memory, into the first row
// of `table`. The block's threads stand `height` rows high.
template <class Op, class A>
__device__ inline void gather(A* table, const A* rows, unsigned members, size_t stride,
                              unsigned width, unsigned height) {
  for_each_index(height * width, [&](unsigned i) {
    const A* next = rows + i / width * stride + i % width;
    A total = Op::none();
#pragma unroll 1
    for (unsigned first = i / width; first < members; first += kGather<A> * height) {
      A loaded[kGather<A>];
#pragma unroll
      for (unsigned k = 0; k < kGather<A>; k++, next += height * stride) {
        loaded[k] = first + k * height < members ? *next : Op::none();
      }
#pragma unroll
      for (unsigned k = 0; k < kGather<A>; k++) total = Op::join(total, loaded[k]);
    }
    table[i] = total;
  });
  join_table<Op>(table, smaller(height, members), width);
}

// Joins the `width` totals that each of the `pieces` blocks of a `job` has at the start of its
// `table`. Returns true in the one block whose table then holds the result.
//
// The blocks form a tree. The last of each family to arrive joins the family's totals in index
// order and goes on to the next level, so no block waits and timing cannot change the result.
// For each block of the grid, `scratch` has room for `width` totals, and `tickets` has a zero.
template <class Op, class A>
__device__ inline bool join_pieces(A* table, unsigned width, unsigned job, unsigned piece,
                                   unsigned pieces, void* scratch, unsigned* tickets) {
  A* partials = static_cast<A*>(scratch) + size_t(job) * pieces * width;
  tickets += size_t(job) * pieces;
  // A level takes about as long as five rounds of loads.
  const unsigned height = width < kBlock ? kBlock / width : 1, round = height * kGather<A>;
  const unsigned family = round * (pieces <= 5 * round ? 5 : 2);
  // At each level, member m keeps its totals in the place of piece m * spacing.
  for (size_t spacing = 1; pieces > 1; spacing *= family) {
    const unsigned eldest = piece / family * family;
    const unsigned members = smaller(family, pieces - eldest);
    const size_t stride = spacing * width;
    if (members > 1) {
      for_each_index(width, [&](unsigned i) { partials[piece * stride + i] = table[i]; });
      if (threadIdx.x < width) fence();
      // No two families, of any level, have the same second member.
      if (!arrives_last(tickets + (eldest + 1) * spacing, members, table)) return false;
      gather<Op>(table, partials + eldest * stride, members, stride, width, height);
    }
    piece /= family;
    pieces = (pieces - 1) / family + 1;
  }
  return true;
}

}  // namespace hip_kernels
