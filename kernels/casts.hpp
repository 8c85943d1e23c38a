// Conversions by the rules of Rust's `as`, where C++ has undefined cases or rounds twice.
#pragma once

#include "total.hpp"

namespace hip_kernels {

// The two below round to the neighbour whose last digit is odd, unless nothing is lost. Rounding
// that to fewer digits gives what rounding the original would.
__device__ inline float odd_float(double x) {
  const float nearest = float(x);
  const bool too_far = __builtin_fabs(double(nearest)) > __builtin_fabs(x);
  const bool inexact = double(nearest) < x || double(nearest) > x;
  return reinterpret<float>((reinterpret<uint32_t>(nearest) - too_far) | inexact);
}

__device__ inline double odd_double(int64_t x) {
  constexpr int64_t kExact = int64_t(1) << 53, kLost = (1 << 11) - 1;
  const bool fits = -kExact < x && x < kExact;
  return double(fits || !(x & kLost) ? x : (x & ~kLost) | (kLost + 1));
}

template <class From, class To>
__device__ inline To convert(From from) {
  const Promoted<From> x = Promoted<From>(from);
  if constexpr (std::is_integral<To>::value && !std::is_integral<From>::value) {
    constexpr To kMost = To(std::make_unsigned_t<To>(-1) >> 1), kLeast = -kMost - 1;
    constexpr auto kEnd = -Promoted<From>(kLeast);
    return x >= kEnd ? kMost : x > -kEnd ? To(x) : x <= -kEnd ? kLeast : 0;
  } else if constexpr (sizeof(To) > 2 || std::is_same<Promoted<From>, float>::value) {
    return To(x);
  } else if constexpr (std::is_same<From, int64_t>::value) {
    return To(odd_float(odd_double(x)));
  } else {
    return To(odd_float(x));
  }
}

}  // namespace hip_kernels
