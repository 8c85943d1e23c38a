// Sums of rows by label, with no float atomics.
//
// The rows' numbers are sorted by label. Each label's rows are cut into pieces, a block sums a
// strip of a piece's columns, and a second kernel sums each label's pieces.
#include "label_order.hpp"
#include "tile.hpp"
#include "total.hpp"

namespace hip_kernels {

// 64-bit words that the host provides for each thread's totals of a piece.
constexpr unsigned kPartialWords = 4;

struct LabelPlan {
  size_t cols, pitch, sums_pitch;
  // The places between two labels' starts.
  size_t starts_step;
  unsigned labels;
  unsigned piece_rows;
  // Places for pieces: rows / piece_rows + labels.
  unsigned places;
  unsigned strips;
  // 2^lane_bits threads stand across a strip, each with a pack of sums.
  unsigned lane_bits;
  // Whether every row is whole, aligned packs.
  bool packed;
};

// Where a label's entries and pieces are.
struct Label {
  unsigned start, count, first_place;

  __device__ Label(const int64_t* starts, unsigned label, const LabelPlan& plan)
      : start(starts[label * plan.starts_step]),
        count(starts[(label + 1) * plan.starts_step] - start),
        first_place(start / plan.piece_rows + label) {}
};

// A thread's place in its block, and the totals of its columns.
template <class S>
struct Strip {
  static constexpr unsigned N = kPack<S>;
  using Totals = Pack<Total<S>, N>;
  static_assert(sizeof(Totals) <= kPartialWords * 8, "the host's scratch holds the totals");

  unsigned lanes, height, level;
  // The block's place or label, and the thread's pack among a row's `packs`.
  unsigned job;
  size_t pack, packs;
  Totals totals{};

  __device__ explicit Strip(const LabelPlan& plan)
      : lanes(1 << plan.lane_bits),
        height(kBlock >> plan.lane_bits),
        level(threadIdx.x >> plan.lane_bits),
        job(block_index() / plan.strips),
        pack(size_t(block_index() % plan.strips) * lanes + (threadIdx.x & (lanes - 1))),
        packs((plan.cols + N - 1) / N) {}

  __device__ void add(const Totals& more) {
#pragma unroll
    for (unsigned j = 0; j < N; j++) totals.at[j] += more.at[j];
  }

  // Adds up the first `levels` levels. Returns whether this thread has a pack of the result.
  __device__ bool join(unsigned levels) {
    __shared__ Bits room[kBlock / 2 * sizeof(Totals) / sizeof(Bits)];
    Totals* table = reinterpret_cast<Totals*>(room);
    for (unsigned half = height / 2; half > 0; half /= 2) {
      if (half >= levels) continue;
      if (level >= half && level < 2 * half) table[threadIdx.x - half * lanes] = totals;
      __syncthreads();
      if (level < half) add(table[threadIdx.x]);
      __syncthreads();
    }
    return level == 0 && pack < packs;
  }
};

template <class T, class S>
__global__ void __launch_bounds__(kBlock, kResident)
    sum_pieces(const T* matrix, const uint64_t* sorted, const int64_t* starts, uint64_t* partials,
               LabelPlan plan) {
  Strip<S> strip(plan);
  constexpr unsigned N = Strip<S>::N;
  if (strip.job >= plan.places) return;
  // A label's first place is at least its number, and at most `spare` more.
  const unsigned spare = plan.places - plan.labels, lowest = strip.job - smaller(strip.job, spare);
  const unsigned later = count_leading(smaller(strip.job, plan.labels - 1) - lowest, [&](unsigned i) {
    return Label(starts, lowest + 1 + i, plan).first_place <= strip.job;
  });
  const Label label(starts, lowest + later, plan);
  const size_t skipped = size_t(strip.job - label.first_place) * plan.piece_rows;
  if (skipped >= label.count) return;
  const unsigned rows = smaller<size_t>(plan.piece_rows, label.count - skipped);
  const uint64_t* entries = sorted + label.start + skipped;

  const size_t col = strip.pack * N;
  const auto add_rows = [&](auto load_terms) {
    // The numbers of a batch's rows are loaded while the batch before is on its way.
    uint32_t row[kBatch];
    const auto find_rows = [&](unsigned first) {
#pragma unroll
      for (unsigned k = 0; k < kBatch; k++) {
        row[k] = uint32_t(entries[smaller(first + k * strip.height, rows - 1)]);
      }
    };
    find_rows(strip.level);
#pragma unroll 1
    for (unsigned first = strip.level; first < rows; first += kBatch * strip.height) {
      Aligned<T, N> terms[kBatch];
#pragma unroll
      for (unsigned k = 0; k < kBatch; k++) {
        terms[k] = load_terms(matrix + row[k] * plan.pitch + col);
      }
      find_rows(first + kBatch * strip.height);
#pragma unroll
      for (unsigned k = 0; k < kBatch; k++) {
        if (first + k * strip.height >= rows) break;
#pragma unroll
        for (unsigned j = 0; j < N; j++) strip.totals.at[j] += widen(Promoted<T>(terms[k].at[j]));
      }
    }
  };
  if (col < plan.cols && plan.packed) {
    add_rows([](const T* from) { return *reinterpret_cast<const Aligned<T, N>*>(from); });
  } else if (col < plan.cols) {
    // Past the last column it is read again, into totals that are not used.
    const unsigned last = smaller<size_t>(N, plan.cols - col) - 1;
    add_rows([&](const T* from) {
      Aligned<T, N> terms;
#pragma unroll
      for (unsigned j = 0; j < N; j++) terms.at[j] = from[smaller(j, last)];
      return terms;
    });
  }
  if (strip.join(rows)) {
    using Totals = typename Strip<S>::Totals;
    reinterpret_cast<Totals*>(partials)[strip.job * strip.packs + strip.pack] = strip.totals;
  }
}

template <class S>
__global__ void __launch_bounds__(kBlock)
    sum_labels(const uint64_t* partials, const int64_t* starts, S* sums, uint64_t* counts,
               LabelPlan plan) {
  Strip<S> strip(plan);
  constexpr unsigned N = Strip<S>::N;
  if (strip.job >= plan.labels) return;
  const Label label(starts, strip.job, plan);
  if (strip.pack == 0 && strip.level == 0) counts[strip.job] = label.count;
  const unsigned pieces = (size_t(label.count) + plan.piece_rows - 1) / plan.piece_rows;
  if (strip.pack < strip.packs) {
    const auto* column = reinterpret_cast<const typename Strip<S>::Totals*>(partials) + strip.pack;
#pragma unroll 4
    for (unsigned piece = strip.level; piece < pieces; piece += strip.height) {
      strip.add(column[(label.first_place + piece) * strip.packs]);
    }
  }
  if (!strip.join(pieces)) return;
#pragma unroll
  for (unsigned j = 0; j < N; j++) {
    const size_t col = strip.pack * N + j;
    if (col < plan.cols) sums[strip.job * plan.sums_pitch + col] = S(strip.totals.at[j]);
  }
}

}  // namespace hip_kernels

using namespace hip_kernels;
