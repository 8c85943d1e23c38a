// float4 and its kin. They are aligned as on a device, so most misaligned loads fault here too.
#pragma once

template <class T, unsigned Rank>
struct HIP_vector_type;

template <class T>
struct HIP_vector_type<T, 1> {
  T x;
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(T all) : x(all) {}
};

template <class T>
struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> {
  T x, y;
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(T all) : x(all), y(all) {}
  template <class X, class Y>
  constexpr HIP_vector_type(X x_, Y y_) : x(T(x_)), y(T(y_)) {}
};

template <class T>
struct HIP_vector_type<T, 3> {
  T x, y, z;
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(T all) : x(all), y(all), z(all) {}
  template <class X, class Y, class Z>
  constexpr HIP_vector_type(X x_, Y y_, Z z_) : x(T(x_)), y(T(y_)), z(T(z_)) {}
};

template <class T>
struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> {
  T x, y, z, w;
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(T all) : x(all), y(all), z(all), w(all) {}
  template <class X, class Y, class Z, class W>
  constexpr HIP_vector_type(X x_, Y y_, Z z_, W w_) : x(T(x_)), y(T(y_)), z(T(z_)), w(T(w_)) {}
};

#define HIP_CPU_VECTORS(name, T)                                        \
  using name##1 = HIP_vector_type<T, 1>;                                \
  using name##2 = HIP_vector_type<T, 2>;                                \
  using name##3 = HIP_vector_type<T, 3>;                                \
  using name##4 = HIP_vector_type<T, 4>;                                \
  constexpr name##1 make_##name##1(T x) { return name##1(x); }          \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
HIP_CPU_VECTORS(char, char)
HIP_CPU_VECTORS(uchar, unsigned char)
HIP_CPU_VECTORS(short, short)
HIP_CPU_VECTORS(ushort, unsigned short)
HIP_CPU_VECTORS(int, int)
HIP_CPU_VECTORS(uint, unsigned)
HIP_CPU_VECTORS(long, long)
HIP_CPU_VECTORS(ulong, unsigned long)
HIP_CPU_VECTORS(longlong, long long)
HIP_CPU_VECTORS(ulonglong, unsigned long long)
HIP_CPU_VECTORS(float, float)
HIP_CPU_VECTORS(double, double)
#undef HIP_CPU_VECTORS
