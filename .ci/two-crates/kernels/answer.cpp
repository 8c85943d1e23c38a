// A whole program, with a `main` of its own.

#include <hip/hip_runtime.h>

__device__ int elsewhere();

struct lower_case {
  int type, camelCase;
};

struct arrays {
  const int* in;
  int unused;
};

static __constant__ int unused[10];

namespace {

__global__ void plainKernel(int a, lower_case b, int c, int* out) {
  out[0] = ANSWER;
  out[1] = a + b.type + b.camelCase + c;
}

template <typename T>
__global__ void generic(T* out) {
  out[2] = ANSWER;
}

template <typename T>
__global__ void checked(arrays from, T* out) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < size_t(from.unused)) out[i] += from.in[i];
}

}  // namespace

int main() { return 1; }
