// HIP's complex numbers, which are float2 and double2.
#pragma once
#include <hip/hip_runtime.h>

typedef float2 hipFloatComplex;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;

#define HIP_DETAIL_FUNCTION __host__ __device__ static inline

// The functions on C, whose parts are T. Their names end in `f`, or in nothing.
#define HIP_DETAIL_COMPLEX(C, T, f)                                                           \
  HIP_DETAIL_FUNCTION C make_##C(T real, T imaginary) { return {real, imaginary}; }           \
  HIP_DETAIL_FUNCTION T hipCreal##f(C z) { return z.x; }                                      \
  HIP_DETAIL_FUNCTION T hipCimag##f(C z) { return z.y; }                                      \
  HIP_DETAIL_FUNCTION C hipConj##f(C z) { return {z.x, -z.y}; }                               \
  HIP_DETAIL_FUNCTION T hipCsqabs##f(C z) { return z.x * z.x + z.y * z.y; }                   \
  HIP_DETAIL_FUNCTION T hipCabs##f(C z) { return sqrt##f(hipCsqabs##f(z)); }                  \
  HIP_DETAIL_FUNCTION C hipCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }               \
  HIP_DETAIL_FUNCTION C hipCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }               \
  HIP_DETAIL_FUNCTION C hipCmul##f(C a, C b) {                                                \
    return {a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y};                                    \
  }                                                                                           \
  /* Unscaled, as on AMD's cards, so it overflows where |b| squared does. */                  \
  HIP_DETAIL_FUNCTION C hipCdiv##f(C a, C b) {                                                \
    const C product = hipCmul##f(a, hipConj##f(b));                                           \
    return {product.x / hipCsqabs##f(b), product.y / hipCsqabs##f(b)};                        \
  }                                                                                           \
  HIP_DETAIL_FUNCTION C hipCfma##f(C a, C b, C c) {                                           \
    return {(a.x * b.x + c.x) - a.y * b.y, (a.y * b.x + c.y) + a.x * b.y};                    \
  }                                                                                           \
  HIP_DETAIL_AMBIGUOUS(C, C, *)                                                               \
  HIP_DETAIL_AMBIGUOUS(C, C, /)                                                               \
  HIP_DETAIL_AMBIGUOUS(C, C&, *=)                                                             \
  HIP_DETAIL_AMBIGUOUS(C, C&, /=)

// A template, so that an operator of the program's own takes precedence.
#define HIP_DETAIL_AMBIGUOUS(C, Left, op)                                                     \
  template <bool is_clear = false>                                                            \
  __host__ __device__ Left operator op(Left a, C) {                                           \
    static_assert(is_clear, "with hip_complex.h, `" #op "` is complex in HIP 5 and by element " \
                            "in HIP 6; call hipCmul or hipCdiv");                             \
    return a;                                                                                 \
  }

HIP_DETAIL_COMPLEX(hipFloatComplex, float, f)
HIP_DETAIL_COMPLEX(hipDoubleComplex, double, )

HIP_DETAIL_FUNCTION hipComplex make_hipComplex(float real, float imaginary) {
  return {real, imaginary};
}

HIP_DETAIL_FUNCTION hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
  return {float(z.x), float(z.y)};
}

HIP_DETAIL_FUNCTION hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) {
  return {z.x, z.y};
}

#undef HIP_DETAIL_AMBIGUOUS
#undef HIP_DETAIL_COMPLEX
#undef HIP_DETAIL_FUNCTION
