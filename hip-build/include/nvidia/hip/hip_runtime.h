// HIP's kernel language on top of CUDA's, for nvcc, NVRTC and the host compiler.
#pragma once
#include <hip/hip_version.h>

#ifdef __CUDACC_RTC__
// NVRTC has no C library and no host code. These types are those of libcu++, which declares them too.
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef long long intptr_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long long uint64_t;
typedef unsigned long long uintptr_t;
#else
#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#ifdef __cplusplus
#include <hip/detail/vectors.h>
#include <hip/detail/vector_operators.h>
#endif

#ifdef __CUDACC__
#include <hip/detail/atomics.h>
#include <hip/detail/builtins.h>
#include <hip/detail/launch_macros.h>
#include <hip/detail/min_max.h>
#include <hip/detail/wave.h>

typedef unsigned char uchar;

// CUDA only declares it. With a value it can size an array.
inline const int warpSize = 32;

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// Two steps, so that the commas in HIP_KERNEL_NAME(kernel<A, B>) end up inside parentheses.
#define hipLaunchKernelGGL(kernel, ...) HIP_DETAIL_LAUNCH((kernel), __VA_ARGS__)
#define HIP_DETAIL_LAUNCH(kernel, grid, block, shared, stream, ...) \
  do {                                                              \
    kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);   \
  } while (0)
#endif
