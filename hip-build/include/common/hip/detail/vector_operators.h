// HIP's element-wise operators on float4 and its kin, which must be declared already.
// They are templates, so an operator that the program defines itself takes precedence.
#pragma once

namespace hip_detail {

template <class V>
struct vector {};

#define HIP_DETAIL_VECTOR(V, n)     \
  template <>                       \
  struct vector<V> {                \
    using type = V;                 \
    using element = decltype(V::x); \
    static constexpr int size = n;  \
  };
#define HIP_DETAIL_VECTORS(name) \
  HIP_DETAIL_VECTOR(name##1, 1)  \
  HIP_DETAIL_VECTOR(name##2, 2)  \
  HIP_DETAIL_VECTOR(name##3, 3)  \
  HIP_DETAIL_VECTOR(name##4, 4)
HIP_DETAIL_VECTORS(char)
HIP_DETAIL_VECTORS(uchar)
HIP_DETAIL_VECTORS(short)
HIP_DETAIL_VECTORS(ushort)
HIP_DETAIL_VECTORS(int)
HIP_DETAIL_VECTORS(uint)
HIP_DETAIL_VECTORS(long)
HIP_DETAIL_VECTORS(ulong)
HIP_DETAIL_VECTORS(longlong)
HIP_DETAIL_VECTORS(ulonglong)
HIP_DETAIL_VECTORS(float)
HIP_DETAIL_VECTORS(double)
#undef HIP_DETAIL_VECTORS
#undef HIP_DETAIL_VECTOR

// Both drop an overload unless V is a vector.
template <class V>
using if_vector = typename vector<V>::type;
template <class V>
using element = typename vector<V>::element;

// Calls visit(a.x, b.x), visit(a.y, b.y) and so on.
template <class V, class Visit>
__host__ __device__ inline V zip(V a, V b, Visit visit) {
  visit(a.x, b.x);
  if constexpr (vector<V>::size > 1) visit(a.y, b.y);
  if constexpr (vector<V>::size > 2) visit(a.z, b.z);
  if constexpr (vector<V>::size > 3) visit(a.w, b.w);
  return a;
}

template <class V>
__host__ __device__ inline V splat(element<V> value) {
  return zip(V{}, V{}, [value](auto& x, auto) { x = value; });
}

}  // namespace hip_detail

#define HIP_DETAIL_OPERATOR(result) \
  template <class V, class = hip_detail::if_vector<V>> __host__ __device__ inline result operator

#define HIP_DETAIL_BINARY(op)                                                                      \
  HIP_DETAIL_OPERATOR(V) op(V a, V b) {                                                            \
    return hip_detail::zip(a, b, [](auto& x, auto y) { x = x op y; });                             \
  }                                                                                                \
  HIP_DETAIL_OPERATOR(V) op(V a, hip_detail::element<V> b) { return a op hip_detail::splat<V>(b); } \
  HIP_DETAIL_OPERATOR(V) op(hip_detail::element<V> a, V b) { return hip_detail::splat<V>(a) op b; } \
  HIP_DETAIL_OPERATOR(V&) op##=(V& a, hip_detail::if_vector<V> b) { return a = a op b; }           \
  HIP_DETAIL_OPERATOR(V&) op##=(V& a, hip_detail::element<V> b) { return a = a op b; }
HIP_DETAIL_BINARY(+)
HIP_DETAIL_BINARY(-)
HIP_DETAIL_BINARY(*)
HIP_DETAIL_BINARY(/)
HIP_DETAIL_BINARY(%)
HIP_DETAIL_BINARY(&)
HIP_DETAIL_BINARY(|)
HIP_DETAIL_BINARY(^)
HIP_DETAIL_BINARY(<<)
HIP_DETAIL_BINARY(>>)
#undef HIP_DETAIL_BINARY

HIP_DETAIL_OPERATOR(V) -(V a) { return hip_detail::zip(a, a, [](auto& x, auto y) { x = -y; }); }
HIP_DETAIL_OPERATOR(V) ~(V a) { return hip_detail::zip(a, a, [](auto& x, auto y) { x = ~y; }); }
HIP_DETAIL_OPERATOR(V&) ++(V& a) { return a += 1; }
HIP_DETAIL_OPERATOR(V&) --(V& a) { return a -= 1; }
HIP_DETAIL_OPERATOR(V) ++(V& a, int) {
  V before = a;
  ++a;
  return before;
}
HIP_DETAIL_OPERATOR(V) --(V& a, int) {
  V before = a;
  --a;
  return before;
}

HIP_DETAIL_OPERATOR(bool) ==(V a, V b) {
  bool equal = true;
  hip_detail::zip(a, b, [&equal](auto x, auto y) { equal = equal && x == y; });
  return equal;
}
HIP_DETAIL_OPERATOR(bool) ==(V a, hip_detail::element<V> b) { return a == hip_detail::splat<V>(b); }
HIP_DETAIL_OPERATOR(bool) ==(hip_detail::element<V> a, V b) { return hip_detail::splat<V>(a) == b; }
HIP_DETAIL_OPERATOR(bool) !=(V a, V b) { return !(a == b); }
HIP_DETAIL_OPERATOR(bool) !=(V a, hip_detail::element<V> b) { return !(a == b); }
HIP_DETAIL_OPERATOR(bool) !=(hip_detail::element<V> a, V b) { return !(a == b); }
#undef HIP_DETAIL_OPERATOR
