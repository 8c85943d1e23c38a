// Uniform numbers as a pure function of a state and an index.
#pragma once

#include "total.hpp"

namespace hip_kernels {

// A number in [0, 1) from as many of the top bits as the type holds exactly, or any integer.
__device__ inline void set_uniform(double& x, uint64_t bits) { x = double(bits >> 11) * 0x1p-53; }
__device__ inline void set_uniform(float& x, uint32_t bits) { x = float(bits >> 8) * 0x1p-24f; }
__device__ inline void set_uniform(__half& x, uint16_t bits) {
  x = __half(float(bits >> 5) * 0x1p-11f);
}
__device__ inline void set_uniform(hip_bfloat16& x, uint16_t bits) {
  x = reinterpret<hip_bfloat16>(uint16_t(reinterpret<uint32_t>(float(bits >> 8) * 0x1p-8f) >> 16));
}
__device__ inline void set_uniform(int32_t& x, uint32_t bits) { x = int32_t(bits); }
__device__ inline void set_uniform(int64_t& x, uint64_t bits) { x = int64_t(bits); }

// Word `index` of Wang Yi's wyrand. Its state is a counter, so it skips ahead with one product.
__device__ inline uint64_t random_word(uint64_t state, uint64_t index) {
  state += (index + 1) * 0x2d358dccaa6c78a5;
  const auto product = static_cast<unsigned __int128>(state) * (state ^ 0x8bb84b93962eacc9);
  return uint64_t(product) ^ uint64_t(product >> 64);
}

// The elements from `index` on. Each word is cut into elements from its low bits up, since a
// word for each would cost more time in multiplication than the store takes.
template <class T>
__device__ inline Pack<T> uniform_pack(uint64_t state, uint64_t index) {
  constexpr unsigned kBits = 8 * sizeof(T), kPerWord = 64 / kBits;
  const uint64_t first = index / kPerWord;
  uint64_t words[2] = {random_word(state, first), random_word(state, first + 1)};
  if constexpr (kPerWord > 1) {
    if (const unsigned shift = index % kPerWord * kBits) {
      words[0] = words[0] >> shift | words[1] << (64 - shift);
      words[1] = words[1] >> shift | random_word(state, first + 2) << (64 - shift);
    }
  }
  Pack<T> pack;
#pragma unroll
  for (unsigned j = 0; j < kPack<T>; j++) {
    set_uniform(pack.at[j], words[j / kPerWord] >> (j % kPerWord * kBits));
  }
  return pack;
}

}  // namespace hip_kernels
