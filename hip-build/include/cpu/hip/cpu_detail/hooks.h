// The functions that hip-build puts in place of the thread sanitizer's. Each gets its `Access` as a
// sixth argument.
#pragma once
#include <hip/cpu_detail/checks.h>

namespace hip_cpu {

// In the order of ATOMICS in hip-build's src/cpu/assembly.rs.
enum class Atomic : uint32_t {
  load, store, exchange, add, sub, and_, or_, xor_, nand, weak, strong, value,
};

template <class T>
HIP_CPU_CHECK uint64_t perform(Atomic operation, T* target, uint64_t first, uint64_t second) {
  constexpr int order = __ATOMIC_SEQ_CST;
  T value = T(first);
  switch (operation) {
    case Atomic::load: return __atomic_load_n(target, order);
    case Atomic::store:
    case Atomic::exchange: return __atomic_exchange_n(target, value, order);
    case Atomic::add: return __atomic_fetch_add(target, value, order);
    case Atomic::sub: return __atomic_fetch_sub(target, value, order);
    case Atomic::and_: return __atomic_fetch_and(target, value, order);
    case Atomic::or_: return __atomic_fetch_or(target, value, order);
    case Atomic::xor_: return __atomic_fetch_xor(target, value, order);
    case Atomic::nand: return __atomic_fetch_nand(target, value, order);
    case Atomic::value:
      return __atomic_compare_exchange_n(target, &value, T(second), false, order, order), value;
    default: return __atomic_compare_exchange_n(target, (T*)first, T(second), false, order, order);
  }
}

#define HIP_CPU_HOOK extern "C" HIP_CPU_UNCHECKED __attribute__((visibility("hidden"))) inline

HIP_CPU_HOOK void hipCpuRead(void* from, size_t size, long, long, long, const Access* access) {
  check_plain<Use::read>(from, size, access);
}
HIP_CPU_HOOK void hipCpuWrite(void* to, size_t size, long, long, long, const Access* access) {
  check_plain<Use::write>(to, size, access);
}
#define HIP_CPU_SIZED(size)                                                                      \
  HIP_CPU_HOOK void hipCpuRead##size(void* from, long, long, long, long, const Access* access) { \
    check_sized<Use::read, size>(from, access);                                                  \
  }                                                                                              \
  HIP_CPU_HOOK void hipCpuWrite##size(void* to, long, long, long, long, const Access* access) {  \
    check_sized<Use::write, size>(to, access);                                                   \
  }
HIP_CPU_SIZED(1)
HIP_CPU_SIZED(2)
HIP_CPU_SIZED(4)
HIP_CPU_SIZED(8)
HIP_CPU_SIZED(16)
#undef HIP_CPU_SIZED
HIP_CPU_HOOK void hipCpuLooseRead(void* from, size_t size, long, long, long, const Access* access) {
  Block* self = block_for(from);
  if (self && self->checks) locate(*self->checks, access, from, size, Need::span);
}
HIP_CPU_HOOK void hipCpuVolatileRead(void* from, long, long, long, long, const Access* access) {
  check_volatile<false>(from, access);
}
HIP_CPU_HOOK void hipCpuVolatileWrite(void* to, long, long, long, long, const Access* access) {
  check_volatile<true>(to, access);
}

HIP_CPU_HOOK void* hipCpuMove(void* to, void* from, size_t size, long, long, const Access* access) {
  hipCpuRead(from, size, 0, 0, 0, access);
  hipCpuWrite(to, size, 0, 0, 0, access);
  return memmove(to, from, size);
}
HIP_CPU_HOOK void* hipCpuSet(void* to, int byte, size_t size, long, long, const Access* access) {
  hipCpuWrite(to, size, 0, 0, 0, access);
  return memset(to, byte, size);
}

HIP_CPU_HOOK uint64_t hipCpuAtomic(void* target, uint64_t first, uint64_t second, uint64_t third,
                                   long, const Access* access) {
  const Atomic operation = Atomic(access->operation);
  Block* self = block_for(target);
  if (self) poll(*self);
  if (self && self->checks) {
    const bool loads = operation == Atomic::load;
    const int order = int(operation >= Atomic::weak ? third : second) & 7;
    // An exchange often serves as a store, which may be a word's first.
    const bool stores = operation == Atomic::store || operation == Atomic::exchange;
    if (operation == Atomic::exchange) acquire(*self);
    check_atomic(*self, target, access->size, access, !stores, !loads, order);
  }
  switch (access->size) {
    case 1: return perform(operation, (uint8_t*)target, first, second);
    case 2: return perform(operation, (uint16_t*)target, first, second);
    case 4: return perform(operation, (uint32_t*)target, first, second);
    default: return perform(operation, (uint64_t*)target, first, second);
  }
}

// What the compiler says of a conversion from a floating-point type to an integer.
struct Conversion {
  const char* file;
  uint32_t line, column;
  const struct Real {
    uint16_t kind, bits;
  } *from;
  const struct Integer {
    uint16_t kind, is_signed : 1, log2_of_bits : 15;
  } *to;
};

// For a type below 32 bits, both a CPU and a card convert to an int and keep its low bits. They
// differ where the card clamps: from 2^31 on, and below 0 for an unsigned short.
HIP_CPU_CHECK bool matches_a_card(const Conversion& conversion, uint64_t bits) {
  const unsigned from = conversion.from->bits, to = 1 << conversion.to->log2_of_bits;
  if (to >= 32 || (from != 32 && from != 64)) return false;
  const union {
    uint64_t bits;
    float narrow;
    double wide;
  } number = {bits};
  const double value = from == 32 ? number.narrow : number.wide;
  return !(value >= 0x1p31 || (value < 0 && to == 16 && !conversion.to->is_signed));
}

// Its value, given as bits, does not fit.
HIP_CPU_HOOK void hipCpuOverflow(const Conversion* conversion, uint64_t bits, long, long, long,
                                 const Access* access) {
  if (!block || matches_a_card(*conversion, bits)) return;
  pause(Reason::conversion, {(const char*)access + access->file, access->line}, 0, 0);
}

HIP_CPU_HOOK void hipCpuBlockFence() {
  if (block && block->checks) release(*block, false);
}
HIP_CPU_HOOK void hipCpuFence() {
  if (block && block->checks) release(*block, true);
  asm volatile("mfence" ::: "memory");
}
#undef HIP_CPU_HOOK

// An instrumented source ends by taking this address, so that the compiler emits the hooks.
inline void list_hooks() {
  asm("" ::"r"(hipCpuRead), "r"(hipCpuWrite), "r"(hipCpuVolatileRead), "r"(hipCpuVolatileWrite));
  asm("" ::"r"(hipCpuMove), "r"(hipCpuSet), "r"(hipCpuAtomic), "r"(hipCpuLooseRead));
  asm("" ::"r"(hipCpuBlockFence), "r"(hipCpuFence), "r"(hipCpuRead16), "r"(hipCpuWrite16));
  asm("" ::"r"(hipCpuOverflow));
  asm("" ::"r"(hipCpuRead1), "r"(hipCpuRead2), "r"(hipCpuRead4), "r"(hipCpuRead8));
  asm("" ::"r"(hipCpuWrite1), "r"(hipCpuWrite2), "r"(hipCpuWrite4), "r"(hipCpuWrite8));
}

}  // namespace hip_cpu
