// A kernel's limits, whose struct layout and attribute numbers differ between toolkits.
#include "shim.h"

hipError_t hipShimGetKernelInfo(hipShimKernelInfo* info, const void* kernel) {
  hipFuncAttributes from{};
  const hipError_t status = hipFuncGetAttributes(&from, kernel);
  *info = {from.sharedSizeBytes, from.localSizeBytes, from.maxThreadsPerBlock, from.numRegs};
  return status;
}

hipError_t hipShimGetFunctionInfo(hipShimKernelInfo* info, hipFunction_t function) {
  hipError_t status = hipSuccess;
  const auto get = [&](hipFunction_attribute attribute) {
    int value = 0;
    if (status == hipSuccess) status = hipFuncGetAttribute(&value, attribute, function);
    return value;
  };
  info->static_shared = get(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  info->local_memory = get(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  info->max_threads_per_block = get(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  info->registers = get(HIP_FUNC_ATTRIBUTE_NUM_REGS);
  return status;
}

hipError_t hipShimAllowDynamicShared(const void* kernel, int bytes) {
  return hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, bytes);
}
