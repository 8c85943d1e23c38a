// __half and __half2, which HIP and CUDA spell alike.
#pragma once
#include <hip/detail/choose.h>
#include <hip/hip_runtime.h>

#ifdef __CUDACC__
// In HIP, one number fills both halves of a __half2. That constructor goes into CUDA's class ahead
// of `__half2()`, the only place in the header where the name has an empty list of arguments.
#define HIP_DETAIL_FILLING()                          \
  template <class T, class = hip_detail::promoted<T>> \
  __host__ __device__ __half2(T both) : x(both), y(x) {}
#define HIP_DETAIL_NOTHING()
#define HIP_DETAIL_IF_EMPTY() , HIP_DETAIL_FILLING
#define HIP_DETAIL_AHEAD_OF(first, ...) \
  HIP_DETAIL_SECOND(HIP_DETAIL_IF_EMPTY first(), HIP_DETAIL_NOTHING)()
#define __half2(...) HIP_DETAIL_AHEAD_OF(__VA_ARGS__, ) __half2(__VA_ARGS__)
#endif

// NVRTC has the header's functions compiled already, for CUDA's float2.
#undef float2
#include <cuda_fp16.h>
#define float2 hip_float2
#undef __half2

#ifdef __CUDACC__
__host__ __device__ inline float2 __hip_half22float2(__half2 pair) {
  return __half22float2(pair);
}
#define __half22float2 __hip_half22float2
#endif
