// The namespace cooperative_groups, which HIP and CUDA spell alike.
#pragma once
// First, because CUDA's header would bring in a __half2 without HIP's constructor.
#include <hip/hip_fp16.h>

#include <cooperative_groups.h>
