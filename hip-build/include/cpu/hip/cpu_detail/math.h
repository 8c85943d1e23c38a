// The device math that <math.h> lacks. The fast forms are as exact as the ordinary ones.
#pragma once
#include <hip/detail/min_max.h>
#include <math.h>

#include <type_traits>

namespace hip_cpu {

// Hides a result from the optimiser, which then cannot fuse it with the next operation.
template <class T>
T rounded(T x) {
  asm("" : "+g"(x));
  return x;
}

// sin(pi * (x + quarters / 2)), exact wherever the result is 0, 1 or -1.
inline double sine_of_turns(double x, int quarters) {
  int quadrant = 0;
  double angle = M_PI * remquo(x, 0.5, &quadrant);
  quadrant += quarters;
  double magnitude = quadrant & 1 ? cos(angle) : sin(angle);
  return quadrant & 2 ? 0 - magnitude : magnitude;
}

// Both inverses take Newton steps on a concave function, from the side that cannot overshoot.
inline double inverse_erfc(double y) {
  if (y > 1) return -inverse_erfc(2 - y);
  long double x = sqrt(-log(y));
  for (int step = 0; step < 8 && y > 0; ++step) {
    x += logl(erfcl(x) / y) * erfcl(x) * expl(x * x) / M_2_SQRTPI;
  }
  return x;
}
inline double inverse_erf(double y) {
  if (fabs(y) > 0.5) return copysign(inverse_erfc(1 - fabs(y)), y);
  double x = 0;
  for (int step = 0; step < 6; ++step) x += (y - erf(x)) * exp(x * x) / M_2_SQRTPI;
  return x;
}

}  // namespace hip_cpu

// Templates, because newer C libraries declare some of these names.
#define HIP_CPU_REAL(name, parameters, result)                                  \
  template <class = void>                                                       \
  double name parameters(double) {                                              \
    return result;                                                              \
  }                                                                             \
  template <class = void>                                                       \
  float name##f parameters(float) {                                             \
    return float(result);                                                       \
  }                                                                             \
  template <class Real, std::enable_if_t<std::is_same_v<Real, float>, int> = 0> \
  Real name parameters(Real) {                                                  \
    return float(result);                                                       \
  }
#define HIP_CPU_X(T) (T x)
#define HIP_CPU_XY(T) (T x, T y)
#define HIP_CPU_XYZ(T) (T x, T y, T z)
HIP_CPU_REAL(rsqrt, HIP_CPU_X, 1 / sqrt(x))
HIP_CPU_REAL(rcbrt, HIP_CPU_X, 1 / cbrt(x))
HIP_CPU_REAL(sinpi, HIP_CPU_X, hip_cpu::sine_of_turns(x, 0))
HIP_CPU_REAL(cospi, HIP_CPU_X, hip_cpu::sine_of_turns(x, 1))
HIP_CPU_REAL(normcdf, HIP_CPU_X, erfc(-x* M_SQRT1_2) / 2)
HIP_CPU_REAL(normcdfinv, HIP_CPU_X, -M_SQRT2* hip_cpu::inverse_erfc(2 * x))
HIP_CPU_REAL(erfinv, HIP_CPU_X, hip_cpu::inverse_erf(x))
HIP_CPU_REAL(erfcinv, HIP_CPU_X, hip_cpu::inverse_erfc(x))
HIP_CPU_REAL(rhypot, HIP_CPU_XY, 1 / hypot(x, y))
HIP_CPU_REAL(norm3d, HIP_CPU_XYZ, hypot(double(x), double(y), double(z)))
HIP_CPU_REAL(rnorm3d, HIP_CPU_XYZ, 1 / hypot(double(x), double(y), double(z)))
#undef HIP_CPU_REAL
#undef HIP_CPU_X
#undef HIP_CPU_XY
#undef HIP_CPU_XYZ

inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

// glibc declares these names and does not export them.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return min(max(x, 0.0f), 1.0f); }
inline float __frsqrt_rn(float x) { return float(rsqrt(double(x))); }
inline float __fmaf_rn(float x, float y, float z) { return fma(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

#define HIP_CPU_ROUNDED(prefix, T)                                                        \
  inline T prefix##add_rn(T x, T y) { return hip_cpu::rounded(x) + hip_cpu::rounded(y); } \
  inline T prefix##sub_rn(T x, T y) { return prefix##add_rn(x, -y); }                     \
  inline T prefix##mul_rn(T x, T y) { return hip_cpu::rounded(x * y); }                   \
  inline T prefix##div_rn(T x, T y) { return x / y; }                                     \
  inline T prefix##rcp_rn(T x) { return 1 / x; }                                          \
  inline T prefix##sqrt_rn(T x) { return sqrt(x); }
HIP_CPU_ROUNDED(__f, float)
HIP_CPU_ROUNDED(__d, double)
#undef HIP_CPU_ROUNDED
