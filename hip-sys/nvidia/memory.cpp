// Allocation.
#include "status.h"

using hip_nvidia::check;

static_assert(hipHostMallocPortable == cudaHostAllocPortable &&
              hipHostMallocMapped == cudaHostAllocMapped &&
              hipHostMallocWriteCombined == cudaHostAllocWriteCombined);
static_assert(hipHostRegisterPortable == cudaHostRegisterPortable &&
              hipHostRegisterMapped == cudaHostRegisterMapped);
static_assert(hipMemAttachGlobal == cudaMemAttachGlobal && hipMemAttachHost == cudaMemAttachHost);
static_assert(int(hipMemoryTypeUnregistered) == cudaMemoryTypeUnregistered &&
              int(hipMemoryTypeHost) == cudaMemoryTypeHost &&
              int(hipMemoryTypeDevice) == cudaMemoryTypeDevice &&
              int(hipMemoryTypeManaged) == cudaMemoryTypeManaged);

hipError_t hipMemGetInfo(size_t* free, size_t* total) { return check(cudaMemGetInfo(free, total)); }

hipError_t hipMalloc(void** pointer, size_t bytes) {
  REQUIRE(pointer);
  *pointer = nullptr;
  return bytes == 0 ? hipSuccess : check(cudaMalloc(pointer, bytes));
}

hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  REQUIRE(pointer && pitch);
  *pointer = nullptr;
  *pitch = 0;
  if (width == 0 || height == 0) return hipSuccess;
  return check(cudaMallocPitch(pointer, pitch, width, height));
}

hipError_t hipMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return check(cudaMallocManaged(pointer, bytes, flags));
}

hipError_t hipFree(void* pointer) { return pointer ? check(cudaFree(pointer)) : hipSuccess; }

hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned flags) {
  // CUDA's pinned memory is always coherent, and follows the thread's NUMA policy.
  constexpr unsigned coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
  constexpr unsigned hints = coherence | hipHostMallocNumaUser;
  REQUIRE(pointer && (flags & coherence) != coherence);
  *pointer = nullptr;
  return bytes == 0 ? hipSuccess : check(cudaHostAlloc(pointer, bytes, flags & ~hints));
}

hipError_t hipHostFree(void* pointer) {
  return pointer ? check(cudaFreeHost(pointer)) : hipSuccess;
}

hipError_t hipHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return check(cudaHostRegister(pointer, bytes, flags));
}

hipError_t hipHostUnregister(void* pointer) { return check(cudaHostUnregister(pointer)); }

hipError_t hipMallocAsync(void** pointer, size_t bytes, hipStream_t stream) {
  return check(cudaMallocAsync(pointer, bytes, stream));
}

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  return check(cudaFreeAsync(pointer, stream));
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  REQUIRE(attributes);
  cudaPointerAttributes native;
  TRY(cudaPointerGetAttributes(&native, pointer));
  attributes->type = hipMemoryType(native.type);
  attributes->device = native.device;
  attributes->devicePointer = native.devicePointer;
  attributes->hostPointer = native.hostPointer;
  attributes->isManaged = native.type == cudaMemoryTypeManaged;
  return hipSuccess;
}
