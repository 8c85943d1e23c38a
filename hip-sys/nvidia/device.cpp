// Devices and their properties.
#include <cstdio>

#include "status.h"

using hip_nvidia::check;

// Each number in hipDeviceProp_t, as X(field, HIP's attribute, CUDA's attribute).
#define ATTRIBUTES(X)                                                                      \
  X(clockRate, ClockRate, ClockRate)                                                       \
  X(l2CacheSize, L2CacheSize, L2CacheSize)                                                 \
  X(major, ComputeCapabilityMajor, ComputeCapabilityMajor)                                 \
  X(minor, ComputeCapabilityMinor, ComputeCapabilityMinor)                                 \
  X(managedMemory, ManagedMemory, ManagedMemory)                                           \
  X(maxThreadsDim[0], MaxBlockDimX, MaxBlockDimX)                                          \
  X(maxThreadsDim[1], MaxBlockDimY, MaxBlockDimY)                                          \
  X(maxThreadsDim[2], MaxBlockDimZ, MaxBlockDimZ)                                          \
  X(maxGridSize[0], MaxGridDimX, MaxGridDimX)                                              \
  X(maxGridSize[1], MaxGridDimY, MaxGridDimY)                                              \
  X(maxGridSize[2], MaxGridDimZ, MaxGridDimZ)                                              \
  X(maxThreadsPerBlock, MaxThreadsPerBlock, MaxThreadsPerBlock)                            \
  X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor) \
  X(multiProcessorCount, MultiprocessorCount, MultiProcessorCount)                         \
  X(pciBusID, PciBusId, PciBusId)                                                          \
  X(pciDeviceID, PciDeviceId, PciDeviceId)                                                 \
  X(pciDomainID, PciDomainID, PciDomainId)                                                 \
  X(memoryClockRate, MemoryClockRate, MemoryClockRate)                                     \
  X(memoryBusWidth, MemoryBusWidth, GlobalMemoryBusWidth)                                  \
  X(canMapHostMemory, CanMapHostMemory, CanMapHostMemory)                                  \
  X(concurrentKernels, ConcurrentKernels, ConcurrentKernels)                               \
  X(integrated, Integrated, Integrated)                                                    \
  X(ECCEnabled, EccEnabled, EccEnabled)                                                    \
  X(computeMode, ComputeMode, ComputeMode)                                                 \
  X(concurrentManagedAccess, ConcurrentManagedAccess, ConcurrentManagedAccess)             \
  X(isMultiGpuBoard, IsMultiGpuBoard, IsMultiGpuBoard)                                     \
  X(cooperativeLaunch, CooperativeLaunch, CooperativeLaunch)                               \
  X(hostNativeAtomicSupported, HostNativeAtomicSupported, HostNativeAtomicSupported)       \
  X(pageableMemoryAccess, PageableMemoryAccess, PageableMemoryAccess)                      \
  X(memoryPoolsSupported, MemoryPoolsSupported, MemoryPoolsSupported)                      \
  X(regsPerBlock, MaxRegistersPerBlock, MaxRegistersPerBlock)                              \
  X(sharedMemPerBlock, MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock)                   \
  X(sharedMemPerBlockOptin, SharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin)          \
  X(totalConstMem, TotalConstantMemory, TotalConstantMemory)                               \
  X(warpSize, WarpSize, WarpSize)                                                          \
  X(maxSharedMemoryPerMultiProcessor, MaxSharedMemoryPerMultiprocessor,                    \
    MaxSharedMemoryPerMultiprocessor)

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  switch (attribute) {
#define CASE(field, hip, cuda)  \
  case hipDeviceAttribute##hip: \
    return check(cudaDeviceGetAttribute(value, cudaDevAttr##cuda, device));
    ATTRIBUTES(CASE)
  }
  return check(hipErrorInvalidValue);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  REQUIRE(properties);
  cudaDeviceProp native;
  TRY(cudaGetDeviceProperties(&native, device));
  *properties = {};
  std::snprintf(properties->name, sizeof properties->name, "%s", native.name);
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "sm_%d%d", native.major,
                native.minor);
  properties->totalGlobalMem = native.totalGlobalMem;
  int value;
#define READ(field, hip, cuda)                                    \
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttr##cuda, device)); \
  properties->field = value;
  ATTRIBUTES(READ)
  return hipSuccess;
}

// CUDA's version, in CUDA's encoding, as AMD's own layer for NVIDIA gives it.
hipError_t hipRuntimeGetVersion(int* version) {
  REQUIRE(version);
  *version = CUDART_VERSION;
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int* count) {
  REQUIRE(count);
  *count = 0;
  return check(cudaGetDeviceCount(count));
}

hipError_t hipGetDevice(int* device) { return check(cudaGetDevice(device)); }

hipError_t hipSetDevice(int device) { return check(cudaSetDevice(device)); }

hipError_t hipDeviceSynchronize() { return check(cudaDeviceSynchronize()); }

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return check(cudaDeviceGetStreamPriorityRange(least, greatest));
}

hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) {
  return check(cudaDeviceCanAccessPeer(can, device, peer));
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  return check(cudaDeviceEnablePeerAccess(peer, flags));
}

hipError_t hipDeviceDisablePeerAccess(int peer) { return check(cudaDeviceDisablePeerAccess(peer)); }
