// Functions of single elements. hip-kernels' own kernels map and reduce them.
#include <hip/hip_runtime.h>

#include <cstdint>

template <class T> __device__ T minus(T a, T b) { return a - b; }
template <class T> __device__ T gap(T a, T b) { return (a - b) * (a - b); }
template <class T> __device__ T score(T dot, T square) { return square - 2 * dot; }
template <class T> __device__ T average(T old, T sum, uint64_t count) { return count ? sum / T(count) : old; }
__device__ int64_t differs(int64_t a, int64_t b) { return a != b; }
