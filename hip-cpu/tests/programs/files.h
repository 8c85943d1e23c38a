#pragma once
#include "check.h"

__global__ void second(int* out);
__host__ __device__ int for_the_host();
__host__ __device__ inline int everywhere() { return 100; }
