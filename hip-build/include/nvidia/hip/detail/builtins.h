// Clang's built-in functions that HIP source uses in device code, where nvcc lacks them.
#pragma once

#ifdef __CUDA_ARCH__
namespace hip_detail {

__host__ __device__ __forceinline__ void fence_unless_relaxed(int order) {
  if (order != 0) __threadfence();
}

template <class T>
__host__ __device__ __forceinline__ T atomic_load(const volatile T* from, int order) {
  const T value = *from;
  fence_unless_relaxed(order);
  return value;
}

template <class T, class Value>
__host__ __device__ __forceinline__ void atomic_store(volatile T* to, Value value, int order) {
  fence_unless_relaxed(order);
  *to = value;
}

}  // namespace hip_detail

#define __atomic_load_n(...) hip_detail::atomic_load(__VA_ARGS__)
#define __atomic_store_n(...) hip_detail::atomic_store(__VA_ARGS__)
#endif

#include <hip/detail/nontemporal.h>
