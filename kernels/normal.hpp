// Normal numbers as a pure function of a state and an index, by the method of Box and Muller.
// Libraries differ in the last digit of a logarithm or a sine, so those are series here. Every
// step is one that IEEE 754 defines, with no product that a compiler could fuse into a sum.
#pragma once

#include "arithmetic.hpp"
#include "generate.hpp"
#include "held.hpp"
#include "random.hpp"

namespace hip_kernels {

// The sum of x^k * Coefficients::at(k) for k from `First` up to `End`, divided by x^First.
template <class Coefficients, unsigned End, unsigned First = 0, class Real>
__device__ inline Real series(Real x) {
  constexpr Real kCoefficient = Real(Coefficients::at(First));
  if constexpr (First + 1 == End) {
    return kCoefficient;
  } else {
    return multiply_add(series<Coefficients, End, First + 1>(x), x, kCoefficient);
  }
}

// -2 log(1 + f) / f, for 1 + f within a factor of sqrt(2) of 1. After the first term it
// interpolates at Chebyshev's nodes, and is right to 6e-8.
struct ShortLogarithm {
  static constexpr double at(unsigned k) {
    constexpr double kTerms[] = {-2,          0.99999994,   -0.666673422, 0.500022948, -0.399441004,
                                 0.331769764, -0.296695739, 0.283192933,  -0.175745308};
    return kTerms[k];
  }
};

// -4 atanh(s) / s, in s^2.
struct Logarithm {
  static constexpr double at(unsigned k) { return -4.0 / (2 * k + 1); }
};

// -2 log(m) in that range. A float has no time to divide.
__device__ inline float minus_two_log(float m) { return (m - 1) * series<ShortLogarithm, 9>(m - 1); }
__device__ inline double minus_two_log(double m) {
  const double s = (m - 1) / (m + 1);
  return s * series<Logarithm, 10>(s * s);
}

// Halving the exponent guesses 1 / sqrt(x) to 4%, and each of Newton's steps doubles the digits.
// Unlike the exact root, this has no branch.
__device__ inline float root(float x) {
  const float guess = reinterpret<float>(0x5f3759df - (reinterpret<uint32_t>(x) >> 1));
  float root = x * guess, half_inverse = guess / 2;
#pragma unroll
  for (unsigned step = 0; step < 2; step++) {
    const float error = multiply_add(-root, half_inverse, 0.5f);
    root = multiply_add(root, error, root);
    half_inverse = multiply_add(half_inverse, error, half_inverse);
  }
  return multiply_add(multiply_add(-root, root, x), half_inverse, root);
}
__device__ inline double root(double x) { return __builtin_sqrt(x); }

// cos(t) if `Odd` is 0, and sin(t) / t if it is 1, in t^2.
template <unsigned Odd>
struct Wave {
  static constexpr double at(unsigned k) {
    return k == 0 ? 1 : -at(k - 1) / ((2 * k + Odd) * (2 * k + Odd - 1));
  }
};

// Two independent numbers, from a word for their distance from zero and one for their direction.
template <class Real, class Word>
__device__ inline Pack<Real, 2> box_muller(Word distance, Word direction) {
  using Signed = std::make_signed_t<Word>;
  constexpr bool kSingle = sizeof(Real) == 4;
  constexpr unsigned kBits = 8 * sizeof(Word), kFraction = kSingle ? 23 : 52;
  constexpr Real kStep = kSingle ? 0x1p-32 : 0x1p-64;
  constexpr double kLn2 = 0.693147180559945309, kPi = 3.14159265358979324;

  // A number in (0, 1] is m * 2^e, with m within a factor of sqrt(2) of 1. e stays in its field.
  const Word bits = reinterpret<Word>(multiply_add(Real(distance), kStep, kStep / 2));
  const Word e = (bits - reinterpret<Word>(Real(0.707106781186547524))) >> kFraction << kFraction;
  const Real of_m = minus_two_log(reinterpret<Real>(Word(bits - e)));
  constexpr Real kPerBit = Real(-2 * kLn2 / double(Word(1) << kFraction));
  const Real length = root(multiply_add(Real(Signed(e)), kPerBit, of_m));

  // An angle within 45 degrees of an axis, which the two lowest bits choose.
  const Real radius = reinterpret<Real>(Word(reinterpret<Word>(length) ^ direction << (kBits - 1)));
  const Real t = Real(Signed((direction & ~Word(3)) | 2)) * Real(kPi / 2 * kStep);
  const Real along = radius * series<Wave<0>, kSingle ? 5 : 9>(t * t);
  const Real across = radius * t * series<Wave<1>, kSingle ? 5 : 9>(t * t);
  return {direction & 2 ? across : along, direction & 2 ? along : across};
}

// Numbers 2 * index and the next.
template <class Real>
__device__ inline Pack<Real, 2> normal_pair(uint64_t state, uint64_t index) {
  if constexpr (sizeof(Real) == 4) {
    const uint64_t word = random_word(state, index);
    return box_muller<Real>(uint32_t(word >> 32), uint32_t(word));
  } else {
    return box_muller<Real>(random_word(state, 2 * index), random_word(state, 2 * index + 1));
  }
}

// The numbers from `index` on, which is odd or not as `Odd` says. An odd one takes one more pair.
template <class T, unsigned Odd>
__device__ inline Held<T, kPack<T>> normal_pack(uint64_t state, uint64_t index) {
  constexpr unsigned kPairs = kPack<T> / 2 + Odd;
  Pack<Promoted<T>, 2> pairs[kPairs];
#pragma unroll
  for (unsigned j = 0; j < kPairs; j++) pairs[j] = normal_pair<Promoted<T>>(state, index / 2 + j);
  return Held<T, kPack<T>>::of([&](unsigned j) { return T(pairs[(j + Odd) / 2].at[(j + Odd) % 2]); });
}

template <class T>
__global__ void __launch_bounds__(kBlock)
    fill_normal(T* out, size_t n, uint64_t state, uint64_t first_index) {
  const auto one = [&](size_t i) {
    const auto pair = normal_pair<Promoted<T>>(state, (first_index + i) / 2);
    return T((first_index + i) % 2 ? pair.at[1] : pair.at[0]);
  };
  const auto even = [&](size_t i) { return normal_pack<T, 0>(state, first_index + i); };
  const auto odd = [&](size_t i) { return normal_pack<T, 1>(state, first_index + i); };
  if ((first_index + to_boundary(out)) % 2) {
    generate<kBatch>(out, n, one, odd);
  } else {
    generate<kBatch>(out, n, one, even);
  }
}

}  // namespace hip_kernels
