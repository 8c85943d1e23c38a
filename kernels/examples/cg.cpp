#include <hip/hip_runtime.h>

// Each thread takes BAND rows of one column. A sum leaves one term for each thread in `terms`.
constexpr size_t BAND = 8;

// Calls visit(cell, column) for this thread's cells, and stores the sum of what it returns.
template <class Visit>
__device__ void sum_band(double* terms, size_t rows, size_t n, Visit visit) {
    const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t first = thread / n * BAND, column = thread % n;
    if (first >= rows) return;
    double sum = 0;
    for (size_t row = first; row < first + BAND && row < rows; ++row) sum += visit(row * n + column, column);
    terms[thread] = sum;
}

__global__ void laplacian(const double* __restrict__ p, double* __restrict__ q, double* terms, size_t rows, size_t n) {
    sum_band(terms, rows, n, [=](size_t cell, size_t column) {
        const double* at = p + n + cell;
        const double left = column > 0 ? at[-1] : 0, right = column + 1 < n ? at[1] : 0;
        const double product = 4 * *at - *(at - n) - at[n] - left - right;
        q[cell] = product;
        return *at * product;
    });
}

__global__ void residual(const double* rr, const double* pq, double goal, const double* __restrict__ q,
                         double* __restrict__ r, double* terms, size_t rows, size_t n) {
    const double alpha = *rr > goal ? *rr / *pq : 0;
    sum_band(terms, rows, n, [=](size_t cell, size_t) {
        const double rest = r[cell] -= alpha * q[cell];
        return rest * rest;
    });
}

__global__ void advance(const double* rr, const double* pq, const double* next_rr, double goal, const double* r,
                        double* p, double* x, uint64_t* iterations, size_t cells) {
    const size_t cell = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (cell >= cells || !(*rr > goal)) return;
    const double old = p[cell], sum = x[cell], rest = r[cell];
    x[cell] = sum + *rr / *pq * old;
    p[cell] = rest + *next_rr / *rr * old;
    if (cell == 0) ++*iterations;
}
