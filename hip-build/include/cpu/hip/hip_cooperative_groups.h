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

template <class Group>
void sync(const Group& group, HIP_CPU_SITE) {
  group.sync(site);
}

}  // namespace cooperative_groups
