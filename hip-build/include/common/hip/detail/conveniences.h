// The calls of ordinary C++ host code that follow from the exported ones, and the hints that
// these platforms ignore. Included by hip_runtime_api.h.
#pragma once

#define hipDeviceScheduleAuto 0x0
#define hipDeviceScheduleSpin 0x1
#define hipDeviceScheduleYield 0x2
#define hipDeviceScheduleBlockingSync 0x4
#define hipDeviceMapHost 0x8
#define hipCpuDeviceId (-1)

enum hipFuncCache_t {
  hipFuncCachePreferNone,
  hipFuncCachePreferShared,
  hipFuncCachePreferL1,
  hipFuncCachePreferEqual,
};

enum hipSharedMemConfig {
  hipSharedMemBankSizeDefault,
  hipSharedMemBankSizeFourByte,
  hipSharedMemBankSizeEightByte,
};

enum hipMemoryAdvise {
  hipMemAdviseSetReadMostly = 1,
  hipMemAdviseUnsetReadMostly,
  hipMemAdviseSetPreferredLocation,
  hipMemAdviseUnsetPreferredLocation,
  hipMemAdviseSetAccessedBy,
  hipMemAdviseUnsetAccessedBy,
};

enum hipMemPoolAttr { hipMemPoolAttrReleaseThreshold = 4 };

// Each of these is a device's ordinal plus one.
typedef struct ihipCtx_t* hipCtx_t;
typedef struct ihipMemPoolHandle_t* hipMemPool_t;

typedef void (*hipStreamCallback_t)(hipStream_t stream, hipError_t status, void* data);

extern "C++" {

// Hints

inline hipError_t hipSetDeviceFlags(unsigned) { return hipSuccess; }
inline hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
inline hipError_t hipFuncSetCacheConfig(const void*, hipFuncCache_t) { return hipSuccess; }
inline hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return hipSuccess; }
inline hipError_t hipMemAdvise(const void*, size_t, hipMemoryAdvise, int) { return hipSuccess; }
inline hipError_t hipMemPrefetchAsync(const void*, size_t, int, hipStream_t = 0) {
  return hipSuccess;
}
inline hipError_t hipMemPoolSetAttribute(hipMemPool_t, hipMemPoolAttr, void*) { return hipSuccess; }
inline hipError_t hipMemPoolTrimTo(hipMemPool_t, size_t) { return hipSuccess; }

// Devices

inline hipError_t hipInit(unsigned) {
  int count;
  return hipGetDeviceCount(&count);
}

// Frees nothing, because Rust's buffers and streams live on the same device.
inline hipError_t hipDeviceReset() { return hipDeviceSynchronize(); }

inline hipError_t hipDriverGetVersion(int* version) { return hipRuntimeGetVersion(version); }

inline hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  int width;
  hipError_t status = hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, ordinal);
  if (status == hipSuccess) *device = ordinal;
  return status;
}

inline hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device) {
  hipDeviceProp_t properties;
  if (!name || length <= 0) return hipErrorInvalidValue;
  if (hipError_t status = hipGetDeviceProperties(&properties, device)) return status;
  int end = 0;
  for (; end < length - 1 && properties.name[end]; ++end) name[end] = properties.name[end];
  name[end] = 0;
  return hipSuccess;
}

inline hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  hipDeviceProp_t properties;
  hipError_t status = hipGetDeviceProperties(&properties, device);
  if (status == hipSuccess) *bytes = properties.totalGlobalMem;
  return status;
}

inline hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int ordinal) {
  hipDevice_t device;
  hipError_t status = hipDeviceGet(&device, ordinal);
  if (status == hipSuccess) *pool = hipMemPool_t(intptr_t(device) + 1);
  return status;
}

// Contexts. As on AMD's cards, a device has only one.

inline hipError_t hipCtxGetCurrent(hipCtx_t* context) {
  int device;
  hipError_t status = hipGetDevice(&device);
  if (status == hipSuccess) *context = hipCtx_t(intptr_t(device) + 1);
  return status;
}

inline hipError_t hipCtxSetCurrent(hipCtx_t context) {
  return context ? hipSetDevice(int(intptr_t(context) - 1)) : hipSuccess;
}

inline hipError_t hipCtxCreate(hipCtx_t* context, unsigned, hipDevice_t device) {
  hipError_t status = hipDeviceGet(&device, device);
  if (status == hipSuccess) *context = hipCtx_t(intptr_t(device) + 1);
  return status;
}

inline hipError_t hipCtxDestroy(hipCtx_t context) {
  return context ? hipSuccess : hipErrorInvalidValue;
}

// Streams

// After a fault the callback does not run.
inline hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data,
                                       unsigned flags) {
  struct Call {
    hipStream_t stream;
    hipStreamCallback_t callback;
    void* data;
  };
  if (!callback || flags) return hipErrorInvalidValue;
  auto run = [](void* pointer) {
    const Call call = *(Call*)pointer;
    delete (Call*)pointer;
    call.callback(call.stream, hipSuccess, call.data);
  };
  // A graph would run it more than once. The query refuses a capturing stream, as HIP does here.
  hipError_t status = hipStreamQuery(stream);
  if (status != hipSuccess && status != hipErrorNotReady) return status;
  Call* call = new Call{stream, callback, data};
  if ((status = hipLaunchHostFunc(stream, run, call))) delete call;
  return status;
}

// Memory

inline hipError_t hipMallocHost(void** pointer, size_t bytes) {
  return hipHostMalloc(pointer, bytes, hipHostMallocDefault);
}

inline hipError_t hipHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return hipHostMalloc(pointer, bytes, flags);
}

inline hipError_t hipFreeHost(void* pointer) { return hipHostFree(pointer); }

inline hipError_t hipHostGetDevicePointer(void** pointer, void* host, unsigned) {
  hipPointerAttribute_t attributes;
  if (hipError_t status = hipPointerGetAttributes(&attributes, host)) return status;
  if (attributes.type != hipMemoryTypeHost) return hipErrorInvalidValue;
  *pointer = attributes.devicePointer;
  return hipSuccess;
}

// Copies and fills

inline hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}

inline hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}

inline hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

inline hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, const void* from, size_t bytes,
                                     hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}

inline hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t bytes,
                                     hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}

inline hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes,
                                     hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

inline hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                                      hipStream_t stream) {
  if (hipError_t status = hipMemcpyAsync(to, from, bytes, kind, stream)) return status;
  return hipStreamSynchronize(stream);
}

inline hipError_t hipMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                                size_t bytes) {
  if (hipError_t status = hipMemcpyPeerAsync(to, to_device, from, from_device, bytes)) return status;
  return hipStreamSynchronize(0);
}

inline hipError_t hipMemset2D(void* to, size_t pitch, int byte, size_t width, size_t height) {
  return hipMemset2DAsync(to, pitch, byte, width, height);
}

inline hipError_t hipMemsetD32(hipDeviceptr_t to, int word, size_t words) {
  return hipMemsetD32Async(to, word, words);
}

// Kernels

// The largest block with which the most threads are resident, and the grid that fills the device.
template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel kernel,
                                             size_t shared = 0, int limit = 0) {
  int device;
  hipDeviceProp_t properties;
  hipFuncAttributes attributes;
  const void* handle = (const void*)kernel;
  if (hipError_t status = hipGetDevice(&device)) return status;
  if (hipError_t status = hipGetDeviceProperties(&properties, device)) return status;
  if (hipError_t status = hipFuncGetAttributes(&attributes, handle)) return status;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int size = limit; size > 0; size = (size - 1) / properties.warpSize * properties.warpSize) {
    int blocks;
    hipError_t status = hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, handle, size, shared);
    if (status != hipSuccess) return status;
    blocks *= properties.multiProcessorCount;
    if (blocks * size > *grid * *block) *grid = blocks, *block = size;
  }
  return hipSuccess;
}

}  // extern "C++"
