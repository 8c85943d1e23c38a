// min and max as HIP has them, which compare by value. CUDA's take -1 beside an unsigned number for
// a huge one. cuda_runtime.h moves those out of the way for nvcc. NVRTC has them built in, so there
// the source's names are changed instead.
#pragma once

#ifdef __CUDACC_RTC__
#define min __hip_min
#define max __hip_max
#endif

namespace hip_detail {

// `lesser` and `greater` hold min and max of two numbers, not both unsigned, whose sum is a T.
template <class T>
struct number {};
#define HIP_DETAIL_NUMBER(T, Lesser, Greater) \
  template <>                                 \
  struct number<T> {                          \
    using type = T;                           \
    using lesser = Lesser;                    \
    using greater = Greater;                  \
  };
HIP_DETAIL_NUMBER(int, int, int)
HIP_DETAIL_NUMBER(unsigned, long long, long long)
HIP_DETAIL_NUMBER(long, long, long)
HIP_DETAIL_NUMBER(unsigned long, long, unsigned long)
HIP_DETAIL_NUMBER(long long, long long, long long)
HIP_DETAIL_NUMBER(unsigned long long, long long, unsigned long long)
HIP_DETAIL_NUMBER(float, float, float)
HIP_DETAIL_NUMBER(double, double, double)
#undef HIP_DETAIL_NUMBER

template <class T>
using promoted = typename number<decltype(+*(T*)nullptr)>::type;

template <class T>
constexpr bool has_sign = T(-1) < T(1);

template <class A, class B, bool = has_sign<A> || has_sign<B>>
struct extremes : number<decltype(A() + B())> {};
template <class A, class B>
struct extremes<A, B, false> {
  using type = decltype(A() + B());
  using lesser = type;
  using greater = type;
};

// Whether `value` is negative and a T cannot be.
template <class T, class Value>
__host__ __device__ constexpr bool is_below_all(Value value) {
  if constexpr (has_sign<Value> && !has_sign<T>) return value < 0;
  return false;
}

}  // namespace hip_detail

// Templates, so that a program's own functions take precedence. These are more special than
// std::min, which takes references and treats NaN otherwise.
#define HIP_DETAIL_SAME(T, lesser, greater)             \
  template <class = void>                               \
  __host__ __device__ __forceinline__ T min(T a, T b) { \
    return lesser;                                      \
  }                                                     \
  template <class = void>                               \
  __host__ __device__ __forceinline__ T max(T a, T b) { \
    return greater;                                     \
  }
#define HIP_DETAIL_INTEGER(T) HIP_DETAIL_SAME(T, a < b ? a : b, a > b ? a : b)
HIP_DETAIL_INTEGER(int)
HIP_DETAIL_INTEGER(unsigned)
HIP_DETAIL_INTEGER(long)
HIP_DETAIL_INTEGER(unsigned long)
HIP_DETAIL_INTEGER(long long)
HIP_DETAIL_INTEGER(unsigned long long)
HIP_DETAIL_SAME(float, fminf(a, b), fmaxf(a, b))
HIP_DETAIL_SAME(double, fmin(a, b), fmax(a, b))
#undef HIP_DETAIL_INTEGER
#undef HIP_DETAIL_SAME

template <class A, class B,
          class Types = hip_detail::extremes<hip_detail::promoted<A>, hip_detail::promoted<B>>>
__host__ __device__ __forceinline__ typename Types::lesser min(A a, B b) {
  using Common = typename Types::type;
  if (hip_detail::is_below_all<Common>(+a)) return a;
  if (hip_detail::is_below_all<Common>(+b)) return b;
  return min(Common(a), Common(b));
}

template <class A, class B,
          class Types = hip_detail::extremes<hip_detail::promoted<A>, hip_detail::promoted<B>>>
__host__ __device__ __forceinline__ typename Types::greater max(A a, B b) {
  using Common = typename Types::type;
  if (hip_detail::is_below_all<Common>(+a)) return b;
  if (hip_detail::is_below_all<Common>(+b)) return a;
  return max(Common(a), Common(b));
}

static_assert(hip_detail::has_sign<decltype(min(-1, 5u))>, "this CUDA's own min is in the way of HIP's");
