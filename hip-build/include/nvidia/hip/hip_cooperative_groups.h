// The namespace cooperative_groups, which HIP and CUDA spell alike.
#pragma once
#include <cooperative_groups.h>
#include <hip/hip_runtime.h>
