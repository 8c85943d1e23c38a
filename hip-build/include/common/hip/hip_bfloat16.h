// hip_bfloat16: the upper half of a float. It is the one bfloat16 type that every HIP release has.
#pragma once
#include <hip/hip_runtime.h>

struct hip_bfloat16 {
  uint16_t data;

  enum truncate_t { truncate };

  hip_bfloat16() = default;

  // Rounds to the nearest value, and a tie to the even one.
  explicit __host__ __device__ hip_bfloat16(float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(data) : "f"(value));
#else
    uint32_t bits = bits_of(value);
    data = value == value ? uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16) : nan(bits);
#endif
  }

  explicit __host__ __device__ hip_bfloat16(float value, truncate_t) {
    uint32_t bits = bits_of(value);
    data = value == value ? uint16_t(bits >> 16) : nan(bits);
  }

  __host__ __device__ operator float() const {
    uint32_t bits = uint32_t(data) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }

  static __host__ __device__ hip_bfloat16 round_to_bfloat16(float value) {
    return hip_bfloat16(value);
  }
  static __host__ __device__ hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }

 private:
  static __host__ __device__ uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
  }

  // A NaN whose payload lies in the lower half must not become an infinity.
  static __host__ __device__ uint16_t nan(uint32_t bits) {
    return uint16_t(bits >> 16 | ((bits & 0xffff) != 0));
  }
};

// Comparisons go through the conversion to float.
#define HIP_DETAIL_BINARY(op)                                                                \
  __host__ __device__ inline hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {      \
    return hip_bfloat16(float(a) op float(b));                                               \
  }                                                                                          \
  __host__ __device__ inline hip_bfloat16& operator op##=(hip_bfloat16& a, hip_bfloat16 b) { \
    return a = a op b;                                                                       \
  }
HIP_DETAIL_BINARY(+)
HIP_DETAIL_BINARY(-)
HIP_DETAIL_BINARY(*)
HIP_DETAIL_BINARY(/)
#undef HIP_DETAIL_BINARY

__host__ __device__ inline hip_bfloat16 operator+(hip_bfloat16 a) { return a; }
__host__ __device__ inline hip_bfloat16 operator-(hip_bfloat16 a) {
  a.data ^= 0x8000;
  return a;
}
__host__ __device__ inline hip_bfloat16& operator++(hip_bfloat16& a) {
  return a += hip_bfloat16(1.0f);
}
__host__ __device__ inline hip_bfloat16& operator--(hip_bfloat16& a) {
  return a -= hip_bfloat16(1.0f);
}
__host__ __device__ inline hip_bfloat16 operator++(hip_bfloat16& a, int) {
  hip_bfloat16 before = a;
  ++a;
  return before;
}
__host__ __device__ inline hip_bfloat16 operator--(hip_bfloat16& a, int) {
  hip_bfloat16 before = a;
  --a;
  return before;
}
