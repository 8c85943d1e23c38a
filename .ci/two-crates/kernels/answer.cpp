// A whole program, with a `main` of its own.

#include <hip/hip_runtime.h>

__device__ int elsewhere();

struct lower_case {
  int type, camelCase;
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

}  // namespace

int main() { return 1; }
