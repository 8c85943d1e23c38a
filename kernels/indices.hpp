// Indices and labels, whose width is chosen at run time.
#pragma once

#include "grid.hpp"

namespace hip_kernels {

// Sets each `loaded[k]` to the index at `place(k)`, with all loads in flight together. A negative
// index reads as 2^31 or more, or as 2^63 or more if the indices are `wide`.
template <unsigned N, class Place>
__device__ inline void load_indices(uint64_t (&loaded)[N], const uint32_t* indices, bool wide,
                                    Place place) {
  const auto load_all = [&](auto typed) {
#pragma unroll
    for (unsigned k = 0; k < N; k++) loaded[k] = typed[place(k)];
  };
  if (wide) {
    load_all(reinterpret_cast<const uint64_t*>(indices));
  } else {
    load_all(indices);
  }
}

}  // namespace hip_kernels
