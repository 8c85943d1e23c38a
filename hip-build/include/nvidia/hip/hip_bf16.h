// __hip_bfloat16 and __hip_bfloat162, whose functions HIP and CUDA spell alike.
#pragma once
#include <cuda_bf16.h>
#include <hip/hip_runtime.h>

using __hip_bfloat16 = __nv_bfloat16;
using __hip_bfloat162 = __nv_bfloat162;
using __hip_bfloat16_raw = __nv_bfloat16_raw;
using __hip_bfloat162_raw = __nv_bfloat162_raw;
