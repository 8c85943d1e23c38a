// Moving a tile between global and shared memory, whatever its shape.
#pragma once

#include <type_traits>

#include "pack.hpp"

namespace hip_kernels {

// Blocks that must fit on a unit. That leaves a thread 48 registers on gfx906 and on NVIDIA, and
// keeps a compiler from saving more by issuing loads one at a time.
constexpr unsigned kResident = 5;

// Divides by a number that is fixed for a block. Dividend times divisor must be under 2^31.
struct Divider {
  unsigned factor;

  __device__ explicit Divider(unsigned divisor) : factor(0x80000000u / divisor + 1) {}
  __device__ unsigned operator()(unsigned dividend) const { return __umulhi(2 * dividend, factor); }
};

// A matrix's rows laid end to end, as a block sees them from the element that it calls slot 0.
// Slots are under `kSlots`.
struct FlatRows {
  static constexpr unsigned kSlots = (1 << 15) - 1;
  // Of slot 0.
  size_t row, col;
  // Rows start where `slot + shift` is a multiple of `period`. Long rows are shortened to fit.
  unsigned period, shift;
  Divider by_period;

  __device__ FlatRows(size_t index, size_t cols)
      : row(index / cols),
        col(index - row * cols),
        period(smaller<size_t>(cols, kSlots + 1)),
        shift(col == 0 ? 0 : period - smaller<size_t>(cols - col, period - 1)),
        by_period(period) {}

  // The rows that start after slot 0, up to and at this slot.
  __device__ unsigned rows_to(unsigned slot) const { return by_period(slot + shift); }
  // The slots of its row before this one, or some number over `slot` if the row began before 0.
  __device__ unsigned slots_before(unsigned slot) const {
    return slot + shift - rows_to(slot) * period;
  }
};

// N elements that one instruction moves.
template <class T, unsigned N>
struct alignas(N * sizeof(T)) Aligned {
  T at[N];
};

// The widest word. Kernels that only move elements are compiled for this and the unsigned integers.
struct alignas(16) WideWord {
  uint64_t low, high;
};

// The block calls `put(i, get(i))` for each i from `begin` up to `end`. Thread t takes t,
// t + kBlock and so on, and has N calls of `get` in flight. `begin` is at most kBlock.
template <unsigned N, class Get, class Put>
__device__ inline void move(unsigned begin, unsigned end, Get get, Put put) {
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < end; first += N * kBlock) {
    decltype(get(0)) held[N] = {};
#pragma unroll
    for (unsigned k = 0, i = first; k < N; k++, i += kBlock) {
      if ((k > 0 || i >= begin) && i < end) held[k] = get(i);
    }
#pragma unroll
    for (unsigned k = 0, i = first; k < N; k++, i += kBlock) {
      if ((k > 0 || i >= begin) && i < end) put(i, held[k]);
    }
  }
}

// A thread copies `count` words from global to shared memory, each side with its own step. It has
// all of them in flight if the target can copy them directly, and N otherwise.
template <int N, class Word>
__device__ inline void stage(int count, const Word* from, size_t from_step, Word* to,
                             unsigned to_step) {
  if constexpr (kCopiesDirectly && sizeof(Word) >= 4) {
#pragma unroll 4
    for (; count > 0; count--, from += from_step, to += to_step) start_copy(to, from);
    finish_copies();
  } else {
#pragma unroll 1
    for (; count > 0; count -= N) {
      // AMD's compiler would keep an array of structs in memory.
      using Held = std::conditional_t<sizeof(Word) == sizeof(Bits), Bits, Word>;
      Held held[N] = {};
      from_step = opaque(from_step), to_step = opaque(to_step);
#pragma unroll
      for (int k = 0; k < N; k++, from += from_step) {
        if (k < count) held[k] = *reinterpret_cast<const Held*>(from);
      }
#pragma unroll
      for (int k = 0; k < N; k++, to += to_step) {
        if (k < count) *reinterpret_cast<Held*>(to) = held[k];
      }
    }
  }
}

}  // namespace hip_kernels
