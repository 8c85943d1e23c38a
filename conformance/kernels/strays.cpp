// Wrong kernels, for the checks of `cpu`.
#include <hip/hip_runtime.h>

__global__ void poke(int* x, int index) { x[index] = 1; }

__global__ void poke_input(const int* x) { *const_cast<int*>(x) = 1; }
