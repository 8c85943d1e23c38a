// Atomic functions. Each returns the old value.
#pragma once
#include <type_traits>

namespace hip_cpu {

// Keeps an operand out of deduction, so that it converts to the target's type.
template <class T>
using Operand = std::enable_if_t<std::is_arithmetic_v<T> && sizeof(T) >= 4, T>;

template <class T, class Change>
T atomic_update(T* target, Change change) {
  T old, changed;
  __atomic_load(target, &old, __ATOMIC_RELAXED);
  do changed = change(old);
  while (
      !__atomic_compare_exchange(target, &old, &changed, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  return old;
}

// Signed integers wrap, as on a device.
template <class T>
T wrapping_add(T a, T b) {
  if constexpr (std::is_integral_v<T>)
    return T(std::make_unsigned_t<T>(a) + b);
  else
    return a + b;
}
template <class T>
T wrapping_sub(T a, T b) {
  if constexpr (std::is_integral_v<T>)
    return T(std::make_unsigned_t<T>(a) - b);
  else
    return a - b;
}

}  // namespace hip_cpu

#define HIP_CPU_ATOMIC(name, result)                                                            \
  template <class T>                                                                            \
  T name(T* target, hip_cpu::Operand<T> value) {                                                \
    return hip_cpu::atomic_update(target, [=]([[maybe_unused]] T old) -> T { return result; }); \
  }                                                                                             \
  template <class T>                                                                            \
  T name##_system(T* target, hip_cpu::Operand<T> value) {                                       \
    return name(target, value);                                                                 \
  }
HIP_CPU_ATOMIC(atomicAdd, hip_cpu::wrapping_add(old, value))
HIP_CPU_ATOMIC(atomicSub, hip_cpu::wrapping_sub(old, value))
HIP_CPU_ATOMIC(atomicExch, value)
HIP_CPU_ATOMIC(atomicMin, value < old ? value : old)
HIP_CPU_ATOMIC(atomicMax, value > old ? value : old)
HIP_CPU_ATOMIC(atomicAnd, old& value)
HIP_CPU_ATOMIC(atomicOr, old | value)
HIP_CPU_ATOMIC(atomicXor, old ^ value)
HIP_CPU_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
HIP_CPU_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
HIP_CPU_ATOMIC(unsafeAtomicAdd, old + value)
HIP_CPU_ATOMIC(safeAtomicAdd, old + value)
#undef HIP_CPU_ATOMIC

template <class T>
T atomicCAS(T* target, hip_cpu::Operand<T> expected, hip_cpu::Operand<T> value) {
  __atomic_compare_exchange(target, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

template <class T>
T atomicCAS_system(T* target, hip_cpu::Operand<T> expected, hip_cpu::Operand<T> value) {
  return atomicCAS(target, expected, value);
}

inline void atomicAddNoRet(float* target, float value) { atomicAdd(target, value); }
