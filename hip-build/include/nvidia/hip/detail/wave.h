// HIP's shuffles and votes, which take no mask: the lanes that reach one together take part.
//
// A wave joins up again after a branch or a loop, as on AMD, with one exception: a loop that may be
// waiting for another thread, because it reads volatile memory or ends on an atomic's result. There
// NVIDIA's cards let the first lanes run ahead, so hip-build puts a Rejoin round such a loop.
#pragma once

extern "C" __device__ void __assertfail(const char* message, const char* file, unsigned line,
                                        const char* function, size_t char_size);

namespace hip_detail {

// The lanes that enter a scope together leave it together.
struct Rejoin {
#ifdef __CUDA_ARCH__
  const unsigned lanes;
  __host__ __device__ __forceinline__ Rejoin() : lanes(__activemask()) {}
  __host__ __device__ __forceinline__ ~Rejoin() { __syncwarp(lanes); }
#endif
};

// Where a shuffle is called.
struct Caller {
  const char* file;
  unsigned line;

#if defined(__CUDACC_RTC__) && __CUDACC_VER_MAJOR__ < 13
  __device__ Caller() : file("hiprtc source"), line(0) {}
#else
  __device__ Caller(const char* f = __builtin_FILE(), unsigned l = __builtin_LINE())
      : file(f), line(l) {}
#endif

  // Stops a kernel that was written for 64 lanes. With constant arguments that costs nothing.
  __device__ __forceinline__ void require_32_lanes(bool fits) const {
    if (!fits) __assertfail("a shuffle stays within NVIDIA's 32 lanes", file, line, "", 1);
  }
};

}  // namespace hip_detail

// The return type follows CUDA's overloads, so small integers are promoted as they are in HIP.
// It is deduced because with a `decltype`, nvcc takes this header for the caller.
//
// A width of 0 means that the caller gave none. With one, a shift by 32 or more returns the lane's own
// value on every card, as a shift by 0 does. Without, such a shift was written for 64 lanes.
#define HIP_DETAIL_SHUFFLE(name, Lane, is_near, is_shift)                                 \
  template <class T>                                                                      \
  __device__ __forceinline__ auto __hip_##name(T value, Lane lane, int width = 0,         \
                                               hip_detail::Caller caller = {}) {          \
    if (is_shift && width != 0 && lane >= 32) lane = 0;                                   \
    const auto result = __##name##_sync(__activemask(), value, lane, width ? width : 32); \
    caller.require_32_lanes(is_near && width <= 32);                                      \
    return result;                                                                        \
  }
HIP_DETAIL_SHUFFLE(shfl, int, true, false)
HIP_DETAIL_SHUFFLE(shfl_up, unsigned, lane < 32, true)
HIP_DETAIL_SHUFFLE(shfl_down, unsigned, lane < 32, true)
HIP_DETAIL_SHUFFLE(shfl_xor, int, lane < 32, false)
#undef HIP_DETAIL_SHUFFLE

// hip-kernels' reductions take their distances from warpSize, and are tuned without the check.
namespace hip_kernels {
using ::__hip_shfl_down;
__device__ __forceinline__ unsigned __hip_shfl_down(unsigned word, unsigned distance) {
  return __shfl_down_sync(__activemask(), word, distance);
}
__device__ __forceinline__ unsigned long long __hip_shfl_down(unsigned long long word,
                                                              unsigned distance) {
  return __shfl_down_sync(__activemask(), word, distance);
}
}  // namespace hip_kernels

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
