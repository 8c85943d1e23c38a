// Fills and vector addition.
#pragma once

#include "generate.hpp"
#include "random.hpp"
#include "unaligned.hpp"

namespace hip_kernels {

template <class T, class F>
__device__ inline Pack<T> pack_of(F element) {
  Pack<T> pack;
#pragma unroll
  for (unsigned j = 0; j < kPack<T>; j++) pack.at[j] = element(j);
  return pack;
}

template <class T>
__global__ void __launch_bounds__(kBlock) fill(T* out, size_t n, T value) {
  const auto one = [&](size_t) { return value; };
  generate<kBatch>(out, n, one, [&](size_t) { return pack_of<T>(one); });
}

template <class T>
__global__ void __launch_bounds__(kBlock)
    fill_uniform(T* out, size_t n, uint64_t state, uint64_t first_index) {
  const auto pack = [&](size_t i) { return uniform_pack<T>(state, first_index + i); };
  generate<kBatch>(
      out, n, [&](size_t i) { return pack(i).at[0]; }, pack);
}

// A float holds enough digits that rounding its sum again to 16 bits is rounding once.
template <class T>
__device__ inline T plus(T a, T b) {
  if constexpr (std::is_integral<T>::value) {
    return T(widen(a) + widen(b));
  } else {
    return T(Promoted<T>(a) + Promoted<T>(b));
  }
}

template <class T>
__global__ void __launch_bounds__(kBlock) add(const T* a, const T* b, T* out, size_t n) {
  const auto pack = [&](size_t i) {
    constexpr unsigned N = kPack<T>;
    Loaded<T, N> left, right;
    if (!kTuning.unaligned_loads && to_boundary(a + i) == 0 && to_boundary(b + i) == 0) {
      left = reinterpret<Loaded<T, N>>(load(reinterpret_cast<const Bits*>(a + i)));
      right = reinterpret<Loaded<T, N>>(load(reinterpret_cast<const Bits*>(b + i)));
    } else {
      left = load_unaligned<N>(a + i);
      right = load_unaligned<N>(b + i);
    }
    const Pack<T> x = unpack<T, N>(left), y = unpack<T, N>(right);
    return pack_of<T>([&](unsigned j) { return plus(x.at[j], y.at[j]); });
  };
  generate<1>(
      out, n, [&](size_t i) { return plus(a[i], b[i]); }, pack);
}

}  // namespace hip_kernels
