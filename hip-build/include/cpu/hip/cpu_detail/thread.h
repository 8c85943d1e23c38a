// The running thread: its coordinates, and how it waits for others.
#pragma once
#include <hip/cpu_detail/abi.h>
#include <hip/cpu_detail/vectors.h>

#define HIP_CPU_PER_THREAD __attribute__((visibility("hidden"))) inline thread_local
#define HIP_CPU_INLINE __attribute__((always_inline)) inline

namespace hip_cpu {

namespace types {
struct Coordinates : dim3 {
  constexpr Coordinates(dim3 value = dim3(0, 0, 0)) : dim3(value) {}
  operator uint3() const { return {x, y, z}; }
};
}  // namespace types

// Null in host code.
HIP_CPU_PER_THREAD Block* block = nullptr;

// The innermost Frame.
HIP_CPU_PER_THREAD const Progress* progress = nullptr;

}  // namespace hip_cpu

HIP_CPU_PER_THREAD hip_cpu::types::Coordinates threadIdx, blockIdx, blockDim, gridDim;
HIP_CPU_PER_THREAD int warpSize = hip_cpu::max_wave_width;

namespace hip_cpu {

HIP_CPU_INLINE bool on_host() { return __builtin_expect(block == nullptr, 0); }

// Chooses between the two bodies of a function that tests __HIP_DEVICE_COMPILE__.
#if defined(__clang__) ? __clang_major__ >= 9 : __GNUC__ >= 9
constexpr bool is_host_side() { return __builtin_is_constant_evaluated() || on_host(); }
#else
inline bool is_host_side() { return on_host(); }
#endif

HIP_CPU_INLINE unsigned thread_rank() { return block->thread; }

// Follows each change of the running thread, or of the block's tick.
HIP_CPU_INLINE void set_now(const Block& self) {
  Checks& checks = *self.checks;
  checks.now = checks.origin | checks.tick << time_shift | uint64_t(self.thread) << thread_shift;
}

// As a default argument, the caller's place in the source.
struct Site {
  const char* file;
  uint32_t line;
  static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, uint32_t(line)};
  }
};
#define HIP_CPU_SITE ::hip_cpu::Site site = ::hip_cpu::Site::here()

// Lets the block's other threads run, and returns the block with the operation's outcome.
HIP_CPU_INLINE const Block& pause(Reason reason, Site site, uint64_t lanes, uint64_t value) {
  Block* self = block;
  const Progress* own = progress;
  self->reason = reason;
  self->pauses[self->thread & (self->wave_width - 1)] = {own, site.file, site.line, lanes, value};
  self->suspend(self);
  block = self;
  progress = own;
  threadIdx = self->thread_indices[self->thread];
  if (self->checks) set_now(*self);
  return *self;
}

}  // namespace hip_cpu
