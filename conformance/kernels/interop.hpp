#pragma once

#include <hip/hip_runtime.h>

__global__ void add_slowly(int* values, int amount, size_t n);
__global__ void sum_library_names(int* sum);

// On `cpu`, two files that export a variable of one name do not link.
#ifdef __HIP_PLATFORM_CPU__
#define OWN static
#else
#define OWN
#endif
