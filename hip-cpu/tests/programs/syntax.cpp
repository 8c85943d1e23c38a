// The ways to write a kernel, a launch and a device variable that the rewriting must follow.
#include <memory>
#include <vector>

#include "check.h"
#include <cassert>

__global__ void put(int* out, int value = 7);
__global__ void put(int* out, int value) { *out = value; }
__global__ void put(float* out, float value) { *out = value; }
extern "C" __global__ void nothing(void) {}
static void __global__ __launch_bounds__(64, 2) unnamed(const float*, unsigned long, std::size_t,
                                                      int* __restrict__ out, int[], int (*)(int)) {
  *out = 1;
}

namespace outer::inner {
namespace {
__global__ void scale(int* out, int scale) { *out *= scale; }
}  // namespace
template <class T, int N = 3, typename = std::enable_if_t<(N > 0)>,
          std::enable_if_t<N <= 8, int> = 0>
__launch_bounds__(N * 32) __global__ void times(T* out) { *out *= N; }
template <>
__global__ void times<int, 5>(int* out) { *out = -5; }
template __global__ void times<int, 6>(int*);
__global__ void declared(int* out);
}  // namespace outer::inner
__global__ void outer::inner::declared(int* out) { *out += 100; }

template <class T>
struct Box {
  T value;
  __host__ __device__ T get() const;
};
template <class T>
__host__ __device__ T Box<T>::get() const { return value; }
template <template <class> class Holder, class T, class... Rest>
__global__ void total(T* out, Holder<T> first, Rest... rest) { *out = (first.get() + ... + rest); }
template <class F>
__global__ void apply(F function) { function(threadIdx.x); }

struct alignas(64) Wide {
  char first;
  double values[40];
};
__global__ void padded(char a, Wide b, short c, double* out) { *out = a + b.values[39] + c; }

template <class T, int N = sizeof(T) == 4 ? 4 : 2, int M = int{1}>
__global__ void chosen(T* __restrict__ out, const T* const __restrict__ = nullptr) { *out = N * M; }

#define DEFINE_KERNEL(name, value) __global__ void name(int* out) { *out = value; }
DEFINE_KERNEL(from_macro, 11)

CASE(kernel_forms) {
  int* x = managed<int>();
  auto gives = [&](int expected) { return finish(), *x == expected; };
  put<<<1, 1>>>(x);
  CHECK(gives(7));
  outer::inner::scale<<<1, 1>>>(x, 2.0);
  CHECK(gives(14));
  ::outer::inner::times<<<1, 1>>>(x);
  CHECK(gives(42));
  outer::inner::declared<<<1, 1>>>(x);
  CHECK(gives(142));
  outer::inner::times<int, 5><<<1, 1>>>(x);
  CHECK(gives(-5));
  unnamed<<<1, 1>>>(NULL, 0, 0, x, 0, nullptr);
  CHECK(gives(1));
  total<<<1, 1>>>(x, Box<int>{1}, 2, char(3), 4L);
  CHECK(gives(10));
  apply<<<1, 5>>>([=] __device__(unsigned thread) { atomicAdd(x, thread); });
  CHECK(gives(20));
  from_macro<<<1, 1>>>(x);
  CHECK(gives(11));
  chosen<int, 8, 3><<<1, 1>>>(x);
  CHECK(gives(24));

  double* sum = managed<double>();
  Wide wide{};
  wide.values[39] = 0.5;
  padded<<<1, 1>>>(1, wide, 2, sum);
  finish();
  CHECK(*sum == 3.5);
}

CASE(launch_forms) {
  using outer::inner::times;
  int* x = managed<int>();
  auto gives = [&](int expected) { return finish(), *x == expected; };
  dim3 gridDim(1), blockDim(1);
  void (*table[])(int*) = {from_macro, times<int, 6>};
  if (*x == 0) (table[0])<<<gridDim, blockDim>>>(x);
  else nothing<<<1, 1>>>();
  for (int i = 1; i < 2; ++i)
    table[i]<<<2 >> 1,
               std::vector<Box<int>>(1).size(), 1 << 4, 0>>>
        (x);
  CHECK(gives(66));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(times<int, 2>), dim3(1), dim3(1), 0, 0, x);
  hipLaunchKernelGGL(nothing, 1, 1, 0, 0);
  CHECK(gives(132));
  void* arguments[] = {&x};
  OK(hipLaunchKernel((const void*)times<int, 4>, 1, 1, arguments));
  CHECK(gives(528));
  CHECK(strlen("a<<<1, 1>>>(); __global__ \" {") == 29 && strlen(R"x(")" __shared__ })x") == 16);
}

__device__ int counter, table[3] = {1'000, 2, 3}, direct(4);
static __constant__ Box<float> boxes[2];
__device__ const int fixed = 5;
__managed__ int everywhere;
template <class T>
__constant__ T pairs[2];
extern __device__ int counter;
extern float announced[4];
__constant__ float announced[4];
template <class T>
__device__ T same(T x) { return x; }
template __device__ float same<float>(float);
namespace space {
__device__ __constant__ struct { int a, b; } pair;
}
__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __inline__ float2 both(float x) { return {x, x}; }
__device__ int (*operation)(int) = twice;

__global__ void read_variables() {
  everywhere = operation(counter + table[0] + direct + boxes[1].value + fixed + space::pair.b +
                         pairs<int>[1] + pairs<float>[1]);
}

CASE(variable_forms) {
  auto size = [](auto& variable) {
    size_t bytes = 0;
    OK(hipGetSymbolSize(&bytes, (const void*)&variable));
    return bytes;
  };
  CHECK(size(counter) == 4 && size(table) == 12 && size(direct) == 4 && size(operation) == 8);
  int ten = 10;
  float twenty = 20;
  OK(hipMemcpyToSymbol(HIP_SYMBOL(counter), &ten, 4));
  OK(hipMemcpyToSymbol(boxes, &twenty, 4, 4));
  OK(hipMemcpyToSymbol(space::pair, &ten, 4, 4));
  OK(hipMemcpyToSymbol(pairs<int>, &ten, 4, 4));
  CHECK(size(pairs<float>) == 8);
  read_variables<<<1, 1>>>();
  finish();
  CHECK(everywhere == 2 * 1059);
  CHECK(hipMemcpyToSymbol(boxes, &twenty, 4, 5) == hipErrorInvalidValue);
  CHECK(hipMemcpyToSymbol(fixed, &ten, 4) == hipErrorInvalidValue);
  CHECK(hipMemcpyToSymbol(ten, &ten, 4) == hipErrorInvalidSymbol);
}

extern __shared__ int everyones[];
extern __shared__ int everyones[];
template <class T>
__device__ T* dynamic() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T*>(&bytes);
}

template <int N>
__global__ void __launch_bounds__(N) shared_forms(int* out) {
  __shared__ int a[N], b[2][N];
  __shared__ alignas(32) volatile double c;
  static __shared__ struct { int x; } d;
  HIP_DYNAMIC_SHARED(int, mine)
  HIP_DYNAMIC_SHARED(int, mine)
  assert(uintptr_t(&c) % 32 == 0);
  a[threadIdx.x] = b[1][threadIdx.x] = mine[threadIdx.x] = threadIdx.x;
  c = d.x = blockIdx.x;
  __syncthreads();
  auto sum = [=](int i) { return a[i] + b[1][i] + everyones[i] + dynamic<int>()[i]; };
  if (threadIdx.x == 0) out[blockIdx.x] = sum(N - 1) + c + d.x;
}

CASE(shared_forms) {
  int* out = managed<int>(9);
  shared_forms<100><<<9, 100, 400>>>(out);
  finish();
  for (int i = 0; i < 9; ++i) CHECK(out[i] == 4 * 99 + 2 * i);
  hipFuncAttributes attributes;
  OK(hipFuncGetAttributes(&attributes, (const void*)shared_forms<100>));
  CHECK(attributes.sharedSizeBytes == 1212 && attributes.maxThreadsPerBlock == 100);
}
