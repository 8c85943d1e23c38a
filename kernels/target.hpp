// All that differs between targets: one table of constants and a few primitives.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>

#if defined(__HIP_PLATFORM_CPU__)
#include <sched.h>
#endif

namespace hip_kernels {

// What only a rebuild can change. src/tuning/table.rs has the rest.
struct Tuning {
  // The most batches that a thread of a long row loads before it uses any.
  unsigned row_batches;
  // The most bytes that a thread loads at once when it gathers other blocks' totals.
  unsigned gather_bytes;
  // Blocks that must fit on a compute unit, which sets a kernel's budget of registers. Left to
  // aim for more blocks, a compiler saves registers by issuing loads one at a time.
  // These are for sums; reductions that keep more in registers ask for fewer.
  unsigned long_row_blocks, long_column_blocks, short_blocks;
  // Whether one instruction can load a pack from any element's address.
  bool unaligned_loads;
};

#if defined(__HIP_PLATFORM_NVIDIA__)
constexpr Tuning kTuning{3, 128, 3, 4, 6, false};
#else
// gfx906 is half occupied at five blocks, which leaves a thread 48 registers.
constexpr Tuning kTuning{1, 32, 5, 5, 5, true};
#endif

// For a load that may be dropped, in whole or in part. The checks of `cpu` let it reach between a
// matrix's rows, or into columns that another block writes in place.
#if defined(__HIP_PLATFORM_CPU__)
using hip_cpu::copy_loosely;
using hip_cpu::load_loosely;
#else
template <class T>
__device__ inline T load_loosely(const T* from) {
  return *from;
}
template <class T>
__device__ inline void copy_loosely(T& to, const void* from) {
  __builtin_memcpy(static_cast<void*>(&to), from, sizeof to);
}
#endif

// `Bits` is sixteen bytes, the widest access that one instruction makes.
// `load_once` marks the data as the first to leave the cache.
// `load_ahead` does too, and lets the cache fetch the bytes around it.
// `take_ticket` counts up, and `fence` goes on both sides of it, with barriers between. A block
// then sees what those with earlier tickets wrote. NVIDIA's ticket does that without the fences.
// `converge` brings a wave together again before a shuffle.
#if defined(__HIP_PLATFORM_NVIDIA__)
using Bits = uint4;
__device__ inline Bits load_once(const Bits* from) { return __ldcs(from); }
__device__ inline Bits load_ahead(const Bits* from) {
#if __CUDA_ARCH__ >= 800
  Bits bits;
  asm volatile("ld.global.cs.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
               : "l"(from));
  return bits;
#else
  return load_once(from);
#endif
}
__device__ inline Bits load(const Bits* from) { return __ldca(from); }
__device__ inline void store(Bits* to, Bits bits) { __stwb(to, bits); }
__device__ inline unsigned take_ticket(unsigned* counter) {
  unsigned ticket;
  asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(ticket) : "l"(counter) : "memory");
  return ticket;
}
__device__ inline void fence() {}
__device__ inline void converge() { __syncwarp(); }
#else
typedef uint32_t Bits __attribute__((vector_size(16)));
#if defined(__HIP_PLATFORM_CPU__)
__device__ inline Bits load(const Bits* from) { return load_loosely(from); }
__device__ inline Bits load_once(const Bits* from) { return load(from); }
#else
__device__ inline Bits load(const Bits* from) { return *from; }
__device__ inline Bits load_once(const Bits* from) { return __builtin_nontemporal_load(from); }
#endif
__device__ inline Bits load_ahead(const Bits* from) { return load_once(from); }
__device__ inline void store(Bits* to, Bits bits) { *to = bits; }
__device__ inline unsigned take_ticket(unsigned* counter) { return atomicAdd(counter, 1u); }
__device__ inline void fence() { __threadfence(); }
__device__ inline void converge() {}
#endif

// The relaxed accesses are atomic among the device's blocks, and order nothing else.
// `pause` goes between two polls of a word that another block will write.
// `prefetch` may bring a cache line closer. It cannot fault.
#if defined(__HIP_PLATFORM_NVIDIA__)
__device__ inline uint64_t load_relaxed(const uint64_t* from) {
  uint64_t word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
  return word;
}
__device__ inline void store_relaxed(uint64_t* to, uint64_t word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(word) : "memory");
}
__device__ inline void pause() {}
__device__ inline void prefetch(const void* line) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(line));
}
#else
__device__ inline uint64_t load_relaxed(const uint64_t* from) {
  return __atomic_load_n(from, __ATOMIC_RELAXED);
}
__device__ inline void store_relaxed(uint64_t* to, uint64_t word) {
  __atomic_store_n(to, word, __ATOMIC_RELAXED);
}
#if defined(__HIP_PLATFORM_CPU__)
__device__ inline void pause() { sched_yield(); }
#else
__device__ inline void pause() { __builtin_amdgcn_s_sleep(1); }
#endif
__device__ inline void prefetch(const void*) {}
#endif

// Copies of 4, 8 or 16 bytes from global to shared memory that need no register on the way.
// `finish_copies` waits for those that this thread has started.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
constexpr bool kCopiesDirectly = true;
template <class Word>
__device__ inline void start_copy(Word* to, const Word* from) {
  const unsigned address = __cvta_generic_to_shared(to);
  asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2;"
               :
               : "r"(address), "l"(from), "n"(sizeof(Word)));
}
__device__ inline void finish_copies() { asm volatile("cp.async.wait_all;" : : : "memory"); }
#else
constexpr bool kCopiesDirectly = false;
template <class Word>
__device__ inline void start_copy(Word* to, const Word* from) {
  *to = *from;
}
__device__ inline void finish_copies() {}
#endif

// Whether this holds in each running lane of the wave, to choose a path that all can take. A CPU
// gains nothing by that, so there a thread answers for itself.
#if defined(__HIP_PLATFORM_NVIDIA__)
__device__ inline bool in_all_lanes(bool holds) { return __all_sync(__activemask(), holds); }
#elif defined(__HIP_PLATFORM_AMD__)
__device__ inline bool in_all_lanes(bool holds) { return __all(holds); }
#else
__device__ inline bool in_all_lanes(bool holds) { return holds; }
#endif

// Reads shared memory in one access. NVIDIA's compiler otherwise splits it, to share the parts with
// another branch that reads them one by one.
#if defined(__HIP_PLATFORM_NVIDIA__)
__device__ inline Bits read_whole(const Bits* from) {
  Bits bits;
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
               : "r"(unsigned(__cvta_generic_to_shared(from)))
               : "memory");
  return bits;
}
#endif
template <class T>
__device__ inline T read_whole(const T* from) {
  return *from;
}

// Two hints for AMD's compiler, which return their argument.
// `opaque` hides where a value came from. Without it a loop keeps an address for each of its
// loads in registers, and waits for each load in turn to take its 16-bit elements apart.
// `uniform` moves a value that is the same in the whole block to a scalar register.
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP_DEVICE_COMPILE__)
template <class T>
__device__ inline T opaque(T value) {
  asm volatile("" : "+v"(value));
  return value;
}
__device__ inline unsigned uniform(unsigned value) { return __builtin_amdgcn_readfirstlane(value); }
#else
template <class T>
__device__ inline T opaque(T value) {
  return value;
}
__device__ inline unsigned uniform(unsigned value) { return value; }
#endif

}  // namespace hip_kernels
