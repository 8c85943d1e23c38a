// Calls into CUDA's driver, through its runtime: a program that linked libcuda would not start on
// a machine without a card.
#pragma once
#include <cuda.h>

#include <atomic>

#include "status.h"

namespace hip_nvidia {

// Fills `entry` with the driver's function `name`, unless it is filled already.
inline int resolve(std::atomic<void*>& entry, const char* name) {
  if (entry.load(std::memory_order_acquire)) return cudaSuccess;
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  int status = cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableLegacyStream);
#else
  int status = cudaGetDriverEntryPoint(name, &found, cudaEnableLegacyStream);
#endif
  if (status != cudaSuccess) return status;
  entry.store(found, std::memory_order_release);
  return found ? cudaSuccess : cudaErrorInsufficientDriver;
}

// The runtime gives a thread its context on first use. The driver expects one to be there.
inline int bind_context() {
  static std::atomic<void*> entry;
  if (int status = resolve(entry, "cuCtxGetCurrent")) return status;
  CUcontext context = nullptr;
  reinterpret_cast<decltype(&cuCtxGetCurrent)>(entry.load())(&context);
  if (context) return cudaSuccess;
  int device = 0;
  if (int status = cudaGetDevice(&device)) return status;
  return cudaSetDevice(device);
}

}  // namespace hip_nvidia

// Calls the driver's `function` on the current device, and gives its status.
#define DRIVER(function, ...)                                                \
  [&]() -> int {                                                             \
    static std::atomic<void*> entry;                                         \
    if (int status = hip_nvidia::bind_context()) return status;              \
    if (int status = hip_nvidia::resolve(entry, #function)) return status;   \
    return reinterpret_cast<decltype(&function)>(entry.load())(__VA_ARGS__); \
  }()
