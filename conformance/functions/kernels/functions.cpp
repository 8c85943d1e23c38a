#include <hip/hip_runtime.h>

// A user's macros must not reach hip-kernels' headers.
#define N 3
#define Op none

namespace {

__device__ float gap(float a, float b) { return (a - b) * (a - b); }

__device__ double step(double x, double a, double b, double p) { return x + a / b * p; }

__device__ bool differ(unsigned a, long long b) { return a != b; }

template <class T>
__device__ T quotient(T a, T b) {
  return a / b;
}

struct Point {
  float x, y, z;
};

__device__ Point moved(const Point& point, float2 by) {
  return {point.x + by.x, point.y + by.y, point.z};
}

__device__ double weighted(float4 x, double weight, unsigned char keep) {
  return keep ? (x.x + x.y + x.z + x.w) * weight : 0;
}

__device__ unsigned flags(unsigned x) { return x | 1; }

__device__ unsigned common_bits(unsigned a, unsigned b) { return a & b; }

}  // namespace
