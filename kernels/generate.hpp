// The frame of a kernel that makes each element of a vector from its index.
#pragma once

#include "pack.hpp"

namespace hip_kernels {

// Sets out[i] to one(i), or a whole aligned pack from i on to pack(i). A thread writes N packs,
// and the first block also writes the edges. The packs start on a cache line.
template <unsigned N, class T, class One, class Many>
__device__ inline void generate(T* out, size_t n, One one, Many pack) {
  const Run<T> run(out, n, kCacheLine);
  const size_t first = size_t(block_index()) * (N * kBlock) + threadIdx.x;
#pragma unroll
  for (unsigned k = 0; k < N; k++) {
    const size_t i = run.head + (first + k * kBlock) * kPack<T>;
    if (i < run.tail_start()) store(reinterpret_cast<Bits*>(out + i), reinterpret<Bits>(pack(i)));
  }
  if (first < run.edges()) out[run.edge(first)] = one(run.edge(first));
}

}  // namespace hip_kernels
