// Limits, error codes and settings.
#include <malloc.h>

#include <thread>

#include "check.h"

__global__ void __launch_bounds__(256) bounded(int*);
__global__ void bounded(int* out) {
  __shared__ int words[256];
  words[threadIdx.x] = 1;
  *out = words[threadIdx.x];
}
__global__ void idle() {}

static hipError_t try_idle(dim3 grid, dim3 block, size_t shared = 0, hipStream_t stream = 0) {
  return hipLaunchKernel((const void*)idle, grid, block, nullptr, shared, stream);
}

CASE(poison) {
  float values[3];
  OK(hipMemcpy(values, on_device<float>(3), sizeof values, hipMemcpyDeviceToHost));
  CHECK(isnan(values[0]) && isnan(values[2]));
}

CASE(launch_limits) {
  CHECK(try_idle(0, 1) == hipErrorInvalidConfiguration);
  CHECK(try_idle(1, dim3(1, 0)) == hipErrorInvalidConfiguration);
  CHECK(try_idle(1, dim3(33, 32)) == hipErrorInvalidConfiguration);
  CHECK(try_idle(1, dim3(1 << 31, 1 << 31, 4)) == hipErrorInvalidConfiguration);
  CHECK(try_idle(dim3(1, 65536), 1) == hipErrorInvalidConfiguration);
  CHECK(try_idle(1 << 24, 256) == hipErrorInvalidConfiguration);
  CHECK(try_idle(1, 1, 65537) == hipErrorInvalidValue);
  OK(try_idle(dim3(1, 65535), 1));
  OK(try_idle(1, 1024, 65536));
  CHECK(hipLaunchKernel((const void*)try_idle, 1, 1, nullptr) == hipErrorInvalidDeviceFunction);
  CHECK(hipLaunchKernel((const void*)bounded, 1, 1, nullptr) == hipErrorInvalidValue);

  int* out = managed<int>();
  bounded<<<1, 257>>>(out);
  CHECK(hipGetLastError() == hipErrorLaunchFailure);
  bounded<<<1, 256, 65536 - 1023>>>(out);
  CHECK(hipGetLastError() == hipErrorInvalidValue);
  bounded<<<1, 256, 65536 - 1024>>>(out);
  finish();
  CHECK(*out == 1);

  int blocks;
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 64, 20000));
  CHECK(blocks == 3);
}

CASE(copy_limits) {
  char *x, host[12] = "abcdefghijk";
  size_t pitch;
  OK(hipMallocPitch(&x, &pitch, 3, 4));
  CHECK(pitch == 256 && uintptr_t(x) % 256 == 0);
  OK(hipMemsetD32Async(x, 0x2d2e2e2d, 256));
  OK(hipMemcpy2D(x + 1, pitch, host, 3, 2, 3, hipMemcpyDefault));
  OK(hipMemset2DAsync(x + 2, 2 * pitch, '#', 1, 2));
  OK(hipMemcpy2D(host, 3, x, pitch, 3, 4, hipMemcpyDeviceToHost));
  CHECK(memcmp(host, "-a#-de-g#-..", 12) == 0);

  OK(hipMemcpy(nullptr, nullptr, 0, hipMemcpyDefault));
  CHECK(hipMemcpy(x + 1020, host, 5, hipMemcpyDefault) == hipErrorInvalidValue);
  CHECK(hipMemcpy(host, x - 1, 1, hipMemcpyDefault) == hipErrorInvalidValue);
  CHECK(hipMemcpy(host, x, 1, hipMemcpyHostToDevice) == hipErrorInvalidValue);
  CHECK(hipMemcpy(x, host, 1, hipMemcpyKind(7)) == hipErrorInvalidMemcpyDirection);
  CHECK(hipMemcpy2D(x, 2, host, 3, 3, 2, hipMemcpyDefault) == hipErrorInvalidPitchValue);
  CHECK(hipMemset2DAsync(x, SIZE_MAX, 0, 1, 3) == hipErrorInvalidValue);
  CHECK(hipMemset(host, 0, 1) == hipErrorInvalidValue && hipFree(host) == hipErrorInvalidValue);

  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, x + 5));
  CHECK(attributes.type == hipMemoryTypeDevice && attributes.devicePointer == x + 5);
  OK(hipPointerGetAttributes(&attributes, host));
  CHECK(attributes.type == hipMemoryTypeUnregistered);
  OK(hipMalloc(&x, 0));
  CHECK(x == nullptr && hipFree(x) == hipSuccess);
}

CASE(last_error) {
  CHECK(hipSetDevice(1) == hipErrorInvalidDevice && hipSetDevice(0) == hipSuccess);
  std::thread([] { OK(hipGetLastError()); }).join();
  CHECK(hipPeekAtLastError() == hipErrorInvalidDevice);
  CHECK(hipGetLastError() == hipErrorInvalidDevice && hipGetLastError() == hipSuccess);
#define CHECK_TEXTS(name, value, description) \
  CHECK(!strcmp(hipGetErrorName(name), #name) && !strcmp(hipGetErrorString(name), description));
  HIP_DETAIL_STATUSES(CHECK_TEXTS)
}

CASE(properties) {
  hipDeviceProp_t device;
  OK(hipGetDeviceProperties(&device, 1));
  CHECK(!strcmp(device.gcnArchName, "cpu") && device.totalGlobalMem == 3 << 20);
  CHECK(device.warpSize == 32 && device.multiProcessorCount == 3 && device.pciBusID == 1);
  auto attribute = [](hipDeviceAttribute_t which) {
    int value;
    OK(hipDeviceGetAttribute(&value, which, 1));
    return value;
  };
  CHECK(attribute(hipDeviceAttributeWarpSize) == 32);
  CHECK(attribute(hipDeviceAttributeMultiprocessorCount) == 3);
  CHECK(attribute(hipDeviceAttributeMaxGridDimY) == device.maxGridSize[1]);
  CHECK(attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor) == 65536);
  int version;
  OK(hipRuntimeGetVersion(&version));
  CHECK(version == HIP_VERSION);
}

__global__ void __launch_bounds__(256) increment(int* value) { atomicAdd(value, 1); }

CASE(conveniences) {
  int *host, *mapped, *first = on_device<int>(), *second = on_device<int>(), grid, block;
  OK(hipMallocHost((void**)&host, sizeof(int)));
  OK(hipHostGetDevicePointer((void**)&mapped, host, 0));
  CHECK(hipHostGetDevicePointer((void**)&mapped, first, 0) == hipErrorInvalidValue);
  OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, increment));
  CHECK(block == 256 && grid >= 2);
  OK(hipMemsetD32(first, 7, 1));
  increment<<<grid, block>>>(first);
  OK(hipMemcpyDtoD(second, first, sizeof(int)));
  OK(hipMemcpyDtoH(host, second, sizeof(int)));
  increment<<<1, 1>>>(mapped);
  OK(hipDeviceReset());
  CHECK(*host == 8 + grid * block);
  OK(hipFreeHost(host));
}

CASE(memory_is_counted_per_device) {
  auto free_bytes = [] {
    size_t free, total;
    OK(hipMemGetInfo(&free, &total));
    return free;
  };
  char *first = on_device<char>(1 << 20), *other;
  CHECK(free_bytes() == 0 && hipMalloc(&other, 1) == hipErrorOutOfMemory);
  OK(hipHostMalloc(&other, 2 << 20));
  CHECK(hipHostMalloc(&other, SIZE_MAX) == hipErrorOutOfMemory);
  hipStream_t stream = new_stream();
  OK(hipSetDevice(1));
  CHECK(try_idle(1, 1, 0, stream) == hipErrorInvalidHandle);
  on_device<char>(1000);
  OK(hipFree(first));
  CHECK(free_bytes() == (1 << 20) - 1000);
  OK(hipSetDevice(0));
  CHECK(free_bytes() == 1 << 20);
}

CASE(no_device) {
  int count = 1;
  CHECK(hipGetDeviceCount(&count) == hipErrorNoDevice && count == 0);
}

CASE(other_architecture) {
  hipDeviceProp_t device;
  OK(hipGetDeviceProperties(&device, 0));
  CHECK(!strcmp(device.gcnArchName, "gfx906:xnack-") && try_idle(1, 1) == hipErrorNoBinaryForGpu);
}

CASE(bad_setting) { CHECK(hipSetDevice(0) == hipErrorNotInitialized); }

CASE(third_call_fails) {
  OK(hipFree(on_device<int>()));
  int* x;
  CHECK(hipMalloc(&x, 4) == hipErrorOutOfMemory);
  OK(hipFree(on_device<int>()));
}

CASE(leaks) {
  on_device<int>(3);
  new_stream();
  new_event();
  capture(new_stream(), [] {});
}

CASE(thread_locals) {
  struct Owner {
    hipStream_t stream = new_stream();
    int* out = on_device<int>();
    ~Owner() {
      bounded<<<1, 64, 0, stream>>>(out);
      OK(hipFree(out));
      OK(hipStreamDestroy(stream));
    }
  };
  auto use = [] {
    thread_local Owner owner;
    bounded<<<8, 256, 0, owner.stream>>>(owner.out);
    finish();
  };
  std::thread(use).join();
  use();
}

CASE(memory_stays_flat) {
  auto heap_after = [](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      hipStream_t stream = new_stream();
      hipEvent_t event = new_event();
      int* out = on_device<int>();
      bounded<<<1, 4, 0, stream>>>(out);
      OK(hipEventRecord(event, stream));
      OK(hipStreamWaitEvent(0, event));
      (void)hipStreamQuery(stream);
      OK(hipEventDestroy(event));
      OK(hipStreamDestroy(stream));
      OK(hipFree(out));
    }
    return mallinfo2().uordblks;
  };
  size_t warm = heap_after(2000);
  CHECK(heap_after(10000) < warm + 100000);
}
