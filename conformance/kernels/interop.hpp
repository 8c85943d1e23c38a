#pragma once

#include <hip/hip_runtime.h>

__global__ void add_slowly(int* values, int amount, size_t n);
__global__ void sum_library_names(int* sum);
