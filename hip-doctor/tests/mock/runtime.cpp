// DTK's runtime with two K100_AI cards. MOCK_FAULT names what goes wrong.
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

dim3 threadIdx, blockIdx, blockDim;
static int current;

static bool fault(const char* name) {
  const char* chosen = getenv("MOCK_FAULT");
  return chosen && strcmp(chosen, name) == 0;
}

static void abort_with(const char* message) {
  fprintf(stderr, "%s\n", message);
  abort();
}

const char* hipGetErrorName(hipError_t status) {
  if (status == hipErrorOutOfMemory) return "hipErrorOutOfMemory";
  if (status == hipErrorInsufficientDriver) return "hipErrorInsufficientDriver";
  return "hipErrorInvalidValue";
}

hipError_t hipGetDeviceCount(int* count) {
  if (fault("comgr")) puts("load comgr library error");
  if (fault("comgr") || fault("no-device")) return hipErrorNoDevice;
  if (fault("old-driver")) return hipErrorInsufficientDriver;
  if (fault("odd-status")) return hipErrorInvalidValue;
  while (fault("hang")) pause();
  *count = 2;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* card, int) {
  *card = {"K100_AI", size_t(64) << 30, 64, 120, "gfx928:sramecc+:xnack-"};
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t, int) {
  *value = fault("other-attribute") ? 65536 : 64;
  return fault("unknown-attribute") ? hipErrorInvalidValue : hipSuccess;
}

hipError_t hipSetDevice(int device) {
  current = device;
  return hipSuccess;
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  *pointer = malloc(bytes);
  return fault("full") ? hipErrorOutOfMemory : hipSuccess;
}

hipError_t hipFree(void* pointer) {
  free(pointer);
  return hipSuccess;
}

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind) {
  memcpy(to, from, bytes);
  return hipSuccess;
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t,
                           void*) {
  if (fault("no-code")) abort_with("hipErrorNoBinaryForGpu: Unable to find code object");
  if (fault("vm-fault") && current == 1) abort_with(">>>>>>>> KERNEL VMFault !!!! <<<<<<");
  if (fault("bounds") && block.x > 256) {
    fprintf(stderr, "Launch params (%u, 1, 1) are larger than launch bounds (256)\n", block.x);
  }
  blockDim = block;
  if (fault("lost-thread")) --block.x;
  for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
    for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x) {
      ((void (*)(unsigned*))kernel)(*(unsigned**)arguments[0]);
    }
  }
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() { return hipSuccess; }
