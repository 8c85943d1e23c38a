// The last error, and the names of statuses.
#include "status.h"

#include <utility>

namespace {

// CUDA's runtime keeps no record of the driver's failures, or of this layer's own.
thread_local hipError_t last_error = hipSuccess;

bool driver_is_absent() {
  int version = 0;
  return cudaDriverGetVersion(&version) != cudaSuccess || version == 0;
}

// A status that HIP lacks keeps CUDA's number, name and description, which say more than
// hipErrorUnknown would.
hipError_t translate(int status) {
  bool no_driver = status == cudaErrorStubLibrary ||
                   (status == cudaErrorInsufficientDriver && driver_is_absent());
  return no_driver ? hipErrorNoDevice : hipError_t(status);
}

}  // namespace

hipError_t hip_nvidia::fail(int status) {
  if (status == hipErrorNotReady) return hipErrorNotReady;
  last_error = translate(status);
  // Otherwise a CUDA library in this process would take the failure for its own.
  cudaGetLastError();
  return last_error;
}

hipError_t hipPeekAtLastError() {
  // A launch with <<<...>>> reports to CUDA alone.
  hip_nvidia::check(cudaPeekAtLastError());
  return last_error;
}

hipError_t hipGetLastError() {
  hipPeekAtLastError();
  return std::exchange(last_error, hipSuccess);
}

const char* hipGetErrorName(hipError_t status) {
  switch (status) {
#define NAME(name, value, description) \
  case name:                           \
    return #name;
    HIP_DETAIL_STATUSES(NAME)
  }
  return cudaGetErrorName(cudaError_t(status));
}

const char* hipGetErrorString(hipError_t status) {
  switch (status) {
#define DESCRIPTION(name, value, description) \
  case name:                                  \
    return description;
    HIP_DETAIL_STATUSES(DESCRIPTION)
  }
  return cudaGetErrorString(cudaError_t(status));
}
