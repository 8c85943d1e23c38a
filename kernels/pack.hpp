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

// Loads N packs, `first`, `first + step` and so on, with zeros for those from `end` on. If the
// data is `streaming` past the cache, `Stream` does it.
template <Bits (*Stream)(const Bits*), unsigned N = kBatch, class Index>
__device__ inline Pack<Bits, N> start_batch(const Bits* packs, Index first, Index step, Index end,
                                            bool streaming) {
  Pack<Bits, N> batch{};
  const auto load_all = [&](auto load_one) {
    Index index = opaque(first);
#pragma unroll
    for (unsigned i = 0; i < N; i++, index += step) {
      if (index < end) batch.at[i] = load_one(packs + index);
    }
  };
  if (streaming) {
    load_all([](const Bits* from) { return Stream(from); });
  } else {
    load_all([](const Bits* from) { return load(from); });
  }
  return batch;
}

// Waits for the packs. Call it after all loads that should be in flight together.
template <unsigned N>
__device__ inline Pack<Bits, N> finish_batch(Pack<Bits, N> batch) {
#pragma unroll
  for (Bits& bits : batch.at) bits = opaque(bits);
  return batch;
}

template <Bits (*Stream)(const Bits*), class Index>
__device__ inline Batch load_batch(const Bits* packs, Index first, Index step, Index end,
                                   bool streaming) {
  return finish_batch(start_batch<Stream>(packs, first, step, end, streaming));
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
