// Cooperative groups within a block. Grids cannot synchronise, so there is no this_grid().
#pragma once
#include <hip/hip_runtime.h>

namespace cooperative_groups {

class thread_block {
 public:
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static unsigned thread_rank() { return hip_cpu::thread_rank(); }
  static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned num_threads() { return size(); }
  static void sync(HIP_CPU_SITE) { __syncthreads(site); }
};

inline thread_block this_thread_block() { return {}; }

template <unsigned Size, class Parent = void>
class thread_block_tile {
  static_assert(Size > 0 && Size <= 64 && !(Size & (Size - 1)),
                "a tile is a power of two up to 64");

  unsigned parent_size;

  static unsigned first_lane() { return __lane_id() & ~(Size - 1); }
  static unsigned long long lanes() { return ~0ull >> (64 - Size) << first_lane(); }

 public:
  explicit thread_block_tile(unsigned parent_size_) : parent_size(parent_size_) {
    assert(Size <= unsigned(warpSize));
  }
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& other)
      : parent_size(other.meta_group_size() * Size) {}

  static unsigned thread_rank() { return __lane_id() % Size; }
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  unsigned meta_group_rank() const { return hip_cpu::thread_rank() % parent_size / Size; }
  unsigned meta_group_size() const { return (parent_size + Size - 1) / Size; }

  static void sync(HIP_CPU_SITE) { __syncwarp(lanes(), site); }
  static int any(int vote, HIP_CPU_SITE) { return __any_sync(lanes(), vote, site); }
  static int all(int vote, HIP_CPU_SITE) { return __all_sync(lanes(), vote, site); }
  static unsigned long long ballot(int vote, HIP_CPU_SITE) {
    return __ballot_sync(lanes(), vote, site) >> first_lane();
  }

#define HIP_CPU_SHUFFLE(name)                                    \
  template <class T>                                             \
  static T name(T value, unsigned operand, HIP_CPU_SITE) {       \
    return __##name##_sync(lanes(), value, operand, Size, site); \
  }
  HIP_CPU_SHUFFLE(shfl)
  HIP_CPU_SHUFFLE(shfl_up)
  HIP_CPU_SHUFFLE(shfl_down)
  HIP_CPU_SHUFFLE(shfl_xor)
#undef HIP_CPU_SHUFFLE
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent.size());
}

// Some lanes of a wave, whose number is known only at run time. Ranks count just those lanes.
class coalesced_group {
  unsigned long long lanes;

  unsigned lane_of(unsigned rank) const {
    unsigned long long left = lanes;
    for (; rank > 0; --rank) left &= left - 1;
    return __builtin_ctzll(left);
  }

 public:
  explicit coalesced_group(unsigned long long lanes_) : lanes(lanes_) {}

  unsigned size() const { return __popcll(lanes); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __popcll(lanes & ((1ull << __lane_id()) - 1)); }
  void sync(HIP_CPU_SITE) const { __syncwarp(lanes, site); }
  int any(int vote, HIP_CPU_SITE) const { return __any_sync(lanes, vote, site); }
  int all(int vote, HIP_CPU_SITE) const { return __all_sync(lanes, vote, site); }

  unsigned long long ballot(int vote, HIP_CPU_SITE) const {
    const unsigned long long by_lane = __ballot_sync(lanes, vote, site);
    unsigned long long by_rank = 0;
    for (unsigned rank = 0; rank < size(); ++rank) by_rank |= (by_lane >> lane_of(rank) & 1) << rank;
    return by_rank;
  }

  template <class T>
  T shfl(T value, unsigned rank, HIP_CPU_SITE) const {
    return __shfl_sync(lanes, value, lane_of(rank % size()), warpSize, site);
  }
  template <class T>
  T shfl_up(T value, unsigned by, HIP_CPU_SITE) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0), site);
  }
  template <class T>
  T shfl_down(T value, unsigned by, HIP_CPU_SITE) const {
    return shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0), site);
  }

  // The run of `count` ranks that holds this thread.
  coalesced_group tile(unsigned count) const {
    const unsigned first = thread_rank() / count * count;
    unsigned long long own = 0;
    for (unsigned rank = first; rank < first + count && rank < size(); ++rank) {
      own |= 1ull << lane_of(rank);
    }
    return coalesced_group(own);
  }
};

inline coalesced_group coalesced_threads(HIP_CPU_SITE) { return coalesced_group(__activemask(site)); }

// A block, or some lanes of a wave.
class thread_group {
  bool is_block;
  coalesced_group part;

 public:
  thread_group(thread_block) : is_block(true), part(0) {}
  thread_group(coalesced_group part_) : is_block(false), part(part_) {}
  template <unsigned Size, class Parent>
  thread_group(const thread_block_tile<Size, Parent>&) : thread_group(thread_group(thread_block()).tile(Size)) {}

  unsigned size() const { return is_block ? thread_block::size() : part.size(); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return is_block ? thread_block::thread_rank() : part.thread_rank(); }
  void sync(HIP_CPU_SITE) const { is_block ? __syncthreads(site) : part.sync(site); }

  coalesced_group tile(unsigned count) const {
    assert(count > 0 && count <= unsigned(warpSize) && !(count & (count - 1)));
    if (!is_block) return part.tile(count);
    const unsigned lanes = min(unsigned(warpSize), size() - (thread_rank() - __lane_id()));
    return coalesced_group(~0ull >> (64 - lanes)).tile(count);
  }
};

inline coalesced_group tiled_partition(const thread_group& parent, unsigned count) {
  return parent.tile(count);
}

template <class Group>
void sync(const Group& group, HIP_CPU_SITE) {
  group.sync(site);
}

}  // namespace cooperative_groups
