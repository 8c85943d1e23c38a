#include <hip/hip_runtime.h>

// One Jacobi step: each cell of `to` becomes the mean of its four neighbours in `from`, which is
// one cell larger on every side. Rows of both lie `pitch` elements apart.
__global__ void jacobi(const float* from, float* to, size_t rows, size_t cols, size_t pitch) {
    const size_t col = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (col >= cols) return;
    const size_t stride = size_t{gridDim.y} * blockDim.y;
    for (size_t row = size_t{blockIdx.y} * blockDim.y + threadIdx.y; row < rows; row += stride) {
        const float* cell = from + (row + 1) * pitch + col + 1;
        to[row * pitch + col] = 0.25f * ((*(cell - pitch) + cell[pitch]) + (cell[-1] + cell[1]));
    }
}
