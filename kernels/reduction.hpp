// Reductions of any element function with any operator, over rows, columns or a whole matrix.
#pragma once

#include "reduction/extreme.hpp"
#include "reduction/long_columns.hpp"
#include "reduction/long_rows.hpp"
#include "reduction/moments.hpp"
#include "reduction/short_columns.hpp"
#include "reduction/short_rows.hpp"

namespace hip_kernels {

// What the planner needs to know of an instance.
struct Sizes {
  unsigned total_bytes, neighbours;
  bool is_light;
};

template <class Op, class F>
constexpr Sizes sizes_of() {
  static_assert(F::kArity <= kMostInputs, "a function that is reduced has at most four parameters");
  static_assert(F::kFitsPacks && sizeof(Lead<F>) > 1,
                "a parameter of a function that is reduced has 2, 4, 8 or 16 bytes, or 1 if it is "
                "not the first");
  return {sizeof(typename Op::Total), kNeighbours<Op>, kIsLight<Op, F>};
}

}  // namespace hip_kernels

// Compiles the four kernels for an operator and an element function. They take the same
// parameters but for their plans. Rust's `linked_reduction!` finds them by `name`.
// The assertion completes a parameter's type, without which clang 15 misnames the kernels' handles.
#define HIP_KERNELS_REDUCTION(name, Operator, ...)                             \
  using name##_function = __VA_ARGS__;                                         \
  using name##_operator = Operator<name##_function::Value>;                    \
  extern "C" ::hip_kernels::Sizes name##_sizes() {                             \
    return ::hip_kernels::sizes_of<name##_operator, name##_function>();        \
  }                                                                            \
  static_assert(sizeof(::hip_kernels::Operands<name##_function::kArity>) > 0); \
  HIP_KERNELS_EXPORT(name, short_rows)                                         \
  HIP_KERNELS_EXPORT(name, long_rows)                                          \
  HIP_KERNELS_EXPORT(name, short_columns)                                      \
  HIP_KERNELS_EXPORT(name, long_columns)

#define HIP_KERNELS_EXPORT(name, kernel)                                                   \
  extern "C" const void* name##_##kernel() {                                               \
    return (const void*)&::hip_kernels::reduce_##kernel<name##_operator, name##_function>; \
  }
