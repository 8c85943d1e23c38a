// The shape of every launch. src/grid.rs is the host's side of it.
#pragma once

#include "target.hpp"

namespace hip_kernels {

// Threads in a block.
constexpr unsigned kBlock = 256;
// Loads that a thread issues before it uses the first.
constexpr unsigned kBatch = 4;
// Bytes in a cache line.
constexpr unsigned kCacheLine = 128;

// The grid has a second axis only because one axis holds fewer than 2^32 threads.
// Its last row may run past the work, so every kernel checks this index.
__device__ inline unsigned block_index() { return blockIdx.y * gridDim.x + blockIdx.x; }

template <class T>
__device__ inline T smaller(T a, T b) {
  return a < b ? a : b;
}

}  // namespace hip_kernels
