#include "files.h"

#ifdef __SSE2__
#include <emmintrin.h>
// GCC's header makes this compile only with optimisation.
__m128i shifted(__m128i bits) { return _mm_srli_si128(bits, 4); }
#endif

template <class T>
__device__ __noinline__ T weight(T value) { return -value; }
__device__ int offset() { return 20; }
struct Scale {
  int by;
  __device__ __noinline__ Scale() : by(2) {}
};

template <class T>
__device__ T extra = 2000;

__host__ __device__ int for_the_host() { return 7; }
__global__ void second(int* out) { *out = weight(Scale().by) + offset() + everywhere() + extra<int>; }
