// The device's math library, and its integer and conversion intrinsics.

#ifdef __HIP_PLATFORM_NVIDIA__
// It brings in CUDA's halves, which must have HIP's constructors all the same.
#include <hip/hip_cooperative_groups.h>
#endif
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

constexpr int FUNCTIONS = 22;

template <typename T>
__global__ void overloaded(const T* arguments, T (*out)[FUNCTIONS]) {
  const T x = arguments[threadIdx.x], y = 1.25;
  const T results[FUNCTIONS] = {
      sqrt(x),     T(rsqrt(x)), cbrt(x),    exp(x),       exp2(x),    log(x),    log2(x),
      log10(x),    log1p(x),    sin(x),     cos(x),       tanh(x),    atan2(x, y), pow(x, y),
      hypot(x, y), fmod(x, y),  floor(x),   ceil(x),      fabs(-x),   min(x, y), max(x, y),
      fma(x, y, x)};
  for (int i = 0; i < FUNCTIONS; ++i) out[threadIdx.x][i] = results[i];
}

__global__ void suffixed(const float* arguments, float (*out)[FUNCTIONS]) {
  const float x = arguments[threadIdx.x], y = 1.25f;
  float sine, cosine;
  sincosf(x, &sine, &cosine);
  const float results[FUNCTIONS] = {
      sqrtf(x),     rsqrtf(x),   cbrtf(x),  expf(x),  exp2f(x),  logf(x),      log2f(x),
      log10f(x),    log1pf(x),   sine,      cosine,   tanhf(x),  atan2f(x, y), powf(x, y),
      hypotf(x, y), fmodf(x, y), floorf(x), ceilf(x), fabsf(-x), fminf(x, y),  fmaxf(x, y),
      fmaf(x, y, x)};
  for (int i = 0; i < FUNCTIONS; ++i) out[threadIdx.x][i] = results[i];
}

__global__ void approximate(const float* arguments, float (*out)[6]) {
  const float x = arguments[threadIdx.x];
  float* row = out[threadIdx.x];
  row[0] = __expf(x);
  row[1] = __logf(x);
  row[2] = __sinf(x);
  row[3] = __cosf(x);
  row[4] = __powf(x, 1.25f);
  row[5] = __fdividef(x, 1.25f);
}

__global__ void bits(const unsigned long long* arguments, unsigned long long (*out)[10]) {
  const unsigned long long wide = arguments[threadIdx.x];
  const unsigned narrow = wide;
  unsigned long long* row = out[threadIdx.x];
  row[0] = __popc(narrow);
  row[1] = __popcll(wide);
  row[2] = __clz(narrow);
  row[3] = __clzll(wide);
  row[4] = __ffs(int(narrow));
  row[5] = __ffsll(static_cast<long long>(wide));
  row[6] = __brev(narrow);
  row[7] = __brevll(wide);
  row[8] = __umulhi(narrow, narrow);
  row[9] = __umul64hi(wide, wide);
}

__global__ void conversions(const float* arguments, int (*out)[8]) {
  const float x = arguments[threadIdx.x];
  int* row = out[threadIdx.x];
  row[0] = __float_as_int(x);
  row[1] = __float_as_int(-__int_as_float(row[0]));
  row[2] = __float2int_rn(x);
  row[3] = __float2int_rz(x);
  row[4] = __float2int_rd(x);
  row[5] = __float2int_ru(x);
  row[6] = __float_as_int(__saturatef(x));
  row[7] = isnan(sqrtf(x));
}

// As doubles, which hold every result, and which hipcc 5.2 uses for arguments of two types.
__global__ void extremes(int negative, unsigned small, double (*out)[8]) {
  const size_t wide = small;
  const double results[] = {
      double(min(negative, small)),        double(max(small, negative)),
      double(min(wide, long(negative))),   double(max(negative, wide)),
      double(min(short(negative), small)), double(max(negative, small) - 10),
      double(min(small, ~small)),          double(max(nanf(""), float(small)))};
  for (int i = 0; i < 8; ++i) (*out)[i] = results[i];
}

struct Limit {
  unsigned value;
};
__device__ unsigned min(Limit limit, unsigned) { return limit.value; }

namespace halved {
struct Bounds {
  double min, max;
  __device__ Bounds(int a, unsigned b) : min(::min(a, b) / 2), max(::max(a, b) / 2) {}
};
struct Least {
  double value;
  __device__ Least(int a, unsigned b) : value(min(a, b) / 2) {}
};
__device__ int max(int, unsigned) { return 100; }
__device__ double own(int a, unsigned b) { return max(a, b) / 8; }
__device__ double global(int a, unsigned b) {
  const unsigned min = b;
  return a < 0 || 0 > ::min(a, min) ? 0 : ::max(a, ::min(Limit{b}, min)) / 2;
}
}  // namespace halved

// Half of an odd number shows whether it was a double.
__global__ void halved_extremes(int a, unsigned b, double (*out)[10]) {
  const halved::Bounds bounds(a, b);
  const auto lambda = [](long x, int y) { return min(x, y) / 2; };
  const double results[] = {double(min(a, b) / 2),     double(max(a, 5) / 2),
                            bounds.min,                bounds.max,
                            halved::Least(a, b).value, halved::own(a, b),
                            halved::global(a, b),      double(lambda(b, a)),
                            min<double>(a, 9) / 2,     double(min(a + 16777210, 1e30f))};
  for (int i = 0; i < 10; ++i) (*out)[i] = results[i];
}

__global__ void constructed(const float4* scale, float (*out)[8]) {
  const float4 listed(1, 2u, 3.0, 4.0f), filled{10};
  const float4 sum = listed * __ldg(scale) + filled + make_float4(0, 0, 0, 100);
  const float2 halves = __half22float2(__hadd2(half2(3), __floats2half2_rn(1, 2))) * float2(2);
  const int2 cut = int2(1.5, -2.5);
  const float results[] = {sum.x,    sum.y,    sum.z,        sum.w,
                           halves.x, halves.y, float(cut.x), float(cut.y)};
  for (int i = 0; i < 8; ++i) (*out)[i] = results[i];
}
