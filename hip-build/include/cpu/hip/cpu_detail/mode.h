// What the compiler can do, and whether kernels are checked. hip-build looks for the aliases' names.
#pragma once

#ifndef HIP_CPU_CHECKS
#define HIP_CPU_CHECKS 1
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HIP_CPU_HAS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer)
#define HIP_CPU_HAS_SANITIZER
#endif
#endif

#if defined(__x86_64__) && !defined(HIP_CPU_HAS_SANITIZER) && \
    (defined(__clang__) ? __clang_major__ >= 14 : __GNUC__ >= 11)
#define HIP_CPU_HAS_HOOKS
using __hip_cpu_has_hooks = void;
#endif

#if defined(__clang__) ? __clang_major__ >= 11 : __GNUC__ >= 8
using __hip_cpu_probes_stack = void;
#endif

// Source that picks a wave's width by AMD's macros gets that of a DCU. hip-build also preprocesses it
// with HIP_CPU_NARROW, to learn whether it does.
#ifdef HIP_CPU_NARROW
#define __AMDGCN_WAVEFRONT_SIZE 32
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#define __GFX9__ 1
#endif
#define __AMDGCN_WAVEFRONT_SIZE__ __AMDGCN_WAVEFRONT_SIZE

#if HIP_CPU_CHECKS
using __hip_cpu_wants_checks = void;
#endif

namespace hip_cpu {
constexpr bool needs_wide_waves = __hip_cpu_needs_wide_waves;
#if HIP_CPU_CHECKS && defined(HIP_CPU_HAS_HOOKS)
constexpr bool checked = true;
#else
constexpr bool checked = false;
#endif
}  // namespace hip_cpu
