// Two ways to spread an addition over a grid.
#include <hip/hip_runtime.h>

// One block of one thread for each element.
__global__ void add_by_block(const int* a, const int* b, int* sum) {
    sum[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x];
}

// Any grid covers any length: each thread moves on by the size of the whole grid.
__global__ void add_grid_stride(const int* a, const int* b, int* sum, size_t n) {
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
        sum[i] = a[i] + b[i];
    }
}
