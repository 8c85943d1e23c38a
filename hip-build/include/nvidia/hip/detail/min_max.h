// min and max of two different number types. CUDA has only some of the pairs that HIP accepts.
#pragma once

namespace hip_detail {

template <class T>
struct number {};
#define HIP_DETAIL_NUMBER(T) \
  template <>                \
  struct number<T> {         \
    using type = T;          \
  };
HIP_DETAIL_NUMBER(int)
HIP_DETAIL_NUMBER(unsigned)
HIP_DETAIL_NUMBER(long)
HIP_DETAIL_NUMBER(unsigned long)
HIP_DETAIL_NUMBER(long long)
HIP_DETAIL_NUMBER(unsigned long long)
HIP_DETAIL_NUMBER(float)
HIP_DETAIL_NUMBER(double)
#undef HIP_DETAIL_NUMBER

template <class A, class B>
using common = decltype(typename number<A>::type() + typename number<B>::type());

}  // namespace hip_detail

// CUDA's functions and std::min win wherever they fit exactly. The parentheses keep macros off.
template <class A, class B, class Common = hip_detail::common<A, B>>
__host__ __device__ inline Common(min)(A a, B b) {
  return (min)(Common(a), Common(b));
}
template <class A, class B, class Common = hip_detail::common<A, B>>
__host__ __device__ inline Common(max)(A a, B b) {
  return (max)(Common(a), Common(b));
}
