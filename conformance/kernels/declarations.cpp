// Kernels whose launches are safe functions.
#include <hip/hip_runtime.h>

#include <type_traits>

namespace {

using real = double;
constexpr real DAMPING = 0.25;

__device__ size_t index_x() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }

__global__ void saxpy(float a, const float* x, float* y, unsigned char n) {
  const size_t i = index_x();
  if (i < n) y[i] += a * x[i];
}

__global__ void transpose(const int* from, size_t from_pitch, int* to, size_t to_pitch,
                          const int* bias, int rows, int cols) {
  const size_t col = index_x(), row = size_t(blockIdx.y) * blockDim.y + threadIdx.y;
  if (row >= size_t(rows) || col >= size_t(cols)) return;
  to[col * to_pitch + row] = from[row * from_pitch + col] + (bias ? bias[row] : 0);
}

template <unsigned Block>
__global__ void differences(const int* x, int* out, unsigned* shape, size_t n, int gap) {
  extern __shared__ int reversed[];
  const size_t i = index_x();
  reversed[Block - 1 - threadIdx.x] = i < n ? x[i + gap] - x[i] : 0;
  __syncthreads();
  if (i < n) out[i] = reversed[Block - 1 - threadIdx.x];
  if (i == 0) shape[0] = gridDim.x, shape[1] = blockDim.x;
}

__global__ void count_threads(unsigned* out) { atomicAdd(out, 1u); }

struct Sources {
  const real *x, *y, *z;
};

struct Fields {
  real *ex, *ey, *ez;
  const real *hx, *hy, *hz, *cx, *cy, *__restrict__ cz;
  bool negate;
  Sources sources;
  unsigned n;
};

__global__ void advance(real dt, Fields f) {
  const size_t i = index_x();
  if (i >= f.n) return;
  if (f.negate) dt = -dt;
  f.ex[i] = DAMPING * f.ex[i] + dt * f.cx[i] * f.hx[i] + f.sources.x[i];
  f.ey[i] = DAMPING * f.ey[i] + dt * f.cy[i] * f.hy[i] + f.sources.y[i];
  f.ez[i] = DAMPING * f.ez[i] + dt * f.cz[i] * f.hz[i] + (f.sources.z ? f.sources.z[i] : 0);
}

template <class Pair>
__device__ Pair product(Pair a, Pair b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

template <class T>
using Pair = std::conditional_t<std::is_same<T, float>::value, float2, double2>;

template <class T>
__global__ void rotate(Pair<T>* z, Pair<T> by, size_t n) {
  const size_t i = index_x();
  if (i < n) z[i] = product(z[i], by);
}

template <class T>
__global__ void square(T* x, size_t n) {
  const size_t i = index_x();
  if (i >= n) return;
  if constexpr (std::is_arithmetic<T>::value) {
    x[i] *= x[i];
  } else {
    x[i] = product(x[i], x[i]);
  }
}

template <class T, class W>
__global__ void widen(const T* x, W* out, size_t n) {
  const size_t i = index_x();
  if (i < n) out[i] = x[i];
}

}  // namespace
