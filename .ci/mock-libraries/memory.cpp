// Loaded before the mock DTK's runtime, this gives it streams whose work is done at once.
#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

template <class Handle>
static hipError_t create(Handle* handle) {
  *handle = reinterpret_cast<Handle>(new char);
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return create(stream); }
hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned, int) { return create(stream); }
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) { return create(event); }
hipError_t hipDeviceGetStreamPriorityRange(int* least, int* most) { return hipError_t(*least = *most = 0); }
hipError_t hipGetDevice(int* device) { return hipError_t(*device = 0); }

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                            size_t rows, hipMemcpyKind, hipStream_t) {
  for (size_t row = 0; row < rows; ++row) {
    std::memcpy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, width);
  }
  return hipSuccess;
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpy2DAsync(to, 0, from, 0, bytes, 1, kind, stream);
}

hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t) {
  std::memset(to, value, bytes);
  return hipSuccess;
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t) {
  std::fill_n(static_cast<int*>(to), count, value);
  return hipSuccess;
}

hipError_t hipSetDevice(int) { return hipSuccess; }
hipError_t hipGetLastError() { return hipSuccess; }
hipError_t hipFree(void*) { return hipSuccess; }
hipError_t hipHostFree(void*) { return hipSuccess; }
hipError_t hipStreamDestroy(hipStream_t) { return hipSuccess; }
hipError_t hipStreamQuery(hipStream_t) { return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned) { return hipSuccess; }
hipError_t hipEventDestroy(hipEvent_t) { return hipSuccess; }
hipError_t hipEventRecord(hipEvent_t, hipStream_t) { return hipSuccess; }
hipError_t hipEventQuery(hipEvent_t) { return hipSuccess; }
hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }
