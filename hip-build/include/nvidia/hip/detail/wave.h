// HIP's shuffles and votes, which take no mask: the lanes that reach one together take part.
//
// A wave joins up again after a branch or a loop, as on AMD, with one exception: a loop that may be
// waiting for another thread, because it reads volatile memory or ends on an atomic's result. There
// NVIDIA's cards let the first lanes run ahead, so hip-build puts a Rejoin round such a loop.
#pragma once

namespace hip_detail {

// The lanes that enter a scope together leave it together.
struct Rejoin {
#ifdef __CUDA_ARCH__
  const unsigned lanes;
  __host__ __device__ __forceinline__ Rejoin() : lanes(__activemask()) {}
  __host__ __device__ __forceinline__ ~Rejoin() { __syncwarp(lanes); }
#endif
};

}  // namespace hip_detail

// The return type follows CUDA's overloads, so small integers are promoted as they are in HIP.
#define HIP_DETAIL_SHUFFLE(name, Lane)                                             \
  template <class T>                                                               \
  __device__ __forceinline__ auto __hip_##name(T value, Lane lane, int width = 32) \
      -> decltype(__##name##_sync(0u, value, lane, width)) {                       \
    return __##name##_sync(__activemask(), value, lane, width);                    \
  }
HIP_DETAIL_SHUFFLE(shfl, int)
HIP_DETAIL_SHUFFLE(shfl_up, unsigned)
HIP_DETAIL_SHUFFLE(shfl_down, unsigned)
HIP_DETAIL_SHUFFLE(shfl_xor, int)
#undef HIP_DETAIL_SHUFFLE

__device__ __forceinline__ unsigned long long __ballot64(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
__device__ __forceinline__ int __hip_any(int predicate) {
  return __any_sync(__activemask(), predicate) != 0;
}
__device__ __forceinline__ int __hip_all(int predicate) {
  return __all_sync(__activemask(), predicate) != 0;
}

// CUDA still declares these names, for cards older than Volta, so they cannot be functions.
#define __shfl(...) __hip_shfl(__VA_ARGS__)
#define __shfl_up(...) __hip_shfl_up(__VA_ARGS__)
#define __shfl_down(...) __hip_shfl_down(__VA_ARGS__)
#define __shfl_xor(...) __hip_shfl_xor(__VA_ARGS__)
#define __ballot(...) __ballot64(__VA_ARGS__)
#define __all(...) __hip_all(__VA_ARGS__)
// libcu++ has a class called __any, whose name must change along with its constructor's.
#define __any __hip_any

__device__ __forceinline__ unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
__device__ __forceinline__ uint64_t __lanemask_eq() { return 1u << __lane_id(); }
__device__ __forceinline__ uint64_t __lanemask_lt() { return (1u << __lane_id()) - 1; }
__device__ __forceinline__ uint64_t __lanemask_gt() { return ~1u << __lane_id(); }
