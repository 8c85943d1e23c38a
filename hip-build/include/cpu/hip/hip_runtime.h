// HIP's kernel language for an ordinary C++ compiler.
#pragma once
// First, because hip-build turns the C++ library's __builtin_memset and __builtin_memmove into calls
// of the functions that this declares.
#include <string.h>

#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __HIPCC__
// These stay in the preprocessed source, where hip-build rewrites them.
#define __global__ __global__
#define __host__ __host__
#define __device__ __device__
#define __constant__ __constant__
#define __managed__ __managed__
#define __shared__ __shared__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#else
#define __global__
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#ifdef __cplusplus
#include <hip/cpu_detail/vectors.h>
#include <hip/detail/vector_operators.h>
#endif

#ifdef __HIPCC__
#include <hip/cpu_detail/assert.h>
#include <hip/cpu_detail/atomics.h>
#include <hip/cpu_detail/collectives.h>
#include <hip/cpu_detail/intrinsics.h>
#include <hip/cpu_detail/kernel.h>
#include <hip/cpu_detail/math.h>
#include <hip/detail/launch_macros.h>
#include <hip/detail/nontemporal.h>

#ifdef HIP_CPU_HAS_HOOKS
#include <hip/cpu_detail/hooks.h>
#endif

#ifndef __HIPCC_RTC__
// HIP's own header brings these in.
#include <algorithm>
#include <array>
#endif

typedef unsigned char uchar;

#ifndef __clang__
#define __builtin_assume(condition) ((void)0)
#endif

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// Two steps, so that the commas in HIP_KERNEL_NAME(kernel<A, B>) end up inside parentheses.
#define hipLaunchKernelGGL(kernel, ...) HIP_CPU_LAUNCH((kernel), __VA_ARGS__)
#define HIP_CPU_LAUNCH(kernel, grid, block, shared, stream, ...)  \
  do {                                                            \
    kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); \
  } while (0)

#include <hip/cpu_detail/card_macros.h>
#endif
