// Sixteen-byte accesses to elements of any type, at any alignment.
#pragma once

#include "grid.hpp"

namespace hip_kernels {

template <class To, class From>
__device__ inline To reinterpret(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "a cast keeps the size");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

// Elements in sixteen bytes.
template <class T>
constexpr unsigned kPack = sizeof(Bits) / sizeof(T);

template <class T, unsigned N = kPack<T>>
struct Pack {
  T at[N];
};

using Batch = Pack<Bits, kBatch>;

// Loads packs `first`, `first + step` and so on, with zeros for those from `end` on. If the data
// is `streaming` past the cache, `Stream` does it.
template <Bits (*Stream)(const Bits*), class Index>
__device__ inline Batch load_batch(const Bits* packs, Index first, Index step, Index end,
                                   bool streaming) {
  Batch batch{};
  const auto load_all = [&](auto load_one) {
    Index index = opaque(first);
#pragma unroll
    for (unsigned i = 0; i < kBatch; i++, index += step) {
      if (index < end) batch.at[i] = load_one(packs + index);
    }
  };
  if (streaming) {
    load_all([](const Bits* from) { return Stream(from); });
  } else {
    load_all([](const Bits* from) { return load(from); });
  }
#pragma unroll
  for (Bits& bits : batch.at) bits = opaque(bits);
  return batch;
}

// Loads N elements from any element's address. Where that takes several instructions, the cache
// merges them, and a pack of 16-bit elements goes in pairs to keep them few.
template <unsigned N, class T>
__device__ inline Pack<T, N> load_unaligned(const T* from) {
  if constexpr (sizeof(T) == 2 && N == kPack<T> && !kTuning.unaligned_loads) {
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

// Elements from `p` up to the next multiple of `bytes`, a power of two.
template <class T>
__device__ inline unsigned to_boundary(const T* p, unsigned bytes = sizeof(Bits)) {
  return (unsigned(-reinterpret_cast<uintptr_t>(p)) & (bytes - 1)) / sizeof(T);
}

// Consecutive elements, cut into a head, whole aligned packs, and a tail. The head and the tail
// are its edges. They are read one by one, so that nothing outside the run is touched.
template <class T>
struct Run {
  unsigned head;
  size_t length;

  __device__ Run(const T* start, size_t length, unsigned alignment = sizeof(Bits))
      : head(smaller<size_t>(to_boundary(start, alignment), length)), length(length) {}

  __device__ size_t packs() const { return (length - head) / kPack<T>; }
  __device__ size_t tail_start() const { return head + packs() * kPack<T>; }
  __device__ unsigned edges() const { return head + (length - head) % kPack<T>; }
  // The index in the run of an edge.
  __device__ size_t edge(unsigned i) const { return i < head ? i : tail_start() + (i - head); }
};

}  // namespace hip_kernels
