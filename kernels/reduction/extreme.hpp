// The operator for minima, maxima and their indices. As in NumPy, a NaN beats every number, and
// the first of equal terms wins.
#pragma once

#include <limits>

#include "operator.hpp"

namespace hip_kernels {

// It finds the largest. For the smallest, terms are mirrored on the way in and out.
template <class V>
struct Extreme {
  using Key = Promoted<V>;
  static constexpr bool kIsFloat = std::is_floating_point<Key>::value;
  static constexpr Key kLowest =
      kIsFloat ? -std::numeric_limits<Key>::infinity() : std::numeric_limits<Key>::lowest();
  static constexpr unsigned kResultBytes = sizeof(V);
  static constexpr bool kIsCheap = true;

  struct alignas(sizeof(Key) == 8 ? 16 : 4) Total {
    Key key;
    // In halves, which leaves no padding beside a float.
    uint32_t low, high;

    __device__ uint64_t index() const { return uint64_t(high) << 32 | low; }
  };

  Key mirror;

  __device__ static Key mirror_for(const Output& output) {
    const bool smallest = output.statistic == kMin || output.statistic == kArgMin;
    return smallest ? -1 : kIsFloat ? 1 : 0;
  }
  __device__ static Key mirrored(Key key, Key mirror) {
    if constexpr (kIsFloat) {
      return key * mirror;
    } else {
      return key ^ mirror;
    }
  }
  __device__ static bool beats(Key a, Key b) { return !(a <= b) & (b == b); }

  // If this wins, all terms are the lowest, and 0 is the first of them.
  __device__ static Total none() { return {kLowest, 0, 0}; }
  __device__ static Total join(Total a, Total b) {
    const bool second = beats(b.key, a.key) | (!beats(a.key, b.key) & (b.index() < a.index()));
    return {second ? b.key : a.key, second ? b.low : a.low, second ? b.high : a.high};
  }

  template <class Sample>
  __device__ void begin(const Output& output, const Sample&) {
    mirror = mirror_for(output);
  }

  struct Winner {
    Key key;
    unsigned term;
  };

  // The winner of N terms from `First` on. In pairs, few comparisons wait for each other.
  template <unsigned First, unsigned N, class Term, class IsReal>
  __device__ __forceinline__ Winner winner_of(const Term& term, const IsReal& is_real) const {
    if constexpr (N == 1) {
      const Key key = mirrored(Key(is_real(First) ? term(First) : V{}), mirror);
      return {First > 0 || is_real(0) ? key : kLowest, First};
    } else {
      const Winner left = winner_of<First, N / 2>(term, is_real);
      const Winner right = winner_of<First + N / 2, N - N / 2>(term, is_real);
      const bool wins = is_real(First + N / 2) & beats(right.key, left.key);
      return {wins ? right.key : left.key, wins ? right.term : left.term};
    }
  }

  template <unsigned N, class Term, class IsReal, class Index>
  __device__ __forceinline__ void add(Total& total, const Term& term, const IsReal& is_real,
                                      const Index& index) const {
    const Winner winner = winner_of<0, N>(term, is_real);
    const uint64_t at = index(winner.term);
    total = join(total, {winner.key, uint32_t(at), uint32_t(at >> 32)});
  }

  template <class Store>
  __device__ static void finish(const Output& output, const Store& store) {
    if (output.statistic == kArgMin || output.statistic == kArgMax) {
      store([](Total total) { return int64_t(total.index()); });
    } else {
      store([&](Total total) { return V(mirrored(total.key, mirror_for(output))); });
    }
  }
};

}  // namespace hip_kernels
