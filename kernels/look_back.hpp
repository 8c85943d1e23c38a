// How a tile of a scan learns the total of its row's earlier tiles, with the same bits each time.
//
// A row's tiles form a tree with a wave's width of children to a node. Each tile posts its own
// total, and the last tile under a node posts the node's. A tile then adds the elder siblings of
// itself and of each ancestor, with one wave for each level. The order of the additions is fixed,
// and no tile waits for a chain of others. It waits only for tiles with lower tickets, whose
// blocks are running or done, in whatever order blocks start.
#pragma once

#include "total.hpp"

namespace hip_kernels {

// The most levels of the tree, which waves of 32 have.
constexpr unsigned kLevels = kBlock / 32;
// 64-bit words that the host provides for each node.
constexpr unsigned kNodeWords = 4;

// A total in global memory that starts as zeros. Each word holds 32 of its bits and a mark, so a
// reader needs no fence.
template <class A>
struct Node {
  static constexpr unsigned kWords = sizeof(A) / 4;
  static_assert(kWords <= kNodeWords, "the host's scratch holds a node");
  uint64_t words[kWords];

  __device__ void post(A total) {
    const auto parts = reinterpret<Pack<uint32_t, kWords>>(total);
#pragma unroll
    for (unsigned i = 0; i < kWords; i++) store_relaxed(words + i, uint64_t(1) << 32 | parts.at[i]);
  }

  __device__ A await() const {
    Pack<uint32_t, kWords> parts;
    for (uint32_t marks = 0; marks < kWords;) {
      marks = 0;
#pragma unroll
      for (unsigned i = 0; i < kWords; i++) {
        const uint64_t word = load_relaxed(words + i);
        parts.at[i] = uint32_t(word);
        marks += word >> 32;
      }
      if (marks < kWords) pause();
    }
    return reinterpret<A>(parts);
  }
};

template <class A>
__device__ inline A from_lane_below(A total, unsigned distance) {
  auto parts = reinterpret<Pack<unsigned long long, sizeof(A) / 8>>(total);
#pragma unroll
  for (unsigned long long& part : parts.at) part = __shfl_up(part, distance);
  return reinterpret<A>(parts);
}

// Adds to each lane's total those of the `reach` lanes below it, or of as many as there are.
// A lane's reach is zero, or one more than that of the lane below.
template <class A>
__device__ inline A scan_wave(A total, unsigned reach) {
  const unsigned wave = warpSize;
  reach = smaller(reach, threadIdx.x % wave);
  converge();
  for (unsigned distance = 1; distance < wave; distance *= 2) {
    const A below = from_lane_below(total, distance);
    if (distance <= reach) total += below;
  }
  return total;
}

// The nodes of all rows. Level l has `(tiles >> 5l) + 1` places or more, and a node's place is its
// last tile divided by its count of tiles.
template <class A>
struct Tree {
  Node<A>* nodes;
  unsigned tiles;

  __device__ Node<A>& node(unsigned level, unsigned last_tile) const {
    const unsigned bits = __ffs(int(warpSize)) - 1;
    size_t place = uint64_t(last_tile) >> bits * level;
    for (unsigned below = 0; below < level; below++) place += (uint64_t(tiles) >> 5 * below) + 1;
    return nodes[place];
  }

  // The total of the `earlier` tiles before `tile`. The whole block calls it. Its last thread has
  // in `own` the total of the tile's last row, which `continues` the earlier tiles' or is another.
  __device__ A look_back(unsigned tile, unsigned earlier, A own, bool continues) const {
    __shared__ Bits room[kLevels];
    A* levels = reinterpret_cast<A*>(room);
    const unsigned wave = warpSize, bits = __ffs(int(wave)) - 1, lane = threadIdx.x % wave;
    const unsigned level = (kBlock - 1 - threadIdx.x) / wave;
    const bool last_thread = threadIdx.x == kBlock - 1;
    const auto ends_node = [&](unsigned level) {
      return continues && (earlier + 1) % (uint64_t(1) << bits * level) == 0;
    };
    if (last_thread) node(0, tile).post(own);

    const unsigned ancestor = uint64_t(earlier) >> bits * level, elders = ancestor % wave;
    A total{};
    if (lane < elders) {
      const unsigned end = (ancestor - elders + lane + 1) << bits * level;
      total = node(level, tile - earlier + end - 1).await();
    }
    if (elders > 0) total = scan_wave(total, lane);
    // The parent must not wait for the higher levels, or all parents would form a chain.
    if (last_thread && ends_node(1)) {
      own += total;
      node(1, tile).post(own);
    }
    if (lane == wave - 1) levels[level] = total;
    __syncthreads();

    total = levels[0];
#pragma unroll 1
    for (unsigned above = 1; uint64_t(earlier) >> bits * above > 0; above++) {
      total += levels[above];
      if (last_thread && ends_node(above + 1)) {
        own += levels[above];
        node(above + 1, tile).post(own);
      }
    }
    return total;
  }
};

}  // namespace hip_kernels
