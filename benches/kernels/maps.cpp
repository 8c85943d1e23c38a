// A pass that only moves bytes, as the floor of the maps, and a function as a user would write it.
#include <hip/hip_runtime.h>

// A thread reads `Words` words and writes four.
template <unsigned Words>
__global__ void __launch_bounds__(256) pass(const unsigned* in, uint4* out, size_t packs) {
  const size_t i = size_t(blockIdx.x) * 256 + threadIdx.x;
  if (i >= packs) return;
  if constexpr (Words == 4) {
    out[i] = reinterpret_cast<const uint4*>(in)[i];
  } else {
    const uint2 pair = reinterpret_cast<const uint2*>(in)[i];
    out[i] = make_uint4(pair.x, pair.y, ~pair.x, ~pair.y);
  }
}

static __device__ double step(double x, double a, double b, double p) { return x + a / b * p; }
