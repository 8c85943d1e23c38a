// CUDA's statuses as HIP's. The two share their numbers, in the runtime and in the driver.
#pragma once
#include <cuda_runtime_api.h>
#include <hip/hip_runtime_api.h>

namespace hip_nvidia {

// Records a failure as the thread's last error, and returns it.
[[gnu::cold]] hipError_t fail(int status);

// Takes a cudaError_t, a CUresult or a hipError_t.
inline hipError_t check(int status) { return status == 0 ? hipSuccess : fail(status); }

}  // namespace hip_nvidia

// Returns from the calling function if `call` fails.
#define TRY(call)                                               \
  do {                                                          \
    if (int status_ = (call)) return hip_nvidia::fail(status_); \
  } while (0)

// Returns hipErrorInvalidValue from the calling function unless `condition` holds.
#define REQUIRE(condition) TRY((condition) ? hipSuccess : hipErrorInvalidValue)
