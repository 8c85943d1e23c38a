// The host calls that the conformance suite cannot check on one card.
#include "check.h"

__constant__ int table[2] = {1, 2};
__device__ int calls;
__device__ __managed__ int everyones;

__global__ void put(int* to, int value) { *to = value; }
__global__ void look_up(int* out) {
  *out = 10 * table[0] + table[1];
  ++calls;
  atomicAdd(&everyones, 1);
}

CASE(variables_of_each_device) {
  int* out = managed<int>(3);
  for (int device = 0; device < 2; ++device) {
    const int value = 5 + device;
    OK(hipSetDevice(device));
    OK(hipMemcpyToSymbol(table, &value, sizeof value));
  }
  for (int device = 0; device < 3; ++device) {
    OK(hipSetDevice(device));
    for (int i = 0; i < 100 + device; ++i) look_up<<<1, 1>>>(out + device);
  }
  for (int device = 0; device < 3; ++device) {
    int count, *address;
    OK(hipSetDevice(device));
    OK(hipMemcpyFromSymbol(&count, calls, sizeof count));
    CHECK(count == 100 + device);
    OK(hipGetSymbolAddress((void**)&address, calls));
    put<<<1, 1>>>(address, -device);
    OK(hipMemcpyFromSymbol(&count, calls, sizeof count));
    CHECK(count == -device);
  }
  CHECK(out[0] == 52 && out[1] == 62 && out[2] == 12 && everyones == 303);
}

CASE(peer_access_ends) {
  int* first = on_device<int>();
  OK(hipSetDevice(1));
  OK(hipDeviceEnablePeerAccess(0, 0));
  put<<<1, 1>>>(first, 1);
  OK(hipDeviceDisablePeerAccess(0));
  CHECK(hipDeviceDisablePeerAccess(0) == hipErrorPeerAccessNotEnabled);
  put<<<1, 1>>>(first, 1);
  CHECK(hipDeviceSynchronize() == hipErrorIllegalAddress);
}

CASE(a_new_context_leaves_the_device) {
  int device;
  hipCtx_t context;
  OK(hipCtxCreate(&context, 0, 1));
  CHECK(!hipGetDevice(&device) && device == 0);
  OK(hipCtxSetCurrent(context));
  CHECK(!hipGetDevice(&device) && device == 1);
}

CASE(registered_memory) {
  int values[8];
  OK(hipHostRegister(values + 2, 8, hipHostRegisterDefault));
  CHECK(hipHostRegister(values, 12, 0) == hipErrorHostMemoryAlreadyRegistered);
  CHECK(hipHostRegister(values + 3, 12, 0) == hipErrorHostMemoryAlreadyRegistered);
  CHECK(hipHostFree(values + 2) == hipErrorInvalidValue);
  CHECK(hipHostUnregister(values + 3) == hipErrorHostMemoryNotRegistered);
  OK(hipMemsetAsync(values + 2, 0, 8));
  OK(hipHostUnregister(values + 2));
  CHECK(values[3] == 0 && hipMemset(values + 2, 0, 8) == hipErrorInvalidValue);
}

CASE(freed_in_stream_order) {
  int* cell;
  hipStream_t stream = new_stream();
  OK(hipMallocAsync(&cell, sizeof *cell, stream));
  put<<<1, 1, 0, stream>>>(cell, 1);
  OK(hipFreeAsync(cell, stream));
  OK(hipStreamSynchronize(stream));
  put<<<1, 1, 0, stream>>>(cell, 1);
  CHECK(hipStreamSynchronize(stream) == hipErrorIllegalAddress);
}

CASE(refusals) {
  hipPitchedPtr volume;
  CHECK(hipMalloc3D(&volume, make_hipExtent(1, 1ul << 32, 1ul << 32)) == hipErrorOutOfMemory);
  OK(hipMalloc3D(&volume, make_hipExtent(8, 2, 4)));
  CHECK(hipMemset3D(volume, 0, make_hipExtent(8, 3, 2)) == hipErrorInvalidValue);

  hipStream_t stream = new_stream();
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  auto idle = [](hipStream_t, hipError_t, void*) {};
  CHECK(hipStreamAddCallback(stream, idle, nullptr, 0) == hipErrorStreamCaptureUnsupported);
}
