// Loads from any element's address.
#pragma once

#include <type_traits>

#include "pack.hpp"

namespace hip_kernels {

// N elements as `load_unaligned` leaves them: 16-bit ones stay in pairs if they came that way.
template <class T, unsigned N>
using Loaded = std::conditional_t<kTuning.unaligned_loads && sizeof(T) == 2 && N != 1,
                                  Pack<uint32_t, (N + 1) / 2>, Pack<T, N>>;

// Takes them apart. Call it after all loads that should be in flight together.
template <class T, unsigned N>
__device__ inline Pack<T, N> unpack(Loaded<T, N> loaded) {
  if constexpr (!std::is_same<Loaded<T, N>, Pack<T, N>>::value) {
#pragma unroll
    for (uint32_t& pair : loaded.at) pair = opaque(pair);
  }
  return reinterpret<Pack<T, N>>(loaded);
}

// Loads N elements. Where that takes several instructions, the cache
// merges them, and a pack of 16-bit elements goes in pairs to keep them few.
template <unsigned N, class T>
__device__ inline Loaded<T, N> load_unaligned(const T* from) {
  if constexpr (kTuning.unaligned_loads) {
    Loaded<T, N> loaded;
    copy_loosely(loaded, from);
    return loaded;
  } else if constexpr (sizeof(T) == 2 && N == kPack<T>) {
    // From an odd address the pairs start at element 1, and the two that are left are the ends.
    const unsigned odd = reinterpret_cast<uintptr_t>(from) / 2 % 2;
    const uint16_t* halves = reinterpret_cast<const uint16_t*>(from);
    const uint32_t* pairs = reinterpret_cast<const uint32_t*>(from + odd);
    const uint32_t single = halves[odd ? 0 : N - 2], last = halves[N - 1];
    Pack<uint32_t, N / 2> words;
    uint32_t before = single << 16;
#pragma unroll
    for (unsigned j = 0; j < N / 2; j++) {
      const uint32_t word = j < N / 2 - 1 ? pairs[j] : odd ? last : single | last << 16;
      words.at[j] = odd ? before >> 16 | word << 16 : word;
      before = word;
    }
    return reinterpret<Pack<T, N>>(words);
  } else {
    Pack<T, N> pack;
#pragma unroll
    for (unsigned j = 0; j < N; j++) pack.at[j] = from[j];
    return pack;
  }
}

}  // namespace hip_kernels
