// The atomic functions that HIP has and CUDA lacks.
// They are templates, so an overload that CUDA or the program defines takes precedence.
#pragma once

namespace hip_detail {

// `word` is the integer of T's size that CUDA's atomics take.
template <class T>
struct atomic {};
template <class T, class Word>
struct atomic_as {
  using type = T;
  using word = Word;
};
template <>
struct atomic<float> : atomic_as<float, unsigned> {};
template <>
struct atomic<double> : atomic_as<double, unsigned long long> {};
template <>
struct atomic<unsigned long> : atomic_as<unsigned long, unsigned long long> {
  using as_long = unsigned long;
};
template <>
struct atomic<unsigned long long> : atomic_as<unsigned long long, unsigned long long> {};

template <class T>
using if_atomic = typename atomic<T>::type;
template <class T>
using word = typename atomic<T>::word;

template <class To, class From>
__device__ __forceinline__ To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Stores `value` if replaces(old) holds, and returns the old value.
template <class T, class Replaces>
__device__ inline T replace_if(T* address, T value, Replaces replaces) {
  unsigned lanes = __activemask();
  word<T> seen = *(volatile word<T>*)address;
  while (replaces(bit_cast<T>(seen))) {
    word<T> expected = seen;
    seen = atomicCAS((word<T>*)address, expected, bit_cast<word<T>>(value));
    if (seen == expected) break;
  }
  __syncwarp(lanes);  // Such a loop leaves the wave split; see wave.h.
  return bit_cast<T>(seen);
}

}  // namespace hip_detail

#define HIP_DETAIL_ATOMIC(name) \
  template <class T>            \
  __device__ inline T name(T* address, hip_detail::if_atomic<T> value)

#define HIP_DETAIL_ON_LONG(name)                                                        \
  template <class T>                                                                    \
  __device__ inline T name(T* address, typename hip_detail::atomic<T>::as_long value) { \
    return name((unsigned long long*)address, (unsigned long long)value);               \
  }
HIP_DETAIL_ON_LONG(atomicAdd)
HIP_DETAIL_ON_LONG(atomicAnd)
HIP_DETAIL_ON_LONG(atomicOr)
HIP_DETAIL_ON_LONG(atomicXor)
#undef HIP_DETAIL_ON_LONG

HIP_DETAIL_ATOMIC(atomicExch) {
  using hip_detail::bit_cast;
  using Word = hip_detail::word<T>;
  return bit_cast<T>(atomicExch((Word*)address, bit_cast<Word>(value)));
}
HIP_DETAIL_ATOMIC(atomicSub) { return atomicAdd(address, -value); }
HIP_DETAIL_ATOMIC(safeAtomicAdd) { return atomicAdd(address, value); }
HIP_DETAIL_ATOMIC(unsafeAtomicAdd) { return atomicAdd(address, value); }
HIP_DETAIL_ATOMIC(atomicMin) {
  return hip_detail::replace_if(address, value, [value](T old) { return value < old; });
}
HIP_DETAIL_ATOMIC(atomicMax) {
  return hip_detail::replace_if(address, value, [value](T old) { return value > old; });
}
#undef HIP_DETAIL_ATOMIC

template <class T>
__device__ inline T atomicCAS(T* address, hip_detail::if_atomic<T> expected,
                              hip_detail::if_atomic<T> value) {
  using hip_detail::bit_cast;
  using Word = hip_detail::word<T>;
  return bit_cast<T>(atomicCAS((Word*)address, bit_cast<Word>(expected), bit_cast<Word>(value)));
}
