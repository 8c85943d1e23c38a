// A thread's elements, in the form that compilers keep in registers.
#pragma once

#include <type_traits>

#include "pack.hpp"

namespace hip_kernels {

// An integer of that many bytes, or void if there is none.
template <size_t Bytes>
using Sized = std::conditional_t<
    Bytes == 16, Bits,
    std::conditional_t<
        Bytes == 8, uint64_t,
        std::conditional_t<Bytes == 4, uint32_t,
                           std::conditional_t<Bytes == 2, uint16_t,
                                              std::conditional_t<Bytes == 1, uint8_t, void>>>>>;

// N elements. Short ones stay together in words: a compiler waits for a load where it takes them
// apart, and AMD's joins them in memory unless shifts do it.
template <class T, unsigned N>
struct Held {
  static constexpr unsigned kPerWord = 4 % sizeof(T) == 0 && sizeof(T) * N >= 4 ? 4 / sizeof(T) : 1;
  Pack<std::conditional_t<(kPerWord > 1), uint32_t, T>, N / kPerWord> parts;

  template <class Element>
  __device__ static Held of(Element element) {
    Held all{};
#pragma unroll
    for (unsigned j = 0; j < N; j++) {
      const T value = element(j);
      if constexpr (kPerWord > 1) {
        all.parts.at[j / kPerWord] |= uint32_t(reinterpret<Sized<sizeof(T)>>(value)) << shift(j);
      } else {
        all.parts.at[j] = value;
      }
    }
    return all;
  }

  __device__ T operator[](unsigned j) const {
    if constexpr (kPerWord > 1) {
      return reinterpret<T>(Sized<sizeof(T)>(parts.at[j / kPerWord] >> shift(j)));
    } else {
      return parts.at[j];
    }
  }

  __device__ static unsigned shift(unsigned j) { return 8 * sizeof(T) * (j % kPerWord); }
};

}  // namespace hip_kernels
