// HIP's vector types: CUDA's, with constructors. From here on `float4` means `hip_float4`.
#pragma once

#define HIP_DETAIL_FUNCTION __host__ __device__ constexpr

// One number fills every element, so `float4{1}` is not CUDA's {1, 0, 0, 0}.
#define HIP_DETAIL_MEMBERS(V, T, ...)                         \
  using native = V;                                           \
  hip_##V() = default;                                        \
  HIP_DETAIL_FUNCTION hip_##V(const V& from) : V(from) {}     \
  HIP_DETAIL_FUNCTION explicit hip_##V(T all) : V{__VA_ARGS__} {}

#define HIP_DETAIL_VECTORS(V, T)                                                                 \
  struct hip_##V##1 : V##1 {                                                                     \
    HIP_DETAIL_MEMBERS(V##1, T, all)                                                             \
  };                                                                                             \
  struct hip_##V##2 : V##2 {                                                                     \
    HIP_DETAIL_MEMBERS(V##2, T, all, all)                                                        \
    template <class X, class Y>                                                                  \
    HIP_DETAIL_FUNCTION hip_##V##2(X x_, Y y_) : V##2{(T)x_, (T)y_} {}                           \
  };                                                                                             \
  struct hip_##V##3 : V##3 {                                                                     \
    HIP_DETAIL_MEMBERS(V##3, T, all, all, all)                                                   \
    template <class X, class Y, class Z>                                                         \
    HIP_DETAIL_FUNCTION hip_##V##3(X x_, Y y_, Z z_) : V##3{(T)x_, (T)y_, (T)z_} {}              \
  };                                                                                             \
  struct hip_##V##4 : V##4 {                                                                     \
    HIP_DETAIL_MEMBERS(V##4, T, all, all, all, all)                                              \
    template <class X, class Y, class Z, class W>                                                \
    HIP_DETAIL_FUNCTION hip_##V##4(X x_, Y y_, Z z_, W w_) : V##4{(T)x_, (T)y_, (T)z_, (T)w_} {} \
  };                                                                                             \
  HIP_DETAIL_FUNCTION hip_##V##1 make_hip_##V##1(T x) { return hip_##V##1(x); }                  \
  HIP_DETAIL_FUNCTION hip_##V##2 make_hip_##V##2(T x, T y) { return {x, y}; }                    \
  HIP_DETAIL_FUNCTION hip_##V##3 make_hip_##V##3(T x, T y, T z) { return {x, y, z}; }            \
  HIP_DETAIL_FUNCTION hip_##V##4 make_hip_##V##4(T x, T y, T z, T w) { return {x, y, z, w}; }
HIP_DETAIL_VECTORS(char, signed char)
HIP_DETAIL_VECTORS(uchar, unsigned char)
HIP_DETAIL_VECTORS(short, short)
HIP_DETAIL_VECTORS(ushort, unsigned short)
HIP_DETAIL_VECTORS(int, int)
HIP_DETAIL_VECTORS(uint, unsigned)
HIP_DETAIL_VECTORS(long, long)
HIP_DETAIL_VECTORS(ulong, unsigned long)
HIP_DETAIL_VECTORS(longlong, long long)
HIP_DETAIL_VECTORS(ulonglong, unsigned long long)
HIP_DETAIL_VECTORS(float, float)
HIP_DETAIL_VECTORS(double, double)
#undef HIP_DETAIL_VECTORS
#undef HIP_DETAIL_MEMBERS
#undef HIP_DETAIL_FUNCTION

#ifdef __CUDACC__
template <class V>
__device__ __forceinline__ auto __ldg(const V* from)
    -> decltype(V(__ldg((const typename V::native*)from))) {
  return __ldg((const typename V::native*)from);
}
#endif

#define char1 hip_char1
#define char2 hip_char2
#define char3 hip_char3
#define char4 hip_char4
#define uchar1 hip_uchar1
#define uchar2 hip_uchar2
#define uchar3 hip_uchar3
#define uchar4 hip_uchar4
#define short1 hip_short1
#define short2 hip_short2
#define short3 hip_short3
#define short4 hip_short4
#define ushort1 hip_ushort1
#define ushort2 hip_ushort2
#define ushort3 hip_ushort3
#define ushort4 hip_ushort4
#define int1 hip_int1
#define int2 hip_int2
#define int3 hip_int3
#define int4 hip_int4
#define uint1 hip_uint1
#define uint2 hip_uint2
#define uint3 hip_uint3
#define uint4 hip_uint4
#define long1 hip_long1
#define long2 hip_long2
#define long3 hip_long3
#define long4 hip_long4
#define ulong1 hip_ulong1
#define ulong2 hip_ulong2
#define ulong3 hip_ulong3
#define ulong4 hip_ulong4
#define longlong1 hip_longlong1
#define longlong2 hip_longlong2
#define longlong3 hip_longlong3
#define longlong4 hip_longlong4
#define ulonglong1 hip_ulonglong1
#define ulonglong2 hip_ulonglong2
#define ulonglong3 hip_ulonglong3
#define ulonglong4 hip_ulonglong4
#define float1 hip_float1
#define float2 hip_float2
#define float3 hip_float3
#define float4 hip_float4
#define double1 hip_double1
#define double2 hip_double2
#define double3 hip_double3
#define double4 hip_double4

#define make_char1 make_hip_char1
#define make_char2 make_hip_char2
#define make_char3 make_hip_char3
#define make_char4 make_hip_char4
#define make_uchar1 make_hip_uchar1
#define make_uchar2 make_hip_uchar2
#define make_uchar3 make_hip_uchar3
#define make_uchar4 make_hip_uchar4
#define make_short1 make_hip_short1
#define make_short2 make_hip_short2
#define make_short3 make_hip_short3
#define make_short4 make_hip_short4
#define make_ushort1 make_hip_ushort1
#define make_ushort2 make_hip_ushort2
#define make_ushort3 make_hip_ushort3
#define make_ushort4 make_hip_ushort4
#define make_int1 make_hip_int1
#define make_int2 make_hip_int2
#define make_int3 make_hip_int3
#define make_int4 make_hip_int4
#define make_uint1 make_hip_uint1
#define make_uint2 make_hip_uint2
#define make_uint3 make_hip_uint3
#define make_uint4 make_hip_uint4
#define make_long1 make_hip_long1
#define make_long2 make_hip_long2
#define make_long3 make_hip_long3
#define make_long4 make_hip_long4
#define make_ulong1 make_hip_ulong1
#define make_ulong2 make_hip_ulong2
#define make_ulong3 make_hip_ulong3
#define make_ulong4 make_hip_ulong4
#define make_longlong1 make_hip_longlong1
#define make_longlong2 make_hip_longlong2
#define make_longlong3 make_hip_longlong3
#define make_longlong4 make_hip_longlong4
#define make_ulonglong1 make_hip_ulonglong1
#define make_ulonglong2 make_hip_ulonglong2
#define make_ulonglong3 make_hip_ulonglong3
#define make_ulonglong4 make_hip_ulonglong4
#define make_float1 make_hip_float1
#define make_float2 make_hip_float2
#define make_float3 make_hip_float3
#define make_float4 make_hip_float4
#define make_double1 make_hip_double1
#define make_double2 make_hip_double2
#define make_double3 make_hip_double3
#define make_double4 make_hip_double4
