// Clang's hints that data is used only once. Here they are plain accesses.
#pragma once

#ifndef __clang__
#define __builtin_nontemporal_load(...) (*(__VA_ARGS__))
#define __builtin_nontemporal_store(...) hip_detail::store_once(__VA_ARGS__)

namespace hip_detail {
template <class Value, class T>
__host__ __device__ inline void store_once(Value value, T* to) {
  *to = value;
}
}  // namespace hip_detail
#endif
