// The assertions with which each build compares the committed bindings to the installed headers.
#pragma once
#include <cstddef>
#include <type_traits>

#include "bindings.h"

namespace abi_check {

// A type without its const qualifiers, which toolkits add over time and which no ABI sees.
template <class T>
struct Plain {
  using type = T;
};
template <class T>
struct Plain<const T> : Plain<T> {};
template <class T>
struct Plain<T*> {
  using type = typename Plain<T>::type*;
};
template <class Result, class... Parameters>
struct Plain<Result(Parameters...)> {
  using type = typename Plain<Result>::type(typename Plain<Parameters>::type...);
};

template <class A, class B>
using Alike = std::is_same<typename Plain<A>::type, typename Plain<B>::type>;

template <class Expected>
struct Signature {
  // Picks the C function out of its C++ overloads.
  static std::true_type of(Expected*);
  template <class Found>
  static Alike<Found, Expected> of(Found*);
  static std::false_type of(...);
};

}  // namespace abi_check

#define ABI_DIFFERS " in the installed HIP headers differs from the bindings of hip-rt-sys"

#define ABI_FUNCTION(name, ...) \
  static_assert(decltype(abi_check::Signature<__VA_ARGS__>::of(name))::value, #name ABI_DIFFERS);

#define ABI_CONSTANT(name, value) static_assert(name == value, #name ABI_DIFFERS);

#define ABI_SIZE(type, size) static_assert(sizeof(type) == size, "the size of " #type ABI_DIFFERS);

// A toolkit may lack an enumerator, but may not give it another number.
#define ABI_ENUMERATOR(type, name, value)                                                   \
  template <class T>                                                                        \
  constexpr auto name##_matches(int) -> decltype(T::name == value) {                        \
    return T::name == value;                                                                \
  }                                                                                         \
  template <class T>                                                                        \
  constexpr bool name##_matches(long) {                                                     \
    return true;                                                                            \
  }                                                                                         \
  static_assert(name##_matches<type>(0), #name ABI_DIFFERS);

#define ABI_FIELD(type, mirror, field)                                            \
  static_assert(offsetof(type, field) == offsetof(mirror, field) &&               \
                    sizeof(type::field) == sizeof(mirror::field),                 \
                #type "::" #field ABI_DIFFERS);
