// Runs one kernel on the card that the argument numbers, and checks every result.
#include "api.h"

// The largest block, and no __launch_bounds__: DTK's own default bound is 256.
constexpr unsigned kBlock = 1024;
constexpr unsigned kCount = 2 * kBlock;

__global__ void square(unsigned* out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i * i + 1;
}

int main(int count, char** arguments) {
  static unsigned results[kCount];
  void* out = nullptr;
  void* parameters[] = {&out};
  CHECK(API(SetDevice)(count > 1 ? atoi(arguments[1]) : 0));
  CHECK(API(Malloc)(&out, sizeof results));
  CHECK(API(Memcpy)(out, results, sizeof results, API(MemcpyHostToDevice)));
  CHECK(API(LaunchKernel)((const void*)square, kCount / kBlock, kBlock, parameters, 0, nullptr));
  CHECK(API(DeviceSynchronize)());
  CHECK(API(Memcpy)(results, out, sizeof results, API(MemcpyDeviceToHost)));
  CHECK(API(Free)(out));
  for (unsigned i = 0; i < kCount; ++i) {
    if (results[i] != i * i + 1) {
      fprintf(stderr, "wrong result: element %u is %u, not %u\n", i, results[i], i * i + 1);
      return 1;
    }
  }
}
