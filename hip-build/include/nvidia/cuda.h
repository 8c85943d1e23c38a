// A source for both CUDA and HIP may take nvcc to mean CUDA, and include this in place of HIP's header.
#pragma once
#include_next <cuda.h>

#if defined(__CUDACC__) && defined(__HIPCC__)
#include <hip/hip_runtime.h>
#endif
