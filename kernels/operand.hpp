// Functions of single elements, and the arrays and numbers that they are applied to.
// src/operand.rs is the host's side of it.
#pragma once

#include "total.hpp"
#include "unaligned.hpp"

namespace hip_kernels {

// Element (r, c) is data[r * row_step + c * column_step]. The steps are chosen at run time, so
// one instance of a kernel serves a matrix, a row, a column and a scalar.
struct Operand {
  // Null for a number from the host, which is in the low bytes of `value`.
  const void* data;
  size_t row_step;
  uint64_t value;
  // 0 or 1.
  unsigned column_step;
};

template <unsigned N>
struct Operands {
  Operand at[N];
};

// Names input I of a function, whose type is T.
template <unsigned I, class T>
struct Slot {
  static constexpr unsigned kIndex = I;
  using Type = T;
};

template <unsigned I, class T, class... Rest>
struct Nth : Nth<I - 1, Rest...> {};
template <class T, class... Rest>
struct Nth<0, T, Rest...> {
  using Type = T;
};

// The base of an element function, which adds `__device__ static Result apply(Inputs...)`.
// Kernels call that only with elements of the operands: never on padding, or between rows.
template <class Result, class... Inputs>
struct Function {
  using Value = Result;
  template <unsigned I>
  using Input = typename Nth<I, Inputs...>::Type;
  static constexpr unsigned kArity = sizeof...(Inputs);
  // Whether a pack holds a whole number of each.
  static constexpr bool kFitsPacks = ((sizeof(Bits) % sizeof(Inputs) == 0) && ...);
  // The registers that hold one element of each input.
  static constexpr unsigned kRegisters = (((sizeof(Inputs) + 3) / 4) + ...);
};

template <class T>
struct Same : Function<T, T> {
  __device__ static T apply(T x) { return x; }
};

// Calls `load(slot)` for each input of F in turn, and then `use` with all that they returned.
// So the loads of all inputs are in flight together.
template <class F, unsigned I = 0, class Load, class Use, class... Done>
__device__ __forceinline__ auto with_inputs(const Load& load, const Use& use, const Done&... done) {
  if constexpr (I == F::kArity) {
    return use(done...);
  } else {
    using Next = Slot<I, typename F::template Input<I>>;
    return with_inputs<F, I + 1>(load, use, done..., load(Next{}));
  }
}

template <class T>
__device__ inline const T* address(const Operand& operand, size_t row, size_t column) {
  return static_cast<const T*>(operand.data) + row * operand.row_step +
         (operand.column_step ? column : 0);
}

template <class T>
__device__ inline T host_value(const Operand& operand) {
  const uint64_t bits = operand.value;
  T value{};
  if constexpr (sizeof(T) <= sizeof bits) {
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  }
  return value;
}

template <class T>
__device__ inline T element(const Operand& operand, size_t row, size_t column) {
  if (!operand.data) return host_value<T>(operand);
  return *address<T>(operand, row, column);
}

template <unsigned N, class T>
__device__ inline Pack<T, N> repeated(T value) {
  Pack<T, N> pack;
#pragma unroll
  for (T& each : pack.at) each = value;
  return pack;
}

// Loads N neighbours in a row, at any alignment.
template <class T, unsigned N>
__device__ inline Loaded<T, N> fetch(const Operand& operand, size_t row, size_t column) {
  if (!operand.column_step) {
    return reinterpret<Loaded<T, N>>(repeated<N>(element<T>(operand, row, column)));
  }
  const T* from = address<T>(operand, row, column);
  if constexpr (N * sizeof(T) == sizeof(Bits) && !kTuning.unaligned_loads) {
    const Bits* pack = reinterpret_cast<const Bits*>(from);
    if (to_boundary(reinterpret_cast<const char*>(from)) == 0) {
      return reinterpret<Loaded<T, N>>(load(pack));
    }
  }
  return load_unaligned<N>(from);
}

}  // namespace hip_kernels
