// What the test programs share. main.rs runs each case in a process of its own.
#pragma once
#include <hip/hip_runtime.h>

#define CHECK(...)                                                              \
  do {                                                                          \
    if (!(__VA_ARGS__)) {                                                       \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
      exit(1);                                                                  \
    }                                                                           \
  } while (0)
#define OK(...) CHECK((__VA_ARGS__) == hipSuccess)

#define CASE(name) extern "C" void case_##name()

// Zeroed memory that both the host and kernels can use.
template <class T>
T* managed(size_t count = 1) {
  T* pointer;
  OK(hipMallocManaged(&pointer, count * sizeof(T)));
  memset((void*)pointer, 0, count * sizeof(T));
  return pointer;
}

template <class T>
T* on_device(size_t count = 1) {
  T* pointer;
  OK(hipMalloc(&pointer, count * sizeof(T)));
  return pointer;
}

inline hipStream_t new_stream() {
  hipStream_t stream;
  OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

inline hipEvent_t new_event() {
  hipEvent_t event;
  OK(hipEventCreate(&event));
  return event;
}

inline void finish() {
  OK(hipGetLastError());
  OK(hipDeviceSynchronize());
}

// Leaks the graph that the result is made from.
template <class Body>
hipGraphExec_t capture(hipStream_t stream, Body body) {
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  body();
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  return executable;
}
