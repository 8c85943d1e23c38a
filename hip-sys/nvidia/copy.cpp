// Copies, fills and symbols.
#include "driver.h"

using hip_nvidia::check;

namespace {

static_assert(int(hipMemcpyHostToHost) == cudaMemcpyHostToHost &&
              int(hipMemcpyHostToDevice) == cudaMemcpyHostToDevice &&
              int(hipMemcpyDeviceToHost) == cudaMemcpyDeviceToHost &&
              int(hipMemcpyDeviceToDevice) == cudaMemcpyDeviceToDevice &&
              int(hipMemcpyDefault) == cudaMemcpyDefault);

// HIP's blocking uploads return when the data has arrived; CUDA's, when it is staged.
hipError_t finish(cudaError_t copy, hipMemcpyKind kind) {
  TRY(copy);
  bool may_upload = kind == hipMemcpyHostToDevice || kind == hipMemcpyDefault;
  return may_upload ? check(cudaStreamSynchronize(nullptr)) : hipSuccess;
}

}  // namespace

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
  return finish(cudaMemcpy(to, from, bytes, cudaMemcpyKind(kind)), kind);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  return check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyKind(kind), stream));
}

hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  return finish(cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyKind(kind)),
                kind);
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
  return check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height,
                                 cudaMemcpyKind(kind), stream));
}

// Addresses are unique across devices. cudaMemcpyPeerAsync would add nothing, and cannot be
// captured in a graph.
hipError_t hipMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                              size_t bytes, hipStream_t stream) {
  int count = 0;
  TRY(cudaGetDeviceCount(&count));
  if (to_device < 0 || to_device >= count || from_device < 0 || from_device >= count) {
    return check(hipErrorInvalidDevice);
  }
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream);
}

hipError_t hipMemset(void* to, int byte, size_t bytes) {
  return check(cudaMemset(to, byte, bytes));
}

hipError_t hipMemsetAsync(void* to, int byte, size_t bytes, hipStream_t stream) {
  return check(cudaMemsetAsync(to, byte, bytes, stream));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int word, size_t words, hipStream_t stream) {
  if (words == 0) return hipSuccess;
  return check(DRIVER(cuMemsetD32Async, CUdeviceptr(to), unsigned(word), words, stream));
}

hipError_t hipMemset2DAsync(void* to, size_t pitch, int byte, size_t width, size_t height,
                            hipStream_t stream) {
  return check(cudaMemset2DAsync(to, pitch, byte, width, height, stream));
}

hipError_t hipGetSymbolAddress(void** pointer, const void* symbol) {
  return check(cudaGetSymbolAddress(pointer, symbol));
}

hipError_t hipGetSymbolSize(size_t* bytes, const void* symbol) {
  return check(cudaGetSymbolSize(bytes, symbol));
}

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                             hipMemcpyKind kind) {
  return finish(cudaMemcpyToSymbol(symbol, from, bytes, offset, cudaMemcpyKind(kind)), kind);
}

hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                  hipMemcpyKind kind, hipStream_t stream) {
  return check(cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, cudaMemcpyKind(kind), stream));
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                               hipMemcpyKind kind) {
  return check(cudaMemcpyFromSymbol(to, symbol, bytes, offset, cudaMemcpyKind(kind)));
}

hipError_t hipMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                    hipMemcpyKind kind, hipStream_t stream) {
  return check(cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, cudaMemcpyKind(kind), stream));
}
