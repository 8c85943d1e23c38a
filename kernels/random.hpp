// Uniform numbers as a pure function of a state and an index.
#pragma once

#include "generate.hpp"
#include "total.hpp"

namespace hip_kernels {

// The top N bits of 16-bit part `i` of a word, as a fraction. They become the last digits of
// 128, which costs fewer integer instructions than a conversion.
template <unsigned N>
__device__ inline float fraction(uint64_t word, unsigned i) {
  constexpr uint32_t kTop = ((1u << N) - 1) << (16 - N), k128 = 0x43000000;
  const uint32_t pair = uint32_t(word >> 32 * (i / 2)) & (kTop << 16 | kTop);
  return reinterpret<float>(uint32_t(__byte_perm(pair, k128, i % 2 ? 0x7632 : 0x7610))) - 128;
}

// A number in [0, 1) from as many of the top bits as the type holds exactly, or any integer.
// `word` holds the bits of several elements, and this is number `i`.
__device__ inline void set_uniform(double& x, uint64_t word, unsigned) {
  x = double(word >> 11) * 0x1p-53;
}
__device__ inline void set_uniform(float& x, uint64_t word, unsigned i) {
  x = float(uint32_t(word >> 32 * i) >> 8) * 0x1p-24f;
}
__device__ inline void set_uniform(__half& x, uint64_t word, unsigned i) {
  x = __half(fraction<11>(word, i));
}
__device__ inline void set_uniform(hip_bfloat16& x, uint64_t word, unsigned i) {
  x = reinterpret<Pack<hip_bfloat16, 2>>(fraction<8>(word, i)).at[1];
}
__device__ inline void set_uniform(int32_t& x, uint64_t word, unsigned i) { x = word >> 32 * i; }
__device__ inline void set_uniform(int64_t& x, uint64_t word, unsigned) { x = word; }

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
    set_uniform(pack.at[j], words[j / kPerWord], j % kPerWord);
  }
  return pack;
}

template <class T>
__global__ void __launch_bounds__(kBlock)
    fill_uniform(T* out, size_t n, uint64_t state, uint64_t first_index) {
  const auto pack = [&](size_t i) { return uniform_pack<T>(state, first_index + i); };
  generate<kBatch>(
      out, n, [&](size_t i) { return pack(i).at[0]; }, pack);
}

}  // namespace hip_kernels
