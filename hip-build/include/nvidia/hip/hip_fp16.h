// __half and __half2, which HIP and CUDA spell alike.
#pragma once
#include <cuda_fp16.h>
#include <hip/hip_runtime.h>
