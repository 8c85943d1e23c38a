// The 16-bit floating-point types and their pairs, once for both formats.
#pragma once
#include <hip/cpu_detail/intrinsics.h>
#include <hip/hip_runtime.h>

#include <type_traits>
#include <utility>

// A namespace with no functions in it, so that none can clash with a program's own.
namespace hip_cpu::types {

template <int Fraction>
struct Raw16 {
  unsigned short x;
};

// A sign, 15 - Fraction bits of exponent, and Fraction bits of fraction. Arithmetic is done in
// double, which is wide enough for the second rounding to do no harm.
template <int Fraction>
class Float16 {
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr unsigned infinity = (2 * bias + 1) << Fraction;
  unsigned short bits;

  // Rounds to the nearest value, and a tie to the even one.
#if HIP_CPU_CHECKS
  __attribute__((noinline))  // or a flattened kernel would take long to compile
#endif
  static unsigned short encode(double value) {
    uint64_t wide = bit_cast<uint64_t>(value);
    unsigned sign = wide >> 48 & 0x8000;
    if (value != value) return 0x7fff;
    int exponent = int(wide >> 52 & 0x7ff) - 1023 + bias;
    if (exponent > 2 * bias) return sign | infinity;
    if (exponent < -Fraction) return sign;
    int subnormal_shift = exponent < 1 ? 1 - exponent : 0;
    int dropped = 52 - Fraction + subnormal_shift;
    uint64_t digits = (wide & ((1ull << 52) - 1)) | 1ull << 52;
    digits += (1ull << (dropped - 1)) - 1 + (digits >> dropped & 1);
    // The leading digit, and a carry from the rounding, add to the exponent.
    return sign | (((exponent + subnormal_shift - 1) << Fraction) + (digits >> dropped));
  }

 public:
  Float16() = default;
  constexpr Float16(Raw16<Fraction> raw) : bits(raw.x) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Float16(T value) : bits(encode(double(value))) {}
  Float16(float value) : bits(encode(value)) {}  // also for types that convert to float

  constexpr operator Raw16<Fraction>() const { return {bits}; }
  operator float() const {
    uint32_t sign = uint32_t(bits & 0x8000) << 16;
    uint32_t magnitude = uint32_t(bits & 0x7fff) << (23 - Fraction);
    if ((bits & infinity) == infinity) return bit_cast<float>(sign | magnitude | 0x7f800000);
    return bit_cast<float>(sign | magnitude) * bit_cast<float>((254 - bias) << 23);
  }

  friend Float16 operator+(Float16 a) { return a; }
  friend Float16 operator-(Float16 a) { return Raw16<Fraction>{uint16_t(a.bits ^ 0x8000)}; }
  friend Float16& operator++(Float16& a) { return a += Float16(1); }
  friend Float16& operator--(Float16& a) { return a -= Float16(1); }
  friend Float16 operator++(Float16& a, int) { return std::exchange(a, a + Float16(1)); }
  friend Float16 operator--(Float16& a, int) { return std::exchange(a, a - Float16(1)); }
#define HIP_CPU_OPERATOR(op)                                                          \
  friend Float16 operator op(Float16 a, Float16 b) { return double(a) op double(b); } \
  friend Float16& operator op## = (Float16 & a, Float16 b) { return a = a op b; }
  HIP_CPU_OPERATOR(+)
  HIP_CPU_OPERATOR(-)
  HIP_CPU_OPERATOR(*)
  HIP_CPU_OPERATOR(/)
#undef HIP_CPU_OPERATOR
};

template <int Fraction>
struct alignas(4) Pair16 {
  Float16<Fraction> x, y;

  Pair16() = default;
  constexpr Pair16(Float16<Fraction> x_, Float16<Fraction> y_) : x(x_), y(y_) {}

  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  explicit Pair16(T both) : x(both), y(both) {}

  friend Pair16 operator+(Pair16 a) { return a; }
  friend Pair16 operator-(Pair16 a) { return {-a.x, -a.y}; }
  friend bool operator==(Pair16 a, Pair16 b) { return a.x == b.x && a.y == b.y; }
#define HIP_CPU_OPERATOR(op)                                                         \
  friend Pair16 operator op(Pair16 a, Pair16 b) { return {a.x op b.x, a.y op b.y}; } \
  friend Pair16& operator op## = (Pair16 & a, Pair16 b) { return a = a op b; }
  HIP_CPU_OPERATOR(+)
  HIP_CPU_OPERATOR(-)
  HIP_CPU_OPERATOR(*)
  HIP_CPU_OPERATOR(/)
#undef HIP_CPU_OPERATOR
};

}  // namespace hip_cpu::types

// A function of one number, and its form for pairs.
#define HIP_CPU_UNARY16(One, Two, name, pair_name, result) \
  inline One name(One a) { return result; }                \
  inline Two pair_name(Two a) { return {name(a.x), name(a.y)}; }
#define HIP_CPU_BINARY16(One, Two, name, result)   \
  inline One name(One a, One b) { return result; } \
  inline Two name##2(Two a, Two b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define HIP_CPU_COMPARE16(One, Two, name, op)                                \
  inline bool __h##name(One a, One b) { return a op b; }                     \
  inline Two __h##name##2(Two a, Two b) { return {a.x op b.x, a.y op b.y}; } \
  inline bool __hb##name##2(Two a, Two b) { return a.x op b.x && a.y op b.y; }
#define HIP_CPU_MATH16(One, Two, name) HIP_CPU_UNARY16(One, Two, h##name, h2##name, name(double(a)))

// Templates, so that a program's own functions of these names take precedence.
#define HIP_CPU_ATOMIC16(T, Bits)                                                   \
  template <class = void>                                                           \
  HIP_CPU_INLINE T atomicAdd(T* target, T value) {                                  \
    using hip_cpu::bit_cast;                                                        \
    const auto add = [=](Bits old) { return bit_cast<Bits>(bit_cast<T>(old) + value); }; \
    return bit_cast<T>(hip_cpu::atomic_update<__ATOMIC_RELAXED>((Bits*)target, add)); \
  }                                                                                 \
  template <class = void>                                                           \
  HIP_CPU_INLINE T unsafeAtomicAdd(T* target, T value) {                            \
    return atomicAdd(target, value);                                                \
  }

// The functions of one format. `kind` is its word in their names.
#define HIP_CPU_FUNCTIONS16(One, Two, kind)                                                    \
  inline One __float2##kind(float x) { return x; }                                             \
  inline One __float2##kind##_rn(float x) { return x; }                                        \
  inline One __double2##kind(double x) { return x; }                                           \
  inline One __int2##kind##_rn(int x) { return x; }                                            \
  inline One __uint2##kind##_rn(unsigned x) { return x; }                                      \
  inline float __##kind##2float(One x) { return x; }                                           \
  inline int __##kind##2int_rn(One x) { return hip_cpu::saturate<int>(rintf(x)); }             \
  inline int __##kind##2int_rz(One x) { return hip_cpu::saturate<int>(truncf(x)); }            \
  inline short __##kind##_as_short(One x) { return hip_cpu::bit_cast<short>(x); }              \
  inline unsigned short __##kind##_as_ushort(One x) { return hip_cpu::bit_cast<uint16_t>(x); } \
  inline One __short_as_##kind(short x) { return hip_cpu::bit_cast<One>(x); }                  \
  inline One __ushort_as_##kind(unsigned short x) { return hip_cpu::bit_cast<One>(x); }        \
  inline Two make_##kind##2(One x, One y) { return {x, y}; }                                   \
  inline Two __halves2##kind##2(One x, One y) { return {x, y}; }                               \
  inline Two __##kind##2##kind##2(One x) { return {x, x}; }                                    \
  inline Two __float2##kind##2_rn(float x) { return {x, x}; }                                  \
  inline Two __floats2##kind##2_rn(float x, float y) { return {x, y}; }                        \
  inline Two __float22##kind##2_rn(float2 a) { return {a.x, a.y}; }                            \
  inline float2 __##kind##22float2(Two a) { return {a.x, a.y}; }                               \
  inline One __low2##kind(Two a) { return a.x; }                                               \
  inline One __high2##kind(Two a) { return a.y; }                                              \
  inline float __low2float(Two a) { return a.x; }                                              \
  inline float __high2float(Two a) { return a.y; }                                             \
  inline Two __lowhigh2highlow(Two a) { return {a.y, a.x}; }                                   \
  inline bool __hisnan(One a) { return a != a; }                                               \
  inline bool __hisinf(One a) { return isinf(float(a)); }                                      \
  inline One __hdiv(One a, One b) { return a / b; }                                            \
  inline Two __h2div(Two a, Two b) { return a / b; }                                           \
  inline One __hfma(One a, One b, One c) { return fma(double(a), double(b), double(c)); }      \
  inline Two __hfma2(Two a, Two b, Two c) {                                                    \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                     \
  }                                                                                            \
  HIP_CPU_ATOMIC16(One, uint16_t)                                                              \
  HIP_CPU_ATOMIC16(Two, uint32_t)                                                              \
  HIP_CPU_BINARY16(One, Two, __hadd, a + b)                                                    \
  HIP_CPU_BINARY16(One, Two, __hsub, a - b)                                                    \
  HIP_CPU_BINARY16(One, Two, __hmul, a* b)                                                     \
  HIP_CPU_BINARY16(One, Two, __hmin, fminf(a, b))                                              \
  HIP_CPU_BINARY16(One, Two, __hmax, fmaxf(a, b))                                              \
  HIP_CPU_COMPARE16(One, Two, eq, ==)                                                          \
  HIP_CPU_COMPARE16(One, Two, lt, <)                                                           \
  HIP_CPU_COMPARE16(One, Two, le, <=)                                                          \
  HIP_CPU_COMPARE16(One, Two, gt, >)                                                           \
  HIP_CPU_COMPARE16(One, Two, ge, >=)                                                          \
  inline bool __hne(One a, One b) { return a < b || a > b; }                                   \
  HIP_CPU_UNARY16(One, Two, __hneg, __hneg2, -a)                                               \
  HIP_CPU_UNARY16(One, Two, __habs, __habs2, fabsf(a))                                         \
  HIP_CPU_UNARY16(One, Two, hrcp, h2rcp, 1 / double(a))                                        \
  HIP_CPU_UNARY16(One, Two, hrsqrt, h2rsqrt, 1 / sqrt(double(a)))                              \
  HIP_CPU_MATH16(One, Two, sqrt)                                                               \
  HIP_CPU_MATH16(One, Two, exp)                                                                \
  HIP_CPU_MATH16(One, Two, exp2)                                                               \
  HIP_CPU_MATH16(One, Two, exp10)                                                              \
  HIP_CPU_MATH16(One, Two, log)                                                                \
  HIP_CPU_MATH16(One, Two, log2)                                                               \
  HIP_CPU_MATH16(One, Two, log10)                                                              \
  HIP_CPU_MATH16(One, Two, sin)                                                                \
  HIP_CPU_MATH16(One, Two, cos)                                                                \
  HIP_CPU_MATH16(One, Two, ceil)                                                               \
  HIP_CPU_MATH16(One, Two, floor)                                                              \
  HIP_CPU_MATH16(One, Two, trunc)                                                              \
  HIP_CPU_MATH16(One, Two, rint)
