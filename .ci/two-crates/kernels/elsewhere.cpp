#include <hip/hip_runtime.h>

__device__ int elsewhere() { return 2; }
