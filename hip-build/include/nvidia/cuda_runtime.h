// nvcc includes this ahead of every source. It is CUDA's header, with HIP's min and max.
#pragma once

#ifdef __CUDACC__
#include <builtin_types.h>
#include <hip/detail/choose.h>

#include <cstddef>  // The first of GCC's C++ headers would undefine the macros below.

// CUDA's overloads get other names, and the standard library's, which come in with them, must not.
// __MATH_FUNCTIONS_DECL__ tells them apart: it is defined, as `static ...`, only round CUDA's.
#define HIP_DETAIL_RENAME(name, specifiers) HIP_DETAIL_RENAME_IF(name, specifiers)
#define HIP_DETAIL_RENAME_IF(name, specifiers) \
  HIP_DETAIL_SECOND(HIP_DETAIL_##name##_##specifiers, name)
#define HIP_DETAIL_min_static , __cuda_min,
#define HIP_DETAIL_max_static , __cuda_max,
#define min HIP_DETAIL_RENAME(min, __MATH_FUNCTIONS_DECL__)
#define max HIP_DETAIL_RENAME(max, __MATH_FUNCTIONS_DECL__)
__host__ __device__ int __cuda_min(int, int);
__host__ __device__ int __cuda_max(int, int);
#include_next <cuda_runtime.h>
#undef min
#undef max

// The pair for `int` is built in and keeps its names, but its host code was among the others.
#ifndef __CUDA_ARCH__
inline __host__ __device__ int min(int a, int b) { return __cuda_min(a, b); }
inline __host__ __device__ int max(int a, int b) { return __cuda_max(a, b); }
#endif

#include <hip/detail/min_max.h>
#else
#include_next <cuda_runtime.h>
#endif
