// A user's function, and a plain kernel against which the benchmark checks every reduction.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <type_traits>

__device__ float gap(float a, float b) { return (a - b) * (a - b); }

struct Summary {
  double sum, squares, products, gaps, max;
  size_t argmax;
};

// Each thread sums up its share of one line, whose terms lie `a_step` and `b_step` apart.
template <class T>
__global__ void summarize(const T* a, size_t a_step, const T* b, size_t b_step, size_t len,
                          Summary* shares) {
  using Number = std::conditional_t<sizeof(T) == 2, float, T>;
  const size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  Summary share{0, 0, 0, 0, -1e300, 0};
  for (size_t i = thread; i < len; i += gridDim.x * blockDim.x) {
    const double x = Number(a[i * a_step]), y = Number(b[i * b_step]);
    share.sum += x;
    share.squares += x * x;
    share.products += x * y;
    share.gaps += (x - y) * (x - y);
    if (x > share.max) share.max = x, share.argmax = i;
  }
  shares[thread] = share;
}
