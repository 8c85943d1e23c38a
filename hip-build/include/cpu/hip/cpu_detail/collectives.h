// Barriers, fences, votes and shuffles.
#pragma once
#include <hip/cpu_detail/thread.h>
#include <string.h>

#include <type_traits>

inline unsigned __lane_id() { return hip_cpu::thread_rank() & (warpSize - 1); }

namespace hip_cpu {

// The rewriting adds this to a barrier in a kernel's own body. A thread that gets to the end of
// that body without it has gone round it. Elsewhere, it may have left a function by `return`.
struct InKernel {};

HIP_CPU_INLINE const Block& barrier(bool vote, Site site) {
  return pause(Reason::barrier, site, 0, vote);
}

HIP_CPU_INLINE const Block& exchange(uint64_t value, uint64_t lanes, Site site) {
  return pause(Reason::wave, site, lanes, value);
}

// Waits for the lanes that run together with this one. Host code may get here too.
HIP_CPU_INLINE void step(HIP_CPU_SITE) {
  if (!on_host()) exchange(0, 0, site);
}

// An atomic may have found a lock taken, which another lane can only release if it gets a turn.
HIP_CPU_INLINE void retry() {
  if (!on_host() && ++block->retries % 64 == 0) exchange(0, 0, {"", 0});
}

// A lane that takes no part reads as zero, as on AMD's cards.
template <class T>
HIP_CPU_INLINE T shuffle(T value, unsigned from, uint64_t lanes, Site site) {
  static_assert(sizeof(T) <= 8 && std::is_trivially_copyable_v<T>, "shuffles move up to 8 bytes");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  from &= warpSize - 1;
  const Block& outcome = exchange(bits, lanes, site);
  bits = outcome.active >> from & 1 ? outcome.values[from] : 0;
  __builtin_memcpy((void*)&value, &bits, sizeof(T));
  return value;
}

// The lane that each kind of shuffle reads, in groups of `width` lanes.
inline unsigned source(unsigned self, unsigned lane, unsigned width) {
  return (self & ~(width - 1)) | (lane & (width - 1));
}
inline unsigned source_up(unsigned self, unsigned delta, unsigned width) {
  return (self & (width - 1)) < delta ? self : self - delta;
}
inline unsigned source_down(unsigned self, unsigned delta, unsigned width) {
  return delta < width - (self & (width - 1)) ? self + delta : self;
}
inline unsigned source_xor(unsigned self, unsigned bits, unsigned width) {
  return (self ^ bits) > (self | (width - 1)) ? self : self ^ bits;
}

}  // namespace hip_cpu

HIP_CPU_INLINE void __syncthreads(HIP_CPU_SITE) { hip_cpu::barrier(false, site); }
HIP_CPU_INLINE void __syncthreads(hip_cpu::InKernel, HIP_CPU_SITE) {
  hip_cpu::pause(hip_cpu::Reason::barrier, site, ~0ull, 0);
}
HIP_CPU_INLINE int __syncthreads_count(int vote, HIP_CPU_SITE) {
  return hip_cpu::barrier(vote, site).agreed;
}
HIP_CPU_INLINE int __syncthreads_or(int vote, HIP_CPU_SITE) {
  return __syncthreads_count(vote, site) != 0;
}
HIP_CPU_INLINE int __syncthreads_and(int vote, HIP_CPU_SITE) {
  return !__syncthreads_or(!vote, site);
}
HIP_CPU_INLINE void __syncwarp(unsigned long long lanes = 0, HIP_CPU_SITE) {
  hip_cpu::exchange(0, lanes, site);
}

// HIP 5 has no __syncwarp, so code for it orders a wave's shared memory with this.
HIP_CPU_INLINE void __threadfence_block(HIP_CPU_SITE) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  hip_cpu::step(site);
}
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }

HIP_CPU_INLINE unsigned long long __ballot_sync(unsigned long long lanes, int vote, HIP_CPU_SITE) {
  return hip_cpu::exchange(vote != 0, lanes, site).votes;
}
HIP_CPU_INLINE int __any_sync(unsigned long long lanes, int vote, HIP_CPU_SITE) {
  return __ballot_sync(lanes, vote, site) != 0;
}
HIP_CPU_INLINE int __all_sync(unsigned long long lanes, int vote, HIP_CPU_SITE) {
  return !__any_sync(lanes, !vote, site);
}
HIP_CPU_INLINE unsigned long long __ballot(int vote, HIP_CPU_SITE) {
  return __ballot_sync(0, vote, site);
}
HIP_CPU_INLINE unsigned long long __ballot64(int vote, HIP_CPU_SITE) {
  return __ballot(vote, site);
}
HIP_CPU_INLINE unsigned long long __activemask(HIP_CPU_SITE) { return __ballot(1, site); }
HIP_CPU_INLINE int __any(int vote, HIP_CPU_SITE) { return __any_sync(0, vote, site); }
HIP_CPU_INLINE int __all(int vote, HIP_CPU_SITE) { return __all_sync(0, vote, site); }

#define HIP_CPU_SHUFFLE(kind)                                                                    \
  template <class T>                                                                             \
  HIP_CPU_INLINE T __shfl##kind##_sync(unsigned long long lanes, T value, unsigned operand,      \
                                       int width = warpSize, HIP_CPU_SITE) {                     \
    return hip_cpu::shuffle(value, hip_cpu::source##kind(__lane_id(), operand, width), lanes,    \
                            site);                                                               \
  }                                                                                              \
  template <class T>                                                                             \
  HIP_CPU_INLINE T __shfl##kind(T value, unsigned operand, int width = warpSize, HIP_CPU_SITE) { \
    return __shfl##kind##_sync(0, value, operand, width, site);                                  \
  }
HIP_CPU_SHUFFLE()
HIP_CPU_SHUFFLE(_up)
HIP_CPU_SHUFFLE(_down)
HIP_CPU_SHUFFLE(_xor)
#undef HIP_CPU_SHUFFLE
