// Kernels: those linked into the program, and those of modules.
#include <climits>
#include <cstdint>
#include <iterator>

#include "driver.h"

using hip_nvidia::check;

static_assert(int(hipFuncAttributeMaxDynamicSharedMemorySize) ==
                  cudaFuncAttributeMaxDynamicSharedMemorySize &&
              int(hipFuncAttributePreferredSharedMemoryCarveout) ==
                  cudaFuncAttributePreferredSharedMemoryCarveout);
#define SAME_ATTRIBUTE(name) \
  static_assert(int(HIP_FUNC_ATTRIBUTE_##name) == CU_FUNC_ATTRIBUTE_##name)
SAME_ATTRIBUTE(MAX_THREADS_PER_BLOCK);
SAME_ATTRIBUTE(SHARED_SIZE_BYTES);
SAME_ATTRIBUTE(LOCAL_SIZE_BYTES);
SAME_ATTRIBUTE(NUM_REGS);
SAME_ATTRIBUTE(MAX_DYNAMIC_SHARED_SIZE_BYTES);

// The driver's function for a linked kernel in the current context, or null. The runtime looks it
// up again on every launch, which costs about 4% of the launch.
static CUfunction recent_function(const void* kernel) {
  thread_local struct {
    const void* kernel;
    unsigned long long context;
    CUfunction function;
  } recent[61];
  unsigned long long context;
  if (DRIVER(cuCtxGetId, nullptr, &context)) return nullptr;
  auto& entry = recent[uintptr_t(kernel) % std::size(recent)];
  if (entry.kernel != kernel || entry.context != context) {
    CUfunction function;
    if (cudaGetFuncBySymbol(&function, kernel)) return nullptr;
    entry = {kernel, context, function};
  }
  return entry.function;
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           size_t shared, hipStream_t stream) {
  const CUfunction function = shared <= UINT_MAX ? recent_function(kernel) : nullptr;
  if (function && !DRIVER(cuLaunchKernel, function, grid.x, grid.y, grid.z, block.x, block.y,
                          block.z, unsigned(shared), stream, arguments, nullptr)) {
    return hipSuccess;
  }
  // A launch that failed did nothing, and the runtime's status for it is the more exact.
  return check(cudaLaunchKernel(kernel, grid, block, arguments, shared, stream));
}

hipError_t hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      unsigned shared, hipStream_t stream) {
  return check(cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, stream));
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel) {
  REQUIRE(attributes);
  cudaFuncAttributes native;
  TRY(cudaFuncGetAttributes(&native, kernel));
  attributes->sharedSizeBytes = native.sharedSizeBytes;
  attributes->localSizeBytes = native.localSizeBytes;
  attributes->maxDynamicSharedSizeBytes = native.maxDynamicSharedSizeBytes;
  attributes->maxThreadsPerBlock = native.maxThreadsPerBlock;
  attributes->numRegs = native.numRegs;
  return hipSuccess;
}

hipError_t hipFuncSetAttribute(const void* kernel, hipFuncAttribute attribute, int value) {
  return check(cudaFuncSetAttribute(kernel, cudaFuncAttribute(attribute), value));
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                        int block_size, size_t shared) {
  return check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared));
}

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  return check(DRIVER(cuModuleLoad, reinterpret_cast<CUmodule*>(module), path));
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return check(DRIVER(cuModuleLoadData, reinterpret_cast<CUmodule*>(module), image));
}

hipError_t hipModuleUnload(hipModule_t module) {
  return check(DRIVER(cuModuleUnload, CUmodule(module)));
}

// HIP has no opt-in for a module's function, so each one may use all the shared memory.
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  REQUIRE(function);
  CUfunction native;
  int device, limit, used;
  TRY(DRIVER(cuModuleGetFunction, &native, CUmodule(module), name));
  TRY(cudaGetDevice(&device));
  TRY(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  TRY(DRIVER(cuFuncGetAttribute, &used, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, native));
  TRY(DRIVER(cuFuncSetAttribute, native, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
             limit - used));
  *function = hipFunction_t(native);
  return hipSuccess;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* bytes, hipModule_t module,
                              const char* name) {
  CUdeviceptr address;
  TRY(DRIVER(cuModuleGetGlobal, &address, bytes, CUmodule(module), name));
  if (pointer) *pointer = hipDeviceptr_t(address);
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared, hipStream_t stream,
                                 void** arguments, void** extra) {
  // HIP takes this one form of `extra`, and ends it with another marker than CUDA.
  void* packed[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, nullptr, CU_LAUNCH_PARAM_BUFFER_SIZE, nullptr,
                    CU_LAUNCH_PARAM_END};
  if (extra) {
    REQUIRE(!arguments && extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
            extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[4] == HIP_LAUNCH_PARAM_END);
    packed[1] = extra[1];
    packed[3] = extra[3];
  }
  return check(DRIVER(cuLaunchKernel, CUfunction(function), grid_x, grid_y, grid_z, block_x,
                      block_y, block_z, shared, stream, arguments, extra ? packed : nullptr));
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute,
                               hipFunction_t function) {
  return check(
      DRIVER(cuFuncGetAttribute, value, CUfunction_attribute(attribute), CUfunction(function)));
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function,
                                                              int block_size, size_t shared) {
  return check(DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, blocks, CUfunction(function),
                      block_size, shared));
}
