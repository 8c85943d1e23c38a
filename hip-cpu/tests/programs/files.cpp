// A program of two files, whose device functions have the same names. It also tests AMD's macros.
#include "files.h"

template <class T>
__device__ __noinline__ T weight(T value) { return value; }
__device__ int offset() { return 10; }
struct Scale {
  int by;
  __device__ __noinline__ Scale() : by(1) {}
};

template <class T>
__device__ T extra = 1000;

__global__ void first(int* out) { *out = weight(Scale().by) + offset() + everywhere() + extra<int>; }

CASE(device_functions_stay_in_their_file) {
  int* out = managed<int>(2);
  first<<<1, 1>>>(out);
  second<<<1, 1>>>(out + 1);
  finish();
  CHECK(out[0] == 1111 && out[1] == 2118 && for_the_host() == 7);
}

__global__ void count_lanes(int* lanes) {
#ifdef __GFX9__
  *lanes = __AMDGCN_WAVEFRONT_SIZE;
#else
  *lanes = 32;
#endif
}

CASE(macros_agree_with_the_device) {
  int width, *lanes = managed<int>();
  OK(hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0));
  count_lanes<<<1, 1>>>(lanes);
  CHECK(hipDeviceSynchronize() == hipSuccess ? *lanes == width : width == 32);
}
