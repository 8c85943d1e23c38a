// The part of HIP whose layouts and numbers differ between toolkits, behind one fixed ABI.
#pragma once
#include <hip/hip_runtime_api.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hipShimDeviceInfo {
  char name[256];
  char arch[256];  // gcnArchName: "gfx906:sramecc+:xnack-", "sm_90" or "cpu"
  size_t total_memory;
  size_t shared_per_block;
  size_t shared_per_block_opt_in;  // after hipShimAllowDynamicShared; never below shared_per_block
  size_t shared_per_unit;
  size_t l2_cache;
  int compute_units;
  int wave_width;
  int max_threads_per_block;
  int max_threads_per_unit;
  int max_block[3];
  int max_grid[3];
  int clock_khz;
  int managed_memory;
  int pci_domain;
  int pci_bus;
  int pci_device;
} hipShimDeviceInfo;

typedef struct hipShimKernelInfo {
  size_t static_shared;
  size_t local_memory;
  int max_threads_per_block;  // honours __launch_bounds__
  int registers;
} hipShimKernelInfo;

static const int hipShimMemoryPageable = 0;
static const int hipShimMemoryPinned = 1;
static const int hipShimMemoryDevice = 2;
static const int hipShimMemoryManaged = 3;

typedef struct hipShimPointerInfo {
  int memory;  // a hipShimMemory* constant
  int device;  // -1 for pageable memory
} hipShimPointerInfo;

// HIP_VERSION of the headers. Unlike hipRuntimeGetVersion, it does not start the runtime.
int hipShimHeaderVersion(void);

hipError_t hipShimGetDeviceInfo(hipShimDeviceInfo* info, int device);
hipError_t hipShimGetPointerInfo(hipShimPointerInfo* info, const void* pointer);

// For a linked kernel's handle, and for a module's function, on the current device.
hipError_t hipShimGetKernelInfo(hipShimKernelInfo* info, const void* kernel);
hipError_t hipShimGetFunctionInfo(hipShimKernelInfo* info, hipFunction_t function);

// Lets a linked kernel use up to `bytes` of dynamic shared memory on the current device.
hipError_t hipShimAllowDynamicShared(const void* kernel, int bytes);

// roctx or NVTX. Without the library, hipShimProfilerPresent gives 0 and the others do nothing.
int hipShimProfilerPresent(void);
void hipShimRangePush(const char* name);
void hipShimRangePop(void);
void hipShimMark(const char* name);

#ifdef __cplusplus
}
#endif
