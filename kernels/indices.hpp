// Indices and labels, whose width is chosen at run time.
#pragma once

#include "grid.hpp"

namespace hip_kernels {

// A negative index reads as 2^31 or more, or as 2^63 or more if the indices are `wide`.
__device__ inline uint64_t index_at(const uint32_t* indices, size_t i, bool wide) {
  // With no branch, several can be in flight.
  const uint32_t* low = indices + (i << wide);
  return uint64_t(low[wide] * wide) << 32 | *low;
}

}  // namespace hip_kernels
