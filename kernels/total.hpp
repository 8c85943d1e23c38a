// The arithmetic of sums. A running total is wider than the result, so that neither the
// length of a row nor an overflow on the way costs accuracy. docs/row-sum.md has the bounds.
#pragma once

#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include <type_traits>

#include "pack.hpp"

namespace hip_kernels {

// A total of doubles, kept twice: the scaled copy cannot overflow, and stands in when the
// plain one has.
struct alignas(16) Guarded {
  static constexpr double kScale = 0x1p64;
  double plain, scaled;

  __device__ void operator+=(Guarded other) {
    plain += other.plain;
    scaled += other.scaled;
  }
  __device__ explicit operator double() const {
    return __builtin_isfinite(plain) ? plain : scaled * kScale;
  }
};

// The 16-bit types are computed as floats.
template <class T>
using Promoted = std::conditional_t<sizeof(T) == 2, float, T>;

__device__ inline double widen(float x) { return x; }
__device__ inline Guarded widen(double x) { return {x, x / Guarded::kScale}; }
// Unsigned, so that integer totals wrap.
__device__ inline unsigned long long widen(int32_t x) { return x; }
__device__ inline unsigned long long widen(int64_t x) { return x; }

template <class T>
using Total = decltype(widen(Promoted<T>()));

template <unsigned N, class T>
__device__ inline float pairwise(const T* x, float scale) {
  if constexpr (N == 1) {
    return float(*x) * scale;
  } else {
    return pairwise<N / 2>(x, scale) + pairwise<N - N / 2>(x + N / 2, scale);
  }
}

// A few floats are added as floats and widened once, which spares cards with slow doubles.
// Scaled down, they cannot overflow. Halves never need that, bfloats lose no digit by it, and
// floats, whose subnormals would, are scaled only after an overflow.
template <class T, unsigned N>
__device__ inline Total<T> total_of(const Pack<T, N>& x) {
  if constexpr (std::is_same<Promoted<T>, float>::value) {
    static_assert(N <= 32, "the error bound allows few float additions in a chain");
    constexpr float kScale = 64;
    if constexpr (!std::is_same<T, hip_bfloat16>::value) {
      const float sum = pairwise<N>(x.at, 1);
      if (N == 1 || std::is_same<T, __half>::value) return sum;
      if (__builtin_expect(__builtin_isfinite(sum), true)) return sum;
    }
    return double(pairwise<N>(x.at, 1 / kScale)) * kScale;
  } else {
    Total<T> total = widen(x.at[0]);
#pragma unroll
    for (unsigned i = 1; i < N; i++) total += widen(x.at[i]);
    return total;
  }
}

}  // namespace hip_kernels
