// The functions of elements behind the built-in maps.
#pragma once

#include "total.hpp"

namespace hip_kernels {

// What a T is computed as. Integers are unsigned, so that they wrap. A float holds enough digits
// that rounding a sum, product or quotient again to 16 bits is rounding once.
template <class T, bool = std::is_integral<T>::value>
struct Computing {
  using Type = Promoted<T>;
};
template <class T>
struct Computing<T, true> {
  using Type = std::make_unsigned_t<T>;
};
template <class T>
using Computed = typename Computing<T>::Type;

// a * b + c, rounded once.
template <class T>
__device__ inline T multiply_add(T a, T b, T c) {
  if constexpr (std::is_integral<T>::value) {
    return a * b + c;
  } else if constexpr (std::is_same<T, float>::value) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
}

template <class T>
__device__ inline T same(T x) {
  return x;
}

template <class T>
__device__ inline T plus(T a, T b) {
  return T(Computed<T>(a) + Computed<T>(b));
}

template <class T>
__device__ inline T minus(T a, T b) {
  return T(Computed<T>(a) - Computed<T>(b));
}

template <class T>
__device__ inline T times(T a, T b) {
  return T(Computed<T>(a) * Computed<T>(b));
}

template <class T>
__device__ inline T over(T a, T b) {
  return T(Computed<T>(a) / Computed<T>(b));
}

template <class T>
__device__ inline T plus_product(T y, T a, T x) {
  return T(multiply_add(Computed<T>(a), Computed<T>(x), Computed<T>(y)));
}

}  // namespace hip_kernels
