// Source that tests the macros which hipcc defines for device code.
#include "check.h"

#ifndef __HIP_DEVICE_COMPILE__
#include <string>
static int only_for_the_host() { return 1; }
#endif

#include <vector>

struct Side {
  int number;
  __host__ __device__ Side() : number{2} {
#ifndef __HIP_DEVICE_COMPILE__
    number = 1;
#endif
  }
};

template <class A, class B>
__host__ __device__ A min(A a, B b) { return a < A(b) ? a : b; }

template <class Function>
__global__ void store(int* out, Function get) { *out = min(get(), 9u) + Side().number; }

__host__ __device__ int side() {
#ifdef __HIP_DEVICE_COMPILE__
  return 2;
#else
  return only_for_the_host();
#endif
}

__global__ void report_side(int* out) {
#if __HIP_DEVICE_COMPILE__
  out[0] = side();
#endif
  out[1] = __builtin_LINE() - __LINE__;
}

CASE(each_side_has_its_code) {
  int* out = managed<int>(2);
  report_side<<<1, 1>>>(out);
  finish();
  CHECK(out[0] == 2 && out[1] == 0 && side() == 1 && __builtin_LINE() == __LINE__);
  store<<<1, 1>>>(out, [] {
    int number = 2;
#ifndef __HIP_DEVICE_COMPILE__
    number = 1;
#endif
    return number;
  });
  finish();
  CHECK(out[0] == 4 && Side().number == 1);
}

void count_lanes(int* lanes);

CASE(width_by_platform) {
  int width, *lanes = managed<int>();
  OK(hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0));
  count_lanes(lanes);
  CHECK(hipDeviceSynchronize() == hipSuccess ? *lanes == width : width == 64);
}
