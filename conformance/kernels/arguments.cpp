// Every kind of kernel argument, and every way to name a kernel.

#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cstdint>

enum class Mode { slow = 1, fast = 7 };

__global__ void scalars(signed char a, unsigned char b, short c, uint16_t d, int e, unsigned f,
                        long long g, unsigned long long h, const size_t i, float j, double k,
                        bool flag, Mode mode, double* out) {
  const double all[] = {double(a), double(b), double(c), double(d), double(e),    double(f),
                        double(g), double(h), double(i), double(j), k,            double(flag),
                        double(int(mode))};
  for (const double value : all) *out++ = value;
}

struct Interval {
  float low, high;
};

struct Settings {
  bool enabled;
  double scale;
  short offsets[3];
  Interval bounds;
  const float* __restrict__ source;
};

__global__ void apply(uint8_t tag, Settings settings, float* out) {
  if (!settings.enabled) return;
  const unsigned i = threadIdx.x;
  const float value = settings.source[i] * settings.scale + settings.offsets[i];
  out[i] = fminf(fmaxf(value, settings.bounds.low), settings.bounds.high) + tag;
}

__global__ void widths(const Interval* intervals, float* out) {
  out[threadIdx.x] = intervals[threadIdx.x].high - intervals[threadIdx.x].low;
}

__global__ void increment(int* __restrict__ values, const int* __restrict__ bias, int* old,
                          size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (old) old[i] = values[i];
  values[i] += bias ? bias[i] + 1 : 1;
}

__global__ void transpose(const int* from, size_t from_pitch, int* to, size_t to_pitch) {
  to[threadIdx.x * to_pitch + threadIdx.y] = from[threadIdx.y * from_pitch + threadIdx.x];
}

__global__ void set_bytes(void* bytes, unsigned char value) {
  static_cast<unsigned char*>(bytes)[threadIdx.x] = value;
}

__global__ void scale_f16(__half factor, half* values) {
  values[threadIdx.x] = __hmul(values[threadIdx.x], factor) + __float2half(1.0f);
}

__global__ void scale_bf16(hip_bfloat16 factor, hip_bfloat16* values) {
  values[threadIdx.x] = hip_bfloat16(float(values[threadIdx.x]) * float(factor) + 1.0f);
}

__global__ void add_pairs(const __half2* x, __half2* y) {
  y[threadIdx.x] = __hadd2(x[threadIdx.x], y[threadIdx.x]);
}

__global__ void scale_vectors(float4* values, float factor, float4 shift) {
  values[threadIdx.x] = values[threadIdx.x] * factor + shift;
}

__global__ void rotate_vectors(int3* triples, uchar4* bytes, double2* pairs) {
  const int3 triple = triples[threadIdx.x];
  triples[threadIdx.x] = make_int3(triple.y, triple.z, triple.x);
  const uchar4 four = bytes[threadIdx.x];
  bytes[threadIdx.x] = make_uchar4(four.y, four.z, four.w, four.x);
  const double2 pair = pairs[threadIdx.x];
  pairs[threadIdx.x] = make_double2(pair.y, pair.x);
}

namespace reduce {

template <typename T, typename S>
__global__ void total(const T* values, size_t n, S* out) {
  S sum = 0;
  for (size_t i = 0; i < n; ++i) sum += static_cast<S>(values[i]);
  *out = sum;
}

}  // namespace reduce

#define STEP 3

template <int By, bool Backwards>
__global__ void count(int* out) {
  out[Backwards ? blockDim.x - 1 - threadIdx.x : threadIdx.x] = int(threadIdx.x) * By;
}

__global__ void size_of_element(float* out) { *out = sizeof *out; }
__global__ void size_of_element(double* out) { *out = sizeof *out; }

static __global__ void internal(int* out) { out[0] = 1; }

namespace {
__global__ void unnamed_namespace(int* out) { out[1] = 2; }
}  // namespace

extern "C" __global__ void unmangled(int* out) { out[2] = 3; }
