// __hip_bfloat16 and __hip_bfloat162, whose functions HIP and CUDA spell alike.
#pragma once
#include <hip/hip_fp16.h>

// As in hip_fp16.h.
#undef float2
#include <cuda_bf16.h>
#define float2 hip_float2

#ifdef __CUDACC__
__host__ __device__ inline float2 __hip_bfloat1622float2(__nv_bfloat162 pair) {
  return __bfloat1622float2(pair);
}
#define __bfloat1622float2 __hip_bfloat1622float2
#endif

using __hip_bfloat16 = __nv_bfloat16;
using __hip_bfloat162 = __nv_bfloat162;
using __hip_bfloat16_raw = __nv_bfloat16_raw;
using __hip_bfloat162_raw = __nv_bfloat162_raw;
