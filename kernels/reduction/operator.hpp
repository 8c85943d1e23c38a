// What the kernels ask of an operator, and the sum and the user's own as two of them.
//
// An operator is a template over the type of its terms, with these members:
//
//   Total                  What some terms come to. It has no padding, and at most 16 bytes.
//   none()                 The total of no terms.
//   join(a, b)             The total of both. It is associative and commutative.
//   begin(output, sample)  Readies an object for one row or column. `sample(0)`, `sample(1)` and
//                          `sample(2)` are terms from its start, middle and end.
//   add<N>(total, term, is_real, index)
//                          Adds `term(i)` for each i below N that `is_real(i)`, and calls `term`
//                          for no other. Only term 0 may be unreal and have real ones after it.
//                          `index(i)` is a term's place in the line, and grows with i.
//   finish(output, store)  Calls `store` with a function from a total to a result.
//   kResultBytes           The size of its narrowest result.
//   kIsCheap               Whether `add` takes little time and few registers.
#pragma once

#include <limits>

#include "../operand.hpp"

namespace hip_kernels {

// One operator gives several of these, so that fewer kernels are compiled.
enum Statistic : unsigned { kSum, kMean, kVariance, kNorm, kMin, kMax, kArgMin, kArgMax, kFold };

struct Output {
  void* results;
  // What a mean or a variance is divided by, its inverse, and the inverse of the number of terms.
  double divisor, inverse, per_term;
  Statistic statistic;
  // Whether each sum also replaces its first term.
  bool in_place;

  // A product is far cheaper than a quotient, and a float does not show the difference.
  template <class Result>
  __device__ double divided(double x) const {
    return sizeof(Result) == 4 ? x * inverse : x / divisor;
  }
};

template <class V>
struct Sum {
  using Total = hip_kernels::Total<V>;
  using Result = std::conditional_t<std::is_integral<V>::value, int64_t, Promoted<V>>;
  static constexpr unsigned kResultBytes = sizeof(Result);
  static constexpr bool kIsCheap = true;

  __device__ static Total none() { return {}; }
  __device__ static Total join(Total a, Total b) {
    a += b;
    return a;
  }

  template <class Sample>
  __device__ void begin(const Output&, const Sample&) {}

  template <unsigned N, class Term, class IsReal, class Index>
  __device__ __forceinline__ void add(Total& total, const Term& term, const IsReal& is_real,
                                      const Index&) const {
    Pack<V, N> terms;
#pragma unroll
    for (unsigned i = 0; i < N; i++) terms.at[i] = is_real(i) ? term(i) : V{};
    total += total_of(terms);
  }

  template <class Store>
  __device__ static void finish(const Output& output, const Store& store) {
    store([&](Total total) {
      const Result result = rounded(output, total);
      // Which NaN comes out depends on the instructions, which differ between a kernel's paths.
      constexpr Result kNan = std::numeric_limits<Result>::quiet_NaN();
      return result == result ? result : kNan;
    });
  }

  __device__ static Result rounded(const Output& output, Total total) {
    if constexpr (std::is_same<Total, Guarded>::value) {
      if (output.statistic == kMean) {
        const bool plain = __builtin_isfinite(total.plain);
        const double mean = output.divided<Result>(plain ? total.plain : total.scaled);
        return plain ? mean : mean * Guarded::kScale;
      }
    } else if constexpr (std::is_same<Total, double>::value) {
      if (output.statistic == kMean) total = output.divided<Result>(total);
    }
    return Result(total);
  }
};

// The operator whose `join` is the element function `Join`. It needs no identity.
template <class Join>
struct Fold {
  template <class V>
  struct Of {
    static_assert(std::is_same<V, typename Join::Value>::value && Join::kArity == 2,
                  "an operator takes two results of the function, and gives one");
    static_assert(8 % sizeof(V) == 0, "the values of an operator have 1, 2, 4 or 8 bytes");
    using Word = std::conditional_t<sizeof(V) <= 4, uint32_t, uint64_t>;
    using Values = Pack<V, sizeof(Word) / sizeof(V)>;
    struct alignas(2 * sizeof(Word)) Total {
      Word bits, some;
    };
    static constexpr unsigned kResultBytes = sizeof(V);
    static constexpr bool kIsCheap = false;

    __device__ static Total of(V value) { return {reinterpret<Word>(Values{{value}}), 1}; }
    __device__ static V value(Total total) { return reinterpret<Values>(total.bits).at[0]; }

    __device__ static Total none() { return {}; }
    __device__ static Total join(Total a, Total b) {
      return a.some && b.some ? of(Join::apply(value(a), value(b))) : a.some ? a : b;
    }

    template <class Sample>
    __device__ void begin(const Output&, const Sample&) {}

    template <unsigned N, class Term, class IsReal, class Index>
    __device__ __forceinline__ void add(Total& total, const Term& term, const IsReal& is_real,
                                        const Index&) const {
#pragma unroll
      for (unsigned i = 0; i < N; i++) {
        if (is_real(i)) total = join(total, of(term(i)));
      }
    }

    template <class Store>
    __device__ static void finish(const Output&, const Store& store) {
      store([](Total total) { return value(total); });
    }
  };
};

}  // namespace hip_kernels
