// Three-dimensional memory, as a stack of pitched matrices. Included by hip_runtime_api.h.
#pragma once

extern "C++" {

namespace hip_detail {
inline bool holds(hipPitchedPtr volume, hipPos at, hipExtent extent) {
  const bool stays_in_its_slice = at.z + extent.depth <= 1 || at.y + extent.height <= volume.ysize;
  return at.x + extent.width <= volume.pitch && stays_in_its_slice;
}

inline char* slice(hipPitchedPtr volume, hipPos at, size_t z) {
  return (char*)volume.ptr + ((at.z + z) * volume.ysize + at.y) * volume.pitch + at.x;
}
}  // namespace hip_detail

inline hipError_t hipMalloc3D(hipPitchedPtr* volume, hipExtent extent) {
  if (!volume) return hipErrorInvalidValue;
  if (extent.depth && extent.height > SIZE_MAX / extent.depth) return hipErrorOutOfMemory;
  *volume = {nullptr, 0, extent.width, extent.height};
  return hipMallocPitch(&volume->ptr, &volume->pitch, extent.width, extent.height * extent.depth);
}

inline hipError_t hipMemset3DAsync(hipPitchedPtr volume, int byte, hipExtent extent,
                                   hipStream_t stream = 0) {
  hipError_t status = hip_detail::holds(volume, {}, extent) ? hipSuccess : hipErrorInvalidValue;
  for (size_t z = 0; z < extent.depth && !status; ++z) {
    status = hipMemset2DAsync(hip_detail::slice(volume, {}, z), volume.pitch, byte, extent.width,
                              extent.height, stream);
  }
  return status;
}

inline hipError_t hipMemset3D(hipPitchedPtr volume, int byte, hipExtent extent) {
  if (hipError_t status = hipMemset3DAsync(volume, byte, extent)) return status;
  return hipStreamSynchronize(0);
}

inline hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* copy, hipStream_t stream = 0) {
  using hip_detail::holds, hip_detail::slice;
  if (!copy || copy->srcArray || copy->dstArray) return hipErrorInvalidValue;
  const hipPitchedPtr to = copy->dstPtr, from = copy->srcPtr;
  const hipExtent extent = copy->extent;
  const bool fits = holds(to, copy->dstPos, extent) && holds(from, copy->srcPos, extent);
  hipError_t status = fits ? hipSuccess : hipErrorInvalidValue;
  for (size_t z = 0; z < extent.depth && !status; ++z) {
    status = hipMemcpy2DAsync(slice(to, copy->dstPos, z), to.pitch, slice(from, copy->srcPos, z),
                              from.pitch, extent.width, extent.height, copy->kind, stream);
  }
  return status;
}

inline hipError_t hipMemcpy3D(const hipMemcpy3DParms* copy) {
  if (hipError_t status = hipMemcpy3DAsync(copy)) return status;
  return hipStreamSynchronize(0);
}

}  // extern "C++"
