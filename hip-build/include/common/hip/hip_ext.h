// AMD's launches between two events. Their flags, which only allow another order, are ignored.
#pragma once
#include <hip/hip_runtime.h>

#define hipExtAnyOrderLaunch 1

namespace hip_detail {

template <class Launch>
hipError_t between(hipEvent_t start, hipEvent_t stop, hipStream_t stream, Launch launch) {
  if (hipError_t status = start ? hipEventRecord(start, stream) : hipSuccess) return status;
  if (hipError_t status = launch()) return status;
  return stop ? hipEventRecord(stop, stream) : hipSuccess;
}

}  // namespace hip_detail

// The grid is in threads. Only AMD's cards can end it with a partial block.
inline hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t x, uint32_t y,
                                           uint32_t z, uint32_t block_x, uint32_t block_y,
                                           uint32_t block_z, size_t shared, hipStream_t stream,
                                           void** arguments, void** extra,
                                           hipEvent_t start = nullptr, hipEvent_t stop = nullptr,
                                           uint32_t = 0) {
  if (!block_x || !block_y || !block_z || shared > UINT32_MAX) return hipErrorInvalidValue;
  if (x % block_x || y % block_y || z % block_z) return hipErrorNotSupported;
  return hip_detail::between(start, stop, stream, [&] {
    return hipModuleLaunchKernel(function, x / block_x, y / block_y, z / block_z, block_x, block_y,
                                 block_z, unsigned(shared), stream, arguments, extra);
  });
}

inline hipError_t hipExtLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                     size_t shared, hipStream_t stream, hipEvent_t start,
                                     hipEvent_t stop, int) {
  return hip_detail::between(start, stop, stream, [&] {
    return hipLaunchKernel(kernel, grid, block, arguments, shared, stream);
  });
}

template <class... Parameters, class... Arguments>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block, uint32_t shared,
                           hipStream_t stream, hipEvent_t start, hipEvent_t stop, uint32_t,
                           Arguments... arguments) {
  [&](Parameters... converted) {
    void* pointers[] = {(void*)&converted..., nullptr};
    hipExtLaunchKernel((const void*)kernel, grid, block, pointers, shared, stream, start, stop, 0);
  }(arguments...);
}
