// The kernel language of the mock toolkit: a kernel is a plain function, called once a thread.
#pragma once
#include <hip/hip_runtime_api.h>

#define __global__
extern dim3 threadIdx, blockIdx, blockDim;
