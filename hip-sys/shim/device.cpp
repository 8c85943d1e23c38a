// Copies what the installed headers describe into the shim's fixed structs.
#include <stdio.h>

#include "shim.h"

namespace {

// A field that some toolkits lack, or 0. The overload that takes an int wins where it compiles.
#define OPTIONAL_FIELD(field)                                          \
  template <class T>                                                   \
  auto field(const T& from, int) -> decltype(size_t(from.field)) {     \
    return from.field;                                                 \
  }                                                                    \
  template <class T>                                                   \
  size_t field(const T&, long) {                                       \
    return 0;                                                          \
  }

OPTIONAL_FIELD(sharedMemPerBlockOptin)
OPTIONAL_FIELD(sharedMemPerMultiprocessor)
OPTIONAL_FIELD(maxSharedMemoryPerMultiProcessor)
OPTIONAL_FIELD(managedMemory)
OPTIONAL_FIELD(isManaged)

// ROCm 6 renamed `memoryType` to `type`.
template <class T>
auto memory_type(const T& from, int) -> decltype(from.type) {
  return from.type;
}
template <class T>
auto memory_type(const T& from, long) -> decltype(from.memoryType) {
  return from.memoryType;
}

template <class Type>
auto is_managed(Type type, int) -> decltype(type == Type::hipMemoryTypeManaged) {
  return type == Type::hipMemoryTypeManaged;
}
template <class Type>
bool is_managed(Type, long) {
  return false;
}

size_t larger(size_t a, size_t b) { return a > b ? a : b; }

}  // namespace

int hipShimHeaderVersion(void) { return HIP_VERSION; }

hipError_t hipShimGetDeviceInfo(hipShimDeviceInfo* info, int device) {
  hipDeviceProp_t from{};
  const hipError_t status = hipGetDeviceProperties(&from, device);
  if (status != hipSuccess) return status;

  *info = {};
  snprintf(info->name, sizeof info->name, "%.255s", from.name);
  snprintf(info->arch, sizeof info->arch, "%.255s", from.gcnArchName);
  info->total_memory = from.totalGlobalMem;
  info->shared_per_block = from.sharedMemPerBlock;
  info->shared_per_block_opt_in = larger(sharedMemPerBlockOptin(from, 0), from.sharedMemPerBlock);
  info->shared_per_unit = maxSharedMemoryPerMultiProcessor(from, 0);
  if (info->shared_per_unit == 0) info->shared_per_unit = sharedMemPerMultiprocessor(from, 0);
  info->shared_per_unit = larger(info->shared_per_unit, from.sharedMemPerBlock);
  info->l2_cache = from.l2CacheSize;
  info->compute_units = from.multiProcessorCount;
  info->wave_width = from.warpSize;
  info->max_threads_per_block = from.maxThreadsPerBlock;
  info->max_threads_per_unit = from.maxThreadsPerMultiProcessor;
  for (int axis = 0; axis < 3; ++axis) {
    info->max_block[axis] = from.maxThreadsDim[axis];
    info->max_grid[axis] = from.maxGridSize[axis];
  }
  info->clock_khz = from.clockRate;
  info->managed_memory = managedMemory(from, 0) != 0;
  info->pci_domain = from.pciDomainID;
  info->pci_bus = from.pciBusID;
  info->pci_device = from.pciDeviceID;
  return hipSuccess;
}

hipError_t hipShimGetPointerInfo(hipShimPointerInfo* info, const void* pointer) {
  hipPointerAttribute_t from{};
  const hipError_t status = hipPointerGetAttributes(&from, pointer);
  *info = {hipShimMemoryPageable, -1};
  // Before ROCm 6, memory that the runtime does not know is an error.
  if (status == hipErrorInvalidValue) {
    (void)hipGetLastError();
    return hipSuccess;
  }
  if (status != hipSuccess) return status;

  const auto type = memory_type(from, 0);
  if (isManaged(from, 0) || is_managed(type, 0)) {
    *info = {hipShimMemoryManaged, from.device};
  } else if (type == hipMemoryTypeDevice) {
    *info = {hipShimMemoryDevice, from.device};
  } else if (type == hipMemoryTypeHost) {
    *info = {hipShimMemoryPinned, from.device};
  }
  return hipSuccess;
}
