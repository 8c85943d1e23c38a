// The one kernel behind every map. A thread writes one aligned pack of the output, or the part of
// it that lies in the view. src/map/plan.rs is the host's side of it.
#pragma once

#include "held.hpp"
#include "operand.hpp"

namespace hip_kernels {

// Blocks in a strip of a row.
constexpr unsigned kStripBlocks = 64;

// Threads count through the output in elements, `span` to a row. `by_rows`, the count skips the gaps:
// each row starts anew from the boundary before it, and `span` has room for that. Otherwise there
// are no gaps, `span` is `cols`, and a pack can hold elements of several rows.
struct MapPlan {
  size_t rows, cols, pitch, span, len;
  // (2^64 - 1) / span.
  uint64_t reciprocal;
  // The elements from the last boundary to the first one, and those between two boundaries less 1.
  unsigned lead, boundary_mask;
  // The smaller of `cols` and a pack's length, and 2^16 over that, rounded up.
  unsigned period, period_reciprocal;
  // If not 0, a row is this many strips, and blocks go down each strip before they start the next.
  // So the part of a long repeated row that they read stays in the cache.
  unsigned strips;
  bool by_rows;
};

template <class F, unsigned I = 0>
constexpr size_t largest_element() {
  if constexpr (I == F::kArity) {
    return sizeof(typename F::Value);
  } else {
    constexpr size_t own = sizeof(typename F::template Input<I>);
    return own > largest_element<F, I + 1>() ? own : largest_element<F, I + 1>();
  }
}

// The elements of a thread: the largest power of two that one access moves of every operand.
template <class F, unsigned N = sizeof(Bits)>
constexpr unsigned map_pack() {
  if constexpr (N == 1 || N * largest_element<F>() <= sizeof(Bits)) {
    return N;
  } else {
    return map_pack<F, N / 2>();
  }
}

// Where a thread's N elements are. Those before `first` and from `end` on are outside the view.
template <unsigned N>
struct PackPlace {
  // Of element 0. The column is negative if that is before the view.
  size_t row = 0;
  ptrdiff_t column;
  unsigned first, end;
  // Element j is (phase + j) / period rows further down.
  int phase;
  // What holds for each pack of the wave that is not empty.
  bool all_whole, all_in_one_row;

  __device__ explicit PackPlace(const MapPlan& plan) {
    unsigned block = block_index();
    if (plan.strips && block / kStripBlocks < plan.rows * plan.strips) {
      const unsigned turn = block / kStripBlocks, rows = plan.rows;
      block = (turn % rows * plan.strips + turn / rows) * kStripBlocks + block % kStripBlocks;
    }
    const size_t count = (size_t(block) * kBlock + threadIdx.x) * N;
    const ptrdiff_t index = plan.by_rows ? count : count - plan.lead;
    column = index;
    if (plan.rows > 1 && index > 0) {
      row = size_t(static_cast<unsigned __int128>(size_t(index)) * plan.reciprocal >> 64);
      column -= row * plan.span;
      if (size_t(column) >= plan.span) row++, column -= plan.span;
    }
    ptrdiff_t left = plan.len - index;
    if (plan.by_rows) {
      column -= (plan.lead + unsigned(row) * unsigned(plan.pitch)) & plan.boundary_mask;
      left = row < plan.rows ? plan.cols - column : 0;
    }
    first = column < 0 ? -int(column) : 0;
    end = left < ptrdiff_t(N) ? left < 0 ? 0 : unsigned(left) : N;
    const ptrdiff_t past_end = column + plan.period - plan.cols;
    phase = plan.period == N && past_end < 0 ? 0 : int(past_end);
    all_whole = in_all_lanes(is_whole() || is_empty());
    all_in_one_row = plan.by_rows || in_all_lanes(phase == 0 && plan.period == N);
  }

  __device__ bool is_empty() const { return first >= end; }
  __device__ bool is_whole() const { return first == 0 && end == N; }

  // The element in the view that is nearest to element j. It stands in for one outside.
  __device__ unsigned nearest(unsigned j) const { return smaller(j < first ? first : j, end - 1); }
};

// Reads an operand in two steps, so that the simple loads of all operands are in flight together.
// A wave takes one path through them, which is less work than two.
template <class T, unsigned N>
struct Reader {
  const T* from;
  const Operand& operand;
  unsigned step;
  // How far the next row's start is from where this row would go on. Where 32 bits are too few for
  // that, the plan goes by rows, and it does not matter.
  int jump;
  bool in_line, plain;
  Held<T, N> held{};
  // The element of a scalar, or of a column within one row.
  std::conditional_t<sizeof(T) == 2, uint32_t, T> single{};

  __device__ Reader(const Operand& operand, const PackPlace<N>& place, const MapPlan& plan)
      : from(address<T>(operand, place.row, place.column)),
        operand(operand),
        step(operand.column_step),
        jump(int(operand.row_step - step * plan.cols)),
        in_line(jump == 0 || place.all_in_one_row),
        plain(step && in_line && place.all_whole) {
    using Single = std::conditional_t<sizeof(T) == 2, uint16_t, T>;
    if (operand.data && in_line && !step) single = *reinterpret_cast<const Single*>(from);
    if (!plain) return;
    using Whole = Sized<sizeof held>;
    if constexpr (N > 1 && !std::is_void<Whole>::value && !kTuning.unaligned_loads) {
      if (reinterpret_cast<uintptr_t>(from) % sizeof(Whole) == 0) {
        const Whole whole = *reinterpret_cast<const Whole*>(from);
        held = reinterpret<Held<T, N>>(whole);
        return;
      }
    }
    held = reinterpret<Held<T, N>>(load_unaligned<N>(from));
  }

  __device__ Held<T, N> finish(const PackPlace<N>& place, const MapPlan& plan) const {
    if (plain) return held;
    const auto repeat = [](T value) { return Held<T, N>::of([=](unsigned) { return value; }); };
    if (!operand.data) return repeat(host_value<T>(operand));
    if (in_line && !step) {
      if constexpr (sizeof(T) == 2) {
        return repeat(reinterpret<T>(uint16_t(opaque(single))));
      } else {
        return repeat(single);
      }
    }
    return Held<T, N>::of([&](unsigned j) {
      const unsigned k = place.nearest(j), down = (place.phase + k) * plan.period_reciprocal >> 16;
      return from[int(down * jump + k * step)];
    });
  }
};

template <class F, unsigned N, class... T>
__device__ inline Held<typename F::Value, N> apply_to_each(const Held<T, N>&... inputs) {
  return Held<typename F::Value, N>::of([&](unsigned j) { return F::apply(inputs[j]...); });
}

template <class F>
__global__ void __launch_bounds__(kBlock)
    map_elements(Operands<F::kArity> inputs, typename F::Value* out, MapPlan plan) {
  constexpr unsigned N = map_pack<F>();
  const PackPlace<N> place(plan);
  if (place.is_empty()) return;

  const auto begin = [&](auto slot) {
    using Input = decltype(slot);
    return Reader<typename Input::Type, N>(inputs.at[Input::kIndex], place, plan);
  };
  const auto finish = [&](const auto&... readers) {
    return apply_to_each<F, N>(readers.finish(place, plan)...);
  };
  const auto results = with_inputs<F>(begin, finish);

  out += place.row * plan.pitch + place.column;
  using Whole = Sized<sizeof results>;
  if constexpr (!std::is_void<Whole>::value) {
    if (place.is_whole()) {
      if constexpr (sizeof results == sizeof(Bits)) {
        store(reinterpret_cast<Bits*>(out), reinterpret<Bits>(results));
      } else {
        *reinterpret_cast<Whole*>(out) = reinterpret<Whole>(results);
      }
      return;
    }
  }
#pragma unroll
  for (unsigned j = 0; j < N; j++) {
    if (place.first <= j && j < place.end) out[j] = results[j];
  }
}

}  // namespace hip_kernels

// Compiles the kernel for an element function. Rust's `linked_map!` finds it by `name`. The assertion
// completes a parameter's type, without which clang 15 misnames the kernel's handle.
#define HIP_KERNELS_MAP(name, ...)                                                     \
  static_assert(sizeof(::hip_kernels::Operands<__VA_ARGS__::kArity>) > 0);             \
  extern "C" unsigned name##_pack() { return ::hip_kernels::map_pack<__VA_ARGS__>(); } \
  extern "C" const void* name() { return (const void*)&::hip_kernels::map_elements<__VA_ARGS__>; }
