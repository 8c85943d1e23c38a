// What the test programs share. Each takes the name of one case as its argument.
#pragma once
#include <hip/hip_runtime.h>

#include <map>
#include <string>

#define CHECK(...)                                                           \
  do {                                                                       \
    if (!(__VA_ARGS__)) {                                                    \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
      exit(1);                                                               \
    }                                                                        \
  } while (0)
#define OK(...) CHECK((__VA_ARGS__) == hipSuccess)

inline std::map<std::string, void (*)()> cases;
#define CASE(name)                                        \
  static void case_##name();                              \
  static auto listed_##name = cases[#name] = case_##name; \
  static void case_##name()

// Zeroed memory that both the host and kernels can use.
template <class T>
T* managed(size_t count = 1) {
  T* pointer;
  OK(hipMallocManaged(&pointer, count * sizeof(T)));
  memset((void*)pointer, 0, count * sizeof(T));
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
