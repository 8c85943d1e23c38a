// Atomic functions. Each returns the old value.
#pragma once
#include <hip/cpu_detail/collectives.h>

#include <type_traits>

// Inline, so that a report names the caller's line.
#ifdef __clang__
#define HIP_CPU_CALLER __attribute__((nodebug)) HIP_CPU_INLINE
#else
#define HIP_CPU_CALLER HIP_CPU_INLINE
#endif

namespace hip_cpu {

// Keeps an operand out of deduction, so that it converts to the target's type.
template <class T>
using Operand = std::enable_if_t<std::is_arithmetic_v<T> && sizeof(T) >= 4, T>;

// The checks go by `Order`. Relaxed: the result means nothing until a barrier. Acquire: threads may
// read it at any time. Sequentially consistent: it may also be a lock.
template <int Order, class T, class Change>
HIP_CPU_CALLER T atomic_update(T* target, Change change) {
  T old, changed;
  __atomic_load(target, &old, __ATOMIC_RELAXED);
  do changed = change(old);
  while (!__atomic_compare_exchange(target, &old, &changed, true, Order, __ATOMIC_RELAXED));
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

#define HIP_CPU_SYSTEM(name)                                             \
  template <class T>                                                     \
  HIP_CPU_CALLER T name##_system(T* target, hip_cpu::Operand<T> value) { \
    return name(target, value);                                          \
  }
#define HIP_CPU_ATOMIC(name, order, result)                                            \
  template <class T>                                                                   \
  HIP_CPU_CALLER T name(T* target, hip_cpu::Operand<T> value) {                        \
    return hip_cpu::atomic_update<order>(target, [=](T old) -> T { return result; }); \
  }                                                                                    \
  HIP_CPU_SYSTEM(name)
HIP_CPU_ATOMIC(atomicAdd, __ATOMIC_RELAXED, hip_cpu::wrapping_add(old, value))
HIP_CPU_ATOMIC(atomicSub, __ATOMIC_RELAXED, hip_cpu::wrapping_sub(old, value))
HIP_CPU_ATOMIC(atomicMin, __ATOMIC_ACQUIRE, value < old ? value : old)
HIP_CPU_ATOMIC(atomicMax, __ATOMIC_ACQUIRE, value > old ? value : old)
HIP_CPU_ATOMIC(atomicAnd, __ATOMIC_RELAXED, old& value)
HIP_CPU_ATOMIC(atomicOr, __ATOMIC_RELAXED, old | value)
HIP_CPU_ATOMIC(atomicXor, __ATOMIC_RELAXED, old ^ value)
HIP_CPU_ATOMIC(atomicInc, __ATOMIC_RELAXED, old >= value ? 0 : old + 1)
HIP_CPU_ATOMIC(atomicDec, __ATOMIC_RELAXED, old == 0 || old > value ? value : old - 1)
HIP_CPU_ATOMIC(unsafeAtomicAdd, __ATOMIC_RELAXED, old + value)
HIP_CPU_ATOMIC(safeAtomicAdd, __ATOMIC_RELAXED, old + value)

template <class T>
HIP_CPU_CALLER T atomicExch(T* target, hip_cpu::Operand<T> value) {
  T old;
  __atomic_exchange(target, &value, &old, __ATOMIC_SEQ_CST);
  if (old == value) hip_cpu::retry();
  return old;
}
HIP_CPU_SYSTEM(atomicExch)
#undef HIP_CPU_ATOMIC
#undef HIP_CPU_SYSTEM

template <class T>
HIP_CPU_CALLER T atomicCAS(T* target, hip_cpu::Operand<T> expected, hip_cpu::Operand<T> value) {
  constexpr int order = __ATOMIC_SEQ_CST;
  if (!__atomic_compare_exchange(target, &expected, &value, false, order, order)) hip_cpu::retry();
  return expected;
}

template <class T>
HIP_CPU_CALLER T atomicCAS_system(T* target, hip_cpu::Operand<T> expected,
                                  hip_cpu::Operand<T> value) {
  return atomicCAS(target, expected, value);
}

HIP_CPU_CALLER void atomicAddNoRet(float* target, float value) { atomicAdd(target, value); }
