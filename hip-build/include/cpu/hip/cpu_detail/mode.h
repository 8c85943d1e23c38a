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

// Other files, or the loader of a module, may ask for a __device__ variable by name.
#if defined(HIP_CPU_RELOCATABLE) || defined(__HIPCC_RTC__)
using __hip_cpu_exports_variables = void;
#endif

#if HIP_CPU_CHECKS
using __hip_cpu_wants_checks = void;
#endif

// hip-build adds to these what it has learnt, for the KernelRecord.
constexpr bool __hip_cpu_allocates = 0;
constexpr unsigned __hip_cpu_assumed_width = 0;

namespace hip_cpu {
#if HIP_CPU_CHECKS && defined(HIP_CPU_HAS_HOOKS)
constexpr bool checked = true;
#else
constexpr bool checked = false;
#endif
}  // namespace hip_cpu
