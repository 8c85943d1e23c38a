// Integer, conversion, load and clock intrinsics.
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#include <limits>

namespace hip_cpu {

template <class To, class From>
To bit_cast(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  __builtin_memcpy((void*)&result, &value, sizeof result);
  return result;
}

// A whole number, clamped to the range of `Integer`. NaN gives 0.
template <class Integer>
Integer saturate(double whole) {
  using Limits = std::numeric_limits<Integer>;
  if (whole >= double(Limits::max())) return Limits::max();
  if (whole <= double(Limits::min())) return Limits::min();
  return whole == whole ? Integer(whole) : 0;
}

// The nearest `Real` that is not above `exact`, for a negative direction, or not below it.
template <class Real>
Real rounded_towards(long double exact, int direction) {
  const Real nearest = Real(exact);
  const bool is_past = direction < 0 ? nearest > exact : nearest < exact;
  return is_past ? nextafter(nearest, direction * std::numeric_limits<Real>::infinity()) : nearest;
}

}  // namespace hip_cpu

inline unsigned __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
// glibc declares __ffs on some systems, so these are templates and cannot clash.
template <class T>
unsigned __ffs(T x) {
  return __builtin_ffs(int(x));
}
template <class T>
unsigned __ffsll(T x) {
  return __builtin_ffsll((long long)x);
}

inline unsigned long long __brevll(unsigned long long x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
  return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  uint64_t bytes = uint64_t(high) << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t(high) << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t(high) << 32 | low) >> (shift & 31);
}

inline int __mul24(int a, int b) {
  return int(int64_t(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8));
}
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t(a) * b >> 64;
}
inline int __hadd(int a, int b) { return (int64_t(a) + b) >> 1; }
inline int __rhadd(int a, int b) { return (int64_t(a) + b + 1) >> 1; }
inline unsigned __uhadd(unsigned a, unsigned b) { return (uint64_t(a) + b) >> 1; }
inline unsigned __urhadd(unsigned a, unsigned b) { return (uint64_t(a) + b + 1) >> 1; }
inline unsigned __usad(unsigned a, unsigned b, unsigned c) { return (a > b ? a - b : b - a) + c; }
inline unsigned __sad(int a, int b, unsigned c) {
  return (a > b ? unsigned(a) - b : unsigned(b) - a) + c;
}

inline int __float_as_int(float x) { return hip_cpu::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return hip_cpu::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return hip_cpu::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return hip_cpu::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return hip_cpu::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return hip_cpu::bit_cast<double>(x); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(uint64_t(high) << 32 | unsigned(low));
}

#define HIP_CPU_ROUNDINGS(name, T, real)                                                    \
  inline real __##name##2##real##_rn(T x) { return real(x); }                               \
  inline real __##name##2##real##_rd(T x) { return hip_cpu::rounded_towards<real>(x, -1); } \
  inline real __##name##2##real##_ru(T x) { return hip_cpu::rounded_towards<real>(x, 1); }  \
  inline real __##name##2##real##_rz(T x) { return hip_cpu::rounded_towards<real>(x, x > 0 ? -1 : 1); }
#define HIP_CPU_CONVERSIONS(real, name, Integer)                                                 \
  inline Integer __##real##2##name##_rn(real x) { return hip_cpu::saturate<Integer>(rint(x)); }  \
  inline Integer __##real##2##name##_rz(real x) { return hip_cpu::saturate<Integer>(trunc(x)); } \
  inline Integer __##real##2##name##_rd(real x) { return hip_cpu::saturate<Integer>(floor(x)); } \
  inline Integer __##real##2##name##_ru(real x) { return hip_cpu::saturate<Integer>(ceil(x)); }  \
  HIP_CPU_ROUNDINGS(name, Integer, real)
HIP_CPU_CONVERSIONS(float, int, int)
HIP_CPU_CONVERSIONS(float, uint, unsigned)
HIP_CPU_CONVERSIONS(float, ll, long long)
HIP_CPU_CONVERSIONS(float, ull, unsigned long long)
HIP_CPU_CONVERSIONS(double, int, int)
HIP_CPU_CONVERSIONS(double, uint, unsigned)
HIP_CPU_CONVERSIONS(double, ll, long long)
HIP_CPU_CONVERSIONS(double, ull, unsigned long long)
#undef HIP_CPU_CONVERSIONS
HIP_CPU_ROUNDINGS(double, double, float)
#undef HIP_CPU_ROUNDINGS

template <class T>
T __ldg(const T* from) {
  return *from;
}

// Nanoseconds, which agrees with the reported clock rate of 1 GHz.
inline long long clock64() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}
inline long long wall_clock64() { return clock64(); }
