// min and max as HIP has them, which compare by value. CUDA's take -1 beside an unsigned number for
// a huge one. cuda_runtime.h moves those out of the way for nvcc. NVRTC has them built in, so there
// the source's names are changed instead.
#pragma once

#ifdef __CUDACC_RTC__
#define min __hip_min
#define max __hip_max
#endif

#define HIP_DETAIL_CALL __host__ __device__ __forceinline__

namespace hip_detail {

// A NaN loses.
template <bool is_max, class T>
HIP_DETAIL_CALL constexpr T pick(T a, T b) {
  return (is_max ? b > a : b < a) || a != a ? b : a;
}

#ifdef __CUDA_ARCH__
template <bool is_max>
HIP_DETAIL_CALL float pick(float a, float b) {
  return is_max ? fmaxf(a, b) : fminf(a, b);
}
template <bool is_max>
HIP_DETAIL_CALL double pick(double a, double b) {
  return is_max ? fmax(a, b) : fmin(a, b);
}

// hip-build looks for this in the PTX.
HIP_DETAIL_CALL void leave_mark() { asm volatile("// min or max of two types"); }
#else
HIP_DETAIL_CALL constexpr void leave_mark() {}
#endif

// Has no `type` if the flag is set, which rules an overload out. NVRTC has no std::enable_if.
template <class T, bool = __is_class(T) || __is_union(T)>
struct scalar {};
template <class T>
struct scalar<T, false> {
  using type = T;
};

// The type in which a number or a plain enumeration is computed. Other types have none.
__host__ __device__ int promote(int);
__host__ __device__ unsigned promote(unsigned);
__host__ __device__ long promote(long);
__host__ __device__ unsigned long promote(unsigned long);
__host__ __device__ long long promote(long long);
__host__ __device__ unsigned long long promote(unsigned long long);
__host__ __device__ float promote(float);
__host__ __device__ double promote(double);
__host__ __device__ long double promote(long double);
template <class T>
using promoted = decltype(hip_detail::promote(typename scalar<T>::type()));

template <class T>
constexpr bool has_sign = T(-1) < T(1);

template <class A, class B>
constexpr bool are_two_types = !__is_enum(A) && !__is_enum(B);
template <class A>
constexpr bool are_two_types<A, A> = false;

// A type that holds min or max of two numbers whose sum is a T. `is_lossy` says that T has no sign,
// and one of them has.
template <class T, bool is_max, bool is_lossy>
struct holder : scalar<T> {};
template <bool is_max>
struct holder<unsigned, is_max, true> : scalar<long long> {};
template <>
struct holder<unsigned long, false, true> : scalar<long> {};
template <>
struct holder<unsigned long long, false, true> : scalar<long long> {};

template <bool is_max, class A, class B, class Sum = decltype(promoted<A>() + promoted<B>()),
          bool is_lossy = !has_sign<Sum> && (has_sign<promoted<A>> || has_sign<promoted<B>>),
          class Result = typename holder<Sum, is_max, is_lossy>::type>
HIP_DETAIL_CALL constexpr Result in_common_type(A a, B b) {
  if constexpr (are_two_types<A, B>) leave_mark();
  if constexpr (is_lossy && has_sign<promoted<A>>) {
    if (promoted<A>(a) < 0) return is_max ? Result(b) : Result(a);
  } else if constexpr (is_lossy) {
    if (promoted<B>(b) < 0) return is_max ? Result(a) : Result(b);
  }
  return pick<is_max>(Sum(a), Sum(b));
}

template <bool is_max, class A, class B,
          class Real = typename scalar<decltype(promoted<A>() + promoted<B>() + 0.0),
                                       !are_two_types<A, B>>::type>
HIP_DETAIL_CALL constexpr Real as_doubles(A a, B b) {
  return pick<is_max>(Real(a), Real(b));
}

}  // namespace hip_detail

// For device code. They yield to a program's own functions, but are more special than its templates
// and than std::min, which treat NaN otherwise.
namespace hip_detail::one_type {
#define HIP_DETAIL_SAME(T)                    \
  template <int = 0>                          \
  HIP_DETAIL_CALL constexpr T min(T a, T b) { \
    return hip_detail::pick<false>(a, b);     \
  }                                           \
  template <int = 0>                          \
  HIP_DETAIL_CALL constexpr T max(T a, T b) { \
    return hip_detail::pick<true>(a, b);      \
  }
HIP_DETAIL_SAME(int)
HIP_DETAIL_SAME(unsigned)
HIP_DETAIL_SAME(long)
HIP_DETAIL_SAME(unsigned long)
HIP_DETAIL_SAME(long long)
HIP_DETAIL_SAME(unsigned long long)
HIP_DETAIL_SAME(float)
HIP_DETAIL_SAME(double)
#undef HIP_DETAIL_SAME
}  // namespace hip_detail::one_type

#ifdef __CUDA_ARCH__
using hip_detail::one_type::max;
using hip_detail::one_type::min;
#endif

// The packs rank a program's own templates first, then those of `on_device`, and these last.
template <class A, class... B>
HIP_DETAIL_CALL constexpr auto min(A a, B... b)
    -> decltype(hip_detail::in_common_type<false>(a, b...)) {
  return hip_detail::in_common_type<false>(a, b...);
}
template <class A, class... B>
HIP_DETAIL_CALL constexpr auto max(A a, B... b)
    -> decltype(hip_detail::in_common_type<true>(a, b...)) {
  return hip_detail::in_common_type<true>(a, b...);
}

// In device code, hipcc makes doubles of two numbers of different types. Host code keeps its
// integers, so hip-build opens this namespace in device functions alone.
namespace hip_detail::on_device {
using one_type::max;
using one_type::min;

template <class A, class B, class... None>
HIP_DETAIL_CALL constexpr auto min(A a, B b, None... none)
    -> decltype(as_doubles<false>(a, b, none...)) {
  return as_doubles<false>(a, b, none...);
}
template <class A, class B, class... None>
HIP_DETAIL_CALL constexpr auto max(A a, B b, None... none)
    -> decltype(as_doubles<true>(a, b, none...)) {
  return as_doubles<true>(a, b, none...);
}
}  // namespace hip_detail::on_device
#undef HIP_DETAIL_CALL

// What hip-build puts for `::min` in device code.
namespace hip_detail::qualified {
using ::max;
using ::min;
using on_device::max;
using on_device::min;
}  // namespace hip_detail::qualified

#ifdef __CUDACC_RTC__
using hip_detail::on_device::max;
using hip_detail::on_device::min;
#endif

static_assert(hip_detail::has_sign<decltype(min(-1, 5u))>, "another min is in the way of HIP's");
