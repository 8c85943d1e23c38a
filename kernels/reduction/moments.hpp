// The operators for variances and norms. docs/algorithms.md has their bounds.
#pragma once

#include "operator.hpp"

namespace hip_kernels {

// The sums of d and of d * d in doubles, where d is a term's distance from a pivot. For a variance
// the pivot is a term of the same line, so a large mean costs no digits. Otherwise it is zero.
template <class V>
struct Moments {
  struct alignas(16) Total {
    double first, second;
  };
  using Result = std::conditional_t<std::is_same<Promoted<V>, float>::value, float, double>;
  static constexpr unsigned kResultBytes = sizeof(Result);
  static constexpr bool kIsCheap = false;

  // A double cannot hold every int64_t, so those are subtracted first.
  using Pivot = std::conditional_t<std::is_same<V, int64_t>::value, int64_t, double>;
  Pivot pivot;

  __device__ static double minus(double a, double b) { return a - b; }
  __device__ static double minus(int64_t a, int64_t b) {
    return a >= b ? double(uint64_t(a) - uint64_t(b)) : -double(uint64_t(b) - uint64_t(a));
  }

  __device__ static Total none() { return {}; }
  __device__ static Total join(Total a, Total b) {
    return {a.first + b.first, a.second + b.second};
  }

  // A pivot far from the mean costs digits, at worst as many as the line's length has. So a long
  // line takes the median of three terms, which no single outlier moves.
  template <class Sample>
  __device__ void begin(const Output& output, const Sample& sample) {
    constexpr double kLong = 1024;
    using Number = Promoted<V>;
    Number median = 0;
    if (output.statistic == kVariance) {
      median = Number(sample(0));
      if (output.per_term < 1 / kLong) {
        const Number b = Number(sample(1)), c = Number(sample(2));
        const Number low = smaller(b, c), high = b < c ? c : b;
        median = median < low ? low : smaller(median, high);
      }
    }
    pivot = Pivot(median);
  }

  template <unsigned N, class Term, class IsReal, class Index>
  __device__ __forceinline__ void add(Total& total, const Term& term, const IsReal& is_real,
                                      const Index&) const {
    Total part{};
#pragma unroll
    for (unsigned i = 0; i < N; i++) {
      if (is_real(i)) {
        const double distance = minus(Pivot(Promoted<V>(term(i))), pivot);
        part.first += distance;
        part.second += distance * distance;
      }
    }
    total = join(total, part);
  }

  template <class Store>
  __device__ static void finish(const Output& output, const Store& store) {
    store([&](Total total) {
      if (output.statistic == kNorm) return Result(sqrt(total.second));
      double dividend = total.first;
      if (output.statistic == kVariance) {
        // Finite terms whose squares overflow give infinity, and an infinite term gives NaN.
        const bool overflowed = __builtin_isfinite(total.first) && __builtin_isinf(total.second);
        dividend = total.second - (overflowed ? 0 : total.first * (total.first * output.per_term));
        if (dividend < 0) dividend = 0;
      }
      return Result(output.divided<Result>(dividend));
    });
  }
};

// The norm of doubles, whose squares need more range than a double has. Terms are scaled by
// 2^(-600 * level), with the level that suits the largest so far.
struct ScaledSquares {
  struct alignas(16) Total {
    double sum;
    int64_t level;
  };
  static constexpr unsigned kResultBytes = sizeof(double);
  static constexpr bool kIsCheap = false;
  static constexpr double kDown = 0x1p-600, kUp = 0x1p600;

  __device__ static Total none() { return {0, -1}; }
  __device__ static Total join(Total a, Total b) {
    const Total high = int(a.level) < int(b.level) ? b : a;
    const Total low = int(a.level) < int(b.level) ? a : b;
    const int gap = int(high.level) - int(low.level);
    return {high.sum + (gap == 0 ? low.sum : gap == 1 ? low.sum * kDown * kDown : 0), high.level};
  }

  template <class Sample>
  __device__ void begin(const Output&, const Sample&) {}

  template <unsigned N, class Term, class IsReal, class Index>
  __device__ __forceinline__ void add(Total& total, const Term& term, const IsReal& is_real,
                                      const Index&) const {
    double terms[N];
    int exponent = -1023;
#pragma unroll
    for (unsigned i = 0; i < N; i++) {
      terms[i] = is_real(i) ? term(i) : 0;
      const int own = int(reinterpret<uint64_t>(terms[i]) >> 52 & 0x7ff) - 1023;
      exponent = own > exponent ? own : exponent;
    }
    Total part{0, exponent > 400 ? 1 : exponent < -400 ? -1 : 0};
    const double scale = exponent > 400 ? kDown : exponent < -400 ? kUp : 1;
#pragma unroll
    for (double each : terms) part.sum += (each * scale) * (each * scale);
    total = join(total, part);
  }

  template <class Store>
  __device__ static void finish(const Output&, const Store& store) {
    store([](Total total) {
      return sqrt(total.sum) * (total.level > 0 ? kUp : total.level < 0 ? kDown : 1);
    });
  }
};

// The square of any other type fits in a double.
template <class V>
using Norm = std::conditional_t<std::is_same<V, double>::value, ScaledSquares, Moments<V>>;

}  // namespace hip_kernels
