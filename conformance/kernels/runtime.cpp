// What the tests of the host side need: ways to keep a stream busy, and to leave a trace.
#include <hip/hip_runtime.h>

#include <cassert>
#include <cstdint>

__device__ uint32_t ledger[8];
__device__ uint32_t dawdled;

__global__ void dawdle(uint32_t steps) {
  uint32_t state = steps;
  for (uint32_t i = 0; i < steps; i++) state = (state ^ state >> 7) * 2654435761u + 1;
  dawdled = state;
}

__global__ void wait_at_gate(const uint32_t* gate, uint32_t* opened) {
  const volatile uint32_t* flag = gate;
  for (uint64_t tries = 0; !*flag && tries < (1ull << 34); tries++) {
  }
  *opened = *flag;
}

__global__ void mix(uint32_t* to, size_t to_pitch, const uint32_t* from, size_t from_pitch,
                    size_t cols, uint32_t term) {
  to += blockIdx.x * to_pitch;
  from += blockIdx.x * from_pitch;
  for (size_t col = threadIdx.x; col < cols; col += blockDim.x) {
    to[col] = 3 * to[col] + from[col] + term;
  }
}

__global__ void __launch_bounds__(256) bounded() {}

__global__ void insist(bool holds) { assert(holds); }
