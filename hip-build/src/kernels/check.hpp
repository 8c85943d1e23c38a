// Decides whether a C++ type is what a Rust declaration says. Each generated unit begins with
// this text, ahead of the user's source, whose macros therefore cannot disturb it.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace hip_build {

// Rust's arrays, complex numbers and pointers.
// Its other numbers and its structs are written as their C++ counterparts.
template <class Element, std::size_t Len> struct rust_array;
template <class Part> struct rust_complex;
template <class Pointee> struct rust_const_pointer;
template <class Pointee> struct rust_mut_pointer;

// Without the qualifiers that leave a value's bytes alone.
template <class T> struct unrestricted { using type = T; };
template <class T> struct unrestricted<T* __restrict__> { using type = T*; };
template <class T> using plain = typename unrestricted<std::remove_cv_t<T>>::type;

// An enum counts as the integer beneath it.
template <class T, bool = std::is_enum<T>::value> struct beneath { using type = T; };
template <class T> struct beneath<T, true> { using type = std::underlying_type_t<T>; };

template <class T>
constexpr bool is_integer = std::is_integral<T>::value && !std::is_same<T, bool>::value;

// Integers match by size and sign. That of `char` depends on the processor, and that of an enum
// often on the compiler, so those take either sign.
template <class Rust, class Cpp> constexpr bool same_integer() {
  if constexpr (is_integer<Rust> && is_integer<typename beneath<Cpp>::type>) {
    return sizeof(Rust) == sizeof(Cpp) &&
           (std::is_enum<Cpp>::value || std::is_same<Cpp, char>::value ||
            std::is_signed<Rust>::value == std::is_signed<Cpp>::value);
  } else {
    return false;
  }
}

template <class Rust, class Cpp>
struct matching
    : std::bool_constant<std::is_same<Rust, Cpp>::value || same_integer<Rust, Cpp>()> {};

template <class Rust, class Cpp> constexpr bool type_matches = matching<Rust, plain<Cpp>>::value;

// Device memory holds a `bool` as a `u8`.
template <class Rust, class Cpp>
constexpr bool stored_matches =
    type_matches<Rust, Cpp> ||
    (std::is_same<Rust, std::uint8_t>::value && std::is_same<plain<Cpp>, bool>::value);

// As in C++, any pointer passes for `void*`.
template <class Rust, class Cpp>
constexpr bool pointee_matches = stored_matches<Rust, Cpp> || std::is_void<Cpp>::value;

template <class Rust, class Cpp>
struct matching<rust_const_pointer<Rust>, Cpp*>
    : std::bool_constant<std::is_const<Cpp>::value && pointee_matches<Rust, Cpp>> {};

template <class Rust, class Cpp>
struct matching<rust_mut_pointer<Rust>, Cpp*>
    : std::bool_constant<!std::is_const<Cpp>::value && pointee_matches<Rust, Cpp>> {};

// A vector type such as `float4` has the members x, y, z and w, or the first few, and no more.
#define HIP_BUILD_LANE(index, member)                                                       \
  template <class Rust, class Cpp>                                                          \
  struct lane_matches<index, Rust, Cpp, std::void_t<decltype(std::declval<Cpp>().member)>>  \
      : std::bool_constant<type_matches<Rust, decltype(std::declval<Cpp>().member)>> {};
template <std::size_t Index, class Rust, class Cpp, class = void>
struct lane_matches : std::false_type {};
HIP_BUILD_LANE(0, x)
HIP_BUILD_LANE(1, y)
HIP_BUILD_LANE(2, z)
HIP_BUILD_LANE(3, w)
#undef HIP_BUILD_LANE

template <class Rust, class Cpp, std::size_t... Index>
constexpr bool vector_matches(std::index_sequence<Index...>) {
  if constexpr ((lane_matches<Index, Rust, Cpp>::value && ...)) {
    return sizeof(Cpp) == sizeof...(Index) * sizeof(std::declval<Cpp>().x);
  } else {
    return false;
  }
}

template <class Rust, std::size_t Len, class Cpp>
struct matching<rust_array<Rust, Len>, Cpp>
    : std::bool_constant<vector_matches<Rust, Cpp>(
          std::make_index_sequence<(Len < 5 ? Len : 5)>())> {};

template <class Rust, std::size_t Len, class Cpp>
struct matching<rust_array<Rust, Len>, Cpp[Len]> : std::bool_constant<type_matches<Rust, Cpp>> {};

// `std::complex` and its imitations have `real()` and `imag()`. HIP's own type is a vector.
template <class Part, class Cpp, class = void> struct has_parts : std::false_type {};
template <class Part, class Cpp>
struct has_parts<Part, Cpp, std::void_t<decltype(std::declval<const Cpp&>().imag())>>
    : std::bool_constant<sizeof(Cpp) == 2 * sizeof(Part) &&
                         std::is_same<decltype(+std::declval<const Cpp&>().imag()), Part>::value> {};

template <class Part, class Cpp>
struct matching<rust_complex<Part>, Cpp>
    : std::bool_constant<has_parts<Part, Cpp>::value || type_matches<rust_array<Part, 2>, Cpp>> {};

// After a mismatch, makes an error that every compiler words with the type in full.
template <class Cpp, bool Matches> struct the_cpp_type_is;
template <class Cpp> struct the_cpp_type_is<Cpp, true> {};

// Compares after rounding to Rust's type.
template <class Cpp, class Rust> constexpr bool float_equals(Cpp cpp, Rust rust) {
  return static_cast<Rust>(cpp) == rust;
}

// Compares by value, whatever the two types.
template <class Cpp, class Rust> constexpr bool integer_equals(Cpp cpp, Rust rust) {
  return is_integer<typename beneath<Cpp>::type> && (cpp > Cpp()) == (rust > Rust()) &&
         static_cast<std::uint64_t>(cpp) == static_cast<std::uint64_t>(rust);
}

// The parameters of a kernel.
template <class... Each> struct parameter_list {
  using kernel_pointer = void (*)(Each...);
  static constexpr std::size_t parameter_count = sizeof...(Each);
};
template <class... Each> parameter_list<Each...> kernel_parameters(void (*)(Each...));

// Those of a function of elements, which may take them by const reference.
template <class T> struct element { using type = T; };
template <class T> struct element<const T&> { using type = T; };
template <class Result, class... Each>
struct function_list : parameter_list<typename element<Each>::type...> {
  using result_type = Result;
};
template <class Result, class... Each>
function_list<Result, Each...> function_parameters(Result (*)(Each...));

// A parameter past the end passes, since the count's own assertion reports it.
template <class List, std::size_t Index> struct parameter_at { using type = void; };
template <class First, class... Rest> struct parameter_at<parameter_list<First, Rest...>, 0> {
  using type = First;
};
template <class First, class... Rest, std::size_t Index>
struct parameter_at<parameter_list<First, Rest...>, Index>
    : parameter_at<parameter_list<Rest...>, Index - 1> {};

template <class Result, class... Each, std::size_t Index>
struct parameter_at<function_list<Result, Each...>, Index>
    : parameter_at<parameter_list<typename element<Each>::type...>, Index> {};

template <class Rust, class List, std::size_t Index>
constexpr bool parameter_matches =
    Index >= List::parameter_count || type_matches<Rust, typename parameter_at<List, Index>::type>;

// Before version 17, clang hides a device variable of an unnamed namespace from the runtime, which
// then cannot find it. Its full name is the only sign of that.
#if defined(__HIP__) && defined(__clang__) && __clang_major__ < 17
template <auto* Variable> constexpr bool is_hidden() {
  return __builtin_strchr(__builtin_strchr(__PRETTY_FUNCTION__, '['), '(') != nullptr;
}
#define HIP_BUILD_IS_HIDDEN(...) ::hip_build::is_hidden<&__VA_ARGS__>()
#else
#define HIP_BUILD_IS_HIDDEN(...) false
#endif

// A linker keeps one of two template instances with the same name, and says nothing, though their
// code may differ. Each unit defines this member for its instances, so that it reports them.
template <class Pointer, Pointer Kernel> struct kernel_of_two_units {
  static char put_one_in_a_namespace;
};

}  // namespace hip_build
