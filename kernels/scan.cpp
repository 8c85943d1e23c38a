// Running sums along rows.
//
// The rows are laid end to end and cut into tiles. A block loads a tile into shared memory, where
// each thread takes a run of consecutive slots and starts from zero wherever a row starts.
#include "look_back.hpp"
#include "tile.hpp"

namespace hip_kernels {

struct ScanPlan {
  // Elements in all, and in a row.
  size_t len, cols;
  // Elements between the end of a row and the start of the next.
  size_t in_gap, out_gap;
  unsigned tiles;
  // Packs of sums that a thread takes. An odd number keeps threads to different banks.
  unsigned packs;
  // Elements in a tile: all its slots if rows go on from tile to tile, or else whole rows that
  // leave a cache line free.
  unsigned tile_len;
  // How far ahead to prefetch, in elements. It is zero if the input has gaps.
  unsigned ahead;
  bool exclusive;
};

// Where a tile's slots lie in the matrix. Slot 0 starts a cache line of a dense output, so it may
// lie before the tile's first element.
struct Window : FlatRows {
  // The index of slot 0 among all elements. Like `row`, it wraps if that is before the first.
  size_t origin;
  // The slots that hold the tile's elements.
  unsigned begin, end;

  // Going `lead` rows on and back again keeps the index from being negative.
  __device__ Window(const ScanPlan& plan, unsigned tile, unsigned lead, bool linked)
      : FlatRows(size_t(tile) * plan.tile_len + lead * (plan.cols - 1), plan.cols),
        origin(size_t(tile) * plan.tile_len - lead),
        begin(linked && tile > 0 ? 0 : lead),
        end(smaller<size_t>(plan.tile_len + (linked ? 0 : lead), plan.len - origin)) {
    row -= lead;
  }

  // If the elements lie in `matrix` as in the tile, aligned and with no gaps, this calls
  // `packs(slot_0, first, end)` for the whole packs of N, and `single(slot, element)` for those
  // at the two ends. Otherwise it calls `singles` with a function from a slot to its element.
  template <unsigned N, class T, class Packs, class Single, class Singles>
  __device__ void visit(T* matrix, size_t gap, Packs packs, Single single, Singles singles) const {
    const size_t base = origin + row * gap;
    const uintptr_t slot_0 =
        reinterpret_cast<uintptr_t>(matrix) + (base + rows_to(begin) * gap) * sizeof(T);
    const bool gapless = gap == 0 || rows_to(begin) == rows_to(end - 1);
    const unsigned first = (begin + N - 1) / N, last = end / N;
    if (gapless && slot_0 % (N * sizeof(T)) == 0 && first <= last) {
      T* start = matrix + ptrdiff_t(base + rows_to(begin) * gap);
      packs(start, first, last);
      const unsigned head = first * N - begin;
      const unsigned slot = threadIdx.x + (threadIdx.x < head ? begin : last * N - head);
      if (slot < end) single(slot, start[slot]);
    } else {
      singles([&](unsigned slot) -> T& { return matrix[base + slot + rows_to(slot) * gap]; });
    }
  }
};

// The block sets `to[i]` to `convert(*address(i))`, as `move` would. That is complete after
// `finish_copies`. Where it can, it copies a word directly, and widens it in place if need be.
template <unsigned N, class Address, class To, class Convert>
__device__ inline void stage_each(unsigned begin, unsigned end, Address address, To* to,
                                  Convert convert) {
  using From = std::decay_t<decltype(*address(0))>;
  if constexpr (kCopiesDirectly && sizeof(From) >= 4) {
    const unsigned first = threadIdx.x + (threadIdx.x < begin ? kBlock : 0);
    const auto place = [&](unsigned i) { return reinterpret_cast<From*>(to + i); };
#pragma unroll 4
    for (unsigned i = first; i < end; i += kBlock) start_copy(place(i), address(i));
    if constexpr (sizeof(From) < sizeof(To)) {
      finish_copies();
#pragma unroll 4
      for (unsigned i = first; i < end; i += kBlock) to[i] = convert(*place(i));
    }
  } else {
    move<N>(
        begin, end, [&](unsigned i) { return *address(i); },
        [&](unsigned i, auto word) { to[i] = convert(word); });
  }
}

template <class T, class S>
__device__ inline void load_window(const Window& window, const T* in, size_t gap, S* slots) {
  constexpr unsigned N = kPack<S>;
  const auto to_sum = [](T term) { return S(Promoted<T>(term)); };
  const auto packs = [&](const T* start, unsigned first, unsigned end) {
    stage_each<6>(
        first, end, [&](unsigned i) { return reinterpret_cast<const Aligned<T, N>*>(start) + i; },
        reinterpret_cast<Aligned<S, N>*>(slots), [&](Aligned<T, N> terms) {
          Aligned<S, N> sums;
#pragma unroll
          for (unsigned j = 0; j < N; j++) sums.at[j] = to_sum(terms.at[j]);
          return sums;
        });
  };
  const auto single = [&](unsigned slot, T term) { slots[slot] = to_sum(term); };
  window.visit<N>(in, gap, packs, single, [&](auto element) {
    const auto address = [&](unsigned slot) { return &element(slot); };
    stage_each<3 * N>(window.begin, window.end, address, slots, to_sum);
  });
  finish_copies();
}

template <class S>
__device__ inline void store_window(const Window& window, S* out, size_t gap, const S* slots) {
  using Sums = Aligned<S, kPack<S>>;
  const auto packs = [&](S* start, unsigned first, unsigned end) {
    move<kBatch>(
        first, end, [&](unsigned i) { return reinterpret_cast<const Sums*>(slots)[i]; },
        [&](unsigned i, Sums sums) { reinterpret_cast<Sums*>(start)[i] = sums; });
  };
  const auto single = [&](unsigned slot, S& to) { to = slots[slot]; };
  window.visit<kPack<S>>(out, gap, packs, single, [&](auto element) {
    move<kBatch>(
        window.begin, window.end, [&](unsigned slot) { return slots[slot]; },
        [&](unsigned slot, S sum) { element(slot) = sum; });
  });
}

// Adds a thread's `count` packs to `total`, starting again at each row. The first is in column
// `col`. With `Write`, each term is replaced by its running sum.
template <bool Write, class S>
__device__ inline Total<S> scan_run(Aligned<S, kPack<S>>* run, unsigned count, Total<S> total,
                                    unsigned col, unsigned period, bool exclusive) {
  S sum = S(total);
#pragma unroll 1
  for (unsigned i = 0; i < count; i++) {
    auto pack = run[i];
#pragma unroll
    for (S& term : pack.at) {
      if (col == 0) total = {}, sum = 0;
      col = col + 1 == period ? 0 : col + 1;
      const S before = sum;
      total += widen(term);
      sum = S(total);
      if (Write) term = exclusive ? before : sum;
    }
    if (Write) run[i] = pack;
  }
  return total;
}

// If rows go on from tile to tile, `scratch` holds zeros: a cache line for the tickets, and then
// the nodes of a `Tree`. Otherwise it is null.
template <class T, class S>
__global__ void __launch_bounds__(kBlock, kResident)
    scan_rows(const T* in, S* out, ScanPlan plan, uint64_t* scratch) {
  using A = Total<S>;
  extern __shared__ Bits shared[];
  __shared__ Bits room[kLevels];
  __shared__ unsigned ticket;
  S* slots = reinterpret_cast<S*>(shared);
  A* wave_totals = reinterpret_cast<A*>(room);

  unsigned tile = block_index();
  if (tile >= plan.tiles) return;
  if (scratch) {
    if (threadIdx.x == 0) ticket = atomicAdd(reinterpret_cast<unsigned*>(scratch), 1u);
    __syncthreads();
    tile = uniform(ticket);
    // Memory stays busy with a later tile while this one waits for the earlier ones.
    const size_t later = size_t(tile) * plan.tile_len + plan.ahead;
    if (plan.ahead > 0 && later + plan.tile_len <= plan.len) {
      constexpr unsigned kLine = kCacheLine / sizeof(T);
#pragma unroll 1
      for (unsigned i = threadIdx.x * kLine; i < plan.tile_len; i += kBlock * kLine) {
        prefetch(in + later + i);
      }
    }
  }
  const unsigned lead =
      (reinterpret_cast<uintptr_t>(out) / sizeof(S) + tile * plan.tile_len) % (kCacheLine / sizeof(S));
  const Window window(plan, tile, lead, scratch);
  const unsigned run_len = plan.packs * kPack<S>;
  load_window(window, in, plan.in_gap, slots);
  if (threadIdx.x < window.begin) slots[threadIdx.x] = 0;
#pragma unroll 1
  for (unsigned i = window.end + threadIdx.x; i < run_len * kBlock; i += kBlock) slots[i] = 0;
  __syncthreads();

  const unsigned first = threadIdx.x * run_len;
  const unsigned col = window.slots_before(first), last_col = window.slots_before(first + run_len - 1);
  const unsigned wave = warpSize, lane = threadIdx.x % wave;
  auto* run = reinterpret_cast<Aligned<S, kPack<S>>*>(slots + first);
  A tail = scan_run<false>(run, plan.packs, A{}, col, window.period, false);
  tail = scan_wave(tail, last_col / run_len);
  A before = from_lane_below(tail, 1);
  if (lane == 0) before = {};
  if (lane == wave - 1) wave_totals[threadIdx.x / wave] = tail;
  __syncthreads();

  // What earlier waves hold of the row in which this thread starts.
  A earlier{};
#pragma unroll 1
  for (unsigned w = threadIdx.x / wave, back = lane * run_len; w > 0 && col > back; w--) {
    earlier += wave_totals[w - 1];
    back += wave * run_len;
  }
  before += earlier;
  if (scratch) {
    if (last_col >= run_len) tail += earlier;
    const Tree<A> tree{reinterpret_cast<Node<A>*>(scratch + kCacheLine / 8), plan.tiles};
    const unsigned tiles = tile == 0 ? 0 : (window.col + plan.tile_len - 1) / plan.tile_len;
    const A carried = tree.look_back(tile, tiles, tail, window.rows_to(plan.tile_len - 1) == 0);
    if (col > first) before += carried;
  }
  scan_run<true>(run, plan.packs, before, col, window.period, plan.exclusive);
  __syncthreads();
  store_window(window, out, plan.out_gap, slots);
}

}  // namespace hip_kernels

using namespace hip_kernels;
