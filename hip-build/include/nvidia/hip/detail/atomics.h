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
struct atomic<float> : atomic_as<float, unsigned> {
  using signed_word = int;
};
template <>
struct atomic<double> : atomic_as<double, unsigned long long> {
  using signed_word = long long;
};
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

// The greater or the lesser of two floats, by one integer atomic: a loop around atomicCAS would
// split the wave (see wave.h). Against a positive value, bits order as signed integers do; against
// a negative one, in reverse as unsigned integers. A NaN value changes nothing.
template <class T, class Signed = typename atomic<T>::signed_word>
__device__ inline T extreme(T* address, T value, bool greater) {
  auto* words = (word<T>*)address;
  word<T> bits = bit_cast<word<T>>(value);
  if (value != value) return bit_cast<T>(atomicOr(words, word<T>(0)));
  if (Signed(bits) < 0)
    return bit_cast<T>(greater ? atomicMin(words, bits) : atomicMax(words, bits));
  return bit_cast<T>(greater ? atomicMax((Signed*)words, Signed(bits))
                             : atomicMin((Signed*)words, Signed(bits)));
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
HIP_DETAIL_ON_LONG(atomicMin)
HIP_DETAIL_ON_LONG(atomicMax)
#undef HIP_DETAIL_ON_LONG

HIP_DETAIL_ATOMIC(atomicExch) {
  using hip_detail::bit_cast;
  using Word = hip_detail::word<T>;
  return bit_cast<T>(atomicExch((Word*)address, bit_cast<Word>(value)));
}
HIP_DETAIL_ATOMIC(atomicSub) { return atomicAdd(address, -value); }
HIP_DETAIL_ATOMIC(safeAtomicAdd) { return atomicAdd(address, value); }
#undef HIP_DETAIL_ATOMIC

// For every type that has atomicAdd, the 16-bit ones and their pairs included.
template <class T>
__device__ inline T unsafeAtomicAdd(T* address, typename hip_detail::atomic_as<T, void>::type value) {
  return atomicAdd(address, value);
}

template <class T, class = typename hip_detail::atomic<T>::signed_word>
__device__ inline T atomicMin(T* address, hip_detail::if_atomic<T> value) {
  return hip_detail::extreme(address, value, false);
}
template <class T, class = typename hip_detail::atomic<T>::signed_word>
__device__ inline T atomicMax(T* address, hip_detail::if_atomic<T> value) {
  return hip_detail::extreme(address, value, true);
}

template <class T>
__device__ inline T atomicCAS(T* address, hip_detail::if_atomic<T> expected,
                              hip_detail::if_atomic<T> value) {
  using hip_detail::bit_cast;
  using Word = hip_detail::word<T>;
  return bit_cast<T>(atomicCAS((Word*)address, bit_cast<Word>(expected), bit_cast<Word>(value)));
}

__device__ inline void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }
