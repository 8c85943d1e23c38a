// Wrong programs, built without the checks of each access. cases.rs holds the report that each must cause.
#include <sys/resource.h>

#include "check.h"

// The error reaches the wait, and every call after it.
static void expect(hipError_t status) {
  CHECK(hipDeviceSynchronize() == status);
  void* pointer;
  CHECK(hipMalloc(&pointer, 1) == status);
  CHECK(hipGetLastError() == status && hipGetLastError() == status);
}

template <class T>
__global__ void twice(T* x, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) x[i] *= 2;
}

CASE(write_just_past_the_end) {
  twice<<<4, 32>>>(on_device<float>(100), 100);
  expect(hipErrorIllegalAddress);
}

__global__ void copy_one(int* to, const int* from) { to[1] = from[1]; }

CASE(copy_just_past_the_end) {
  copy_one<<<1, 1>>>(on_device<int>(), on_device<int>());
  expect(hipErrorIllegalAddress);
}

__global__ void poke(int* x, long index) {
  __syncthreads();
  if (blockIdx.x == 1 && threadIdx.x == 2 && threadIdx.y == 3) x[index] = 0;
}

static void expect_bad_poke(int* x, long index) {
  poke<<<3, dim3(16, 16)>>>(x, index);
  expect(hipErrorIllegalAddress);
  poke<<<3, dim3(16, 16)>>>(x, index);
  expect(hipErrorIllegalAddress);
}

CASE(write_before_the_start) { expect_bad_poke(on_device<int>(100), -1); }
CASE(write_far_past_the_end) { expect_bad_poke(on_device<int>(100), 5000); }
CASE(null_pointer) { expect_bad_poke(nullptr, 2); }

CASE(use_after_free) {
  int* x = on_device<int>(100);
  OK(hipFree(x));
  on_device<int>(100);
  expect_bad_poke(x, 2);
}

CASE(foreign_memory) {
  int* first = on_device<int>();
  OK(hipSetDevice(1));
  int* second = on_device<int>();
  OK(hipSetDevice(0));
  OK(hipDeviceEnablePeerAccess(1, 0));
  CHECK(hipDeviceEnablePeerAccess(1, 0) == hipErrorPeerAccessAlreadyEnabled);
  poke<<<3, dim3(16, 16)>>>(second, 0);
  OK(hipDeviceSynchronize());
  OK(hipSetDevice(1));
  expect_bad_poke(first, 0);
}

struct Span {
  int* start;
  size_t size;
};
__global__ void poke_end(Span span) { span.start[span.size] = 0; }

CASE(write_through_a_struct) {
  poke_end<<<1, 1>>>({on_device<int>(), 1});
  expect(hipErrorIllegalAddress);
}

CASE(write_from_the_host) {
  int* x = managed<int>();
  x[1] = 0;
  CHECK(hipFree(x) == hipErrorIllegalAddress);
}

CASE(replay_after_free) {
  int* x = on_device<int>();
  hipStream_t stream = new_stream();
  hipGraphExec_t graph = capture(stream, [&] { OK(hipMemsetAsync(x, 0, 4, stream)); });
  OK(hipFree(x));
  OK(hipGraphLaunch(graph, stream));
  expect(hipErrorIllegalAddress);
}

__global__ void fill_shared() {
  extern __shared__ int words[];
  words[threadIdx.x] = 0;
}

CASE(shared_overrun) {
  fill_shared<<<1, 64, 256>>>();
  finish();
  fill_shared<<<1, 64, 252>>>();
  expect(hipErrorIllegalAddress);
}

__global__ void fresh_shared() {
  __shared__ int fixed[64];
  extern __shared__ int sized[];
  assert(fixed[threadIdx.x] == -1 && sized[threadIdx.x] == -1);
  fixed[threadIdx.x] = sized[threadIdx.x] = 0;
}

CASE(unwritten_shared_memory_is_poison) {
  fresh_shared<<<9, 64, 256>>>();
  finish();
}

__global__ void big_frame(int index) {
  volatile char bytes[1 << 20];
  bytes[index] = 0;
  assert(bytes[index] == 0);
}

CASE(stack_overflow) {
  big_frame<<<1, 1>>>(0);
  expect(hipErrorIllegalAddress);
}

__global__ void diverge(bool with_else) {
  if (blockIdx.x != 2 || threadIdx.x < 70) {
    __syncthreads();
  } else if (with_else) {
    __syncthreads();
  }
}

CASE(skipped_barrier) {
  diverge<<<3, 100>>>(false);
  expect(hipErrorLaunchFailure);
}

CASE(different_barriers) {
  diverge<<<3, 100>>>(true);
  expect(hipErrorLaunchFailure);
}

__global__ void masked() { __shfl_down_sync(0xffffffff, 1, 1); }

CASE(narrow_mask) {
  masked<<<1, 64>>>();
  expect(hipErrorLaunchFailure);
}

__global__ void checked() {
  unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  assert(index != 69);
}

CASE(failed_assertion) {
  checked<<<2, 64>>>();
  expect(hipErrorAssert);
}

__global__ void trapping() { __builtin_trap(); }

CASE(trap) {
  trapping<<<1, 1>>>();
  expect(hipErrorLaunchFailure);
}

static void run_a_kernel_and_forbid_core_dumps() {
  checked<<<1, 1>>>();
  finish();
  rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
}

CASE(host_assertion) {
  run_a_kernel_and_forbid_core_dumps();
  assert(hipMalloc(nullptr, 1) == hipSuccess);
}

CASE(host_fault) {
  run_a_kernel_and_forbid_core_dumps();
  managed<volatile int>()[5000] = 0;
}

CASE(double_frees) {
  int* x = on_device<int>();
  CHECK(hipFree((char*)x + 1) == hipErrorInvalidValue && hipHostFree(x) == hipErrorInvalidValue);
  OK(hipFree(x));
  CHECK(hipFree(x) == hipErrorInvalidValue);
  CHECK(hipMemset(x, 0, 4) == hipErrorInvalidValue);
  hipStream_t stream = new_stream();
  OK(hipStreamDestroy(stream));
  CHECK(hipStreamDestroy(stream) == hipErrorContextIsDestroyed);
  CHECK(hipStreamQuery(stream) == hipErrorContextIsDestroyed);
  hipEvent_t event = new_event();
  OK(hipEventDestroy(event));
  CHECK(hipEventDestroy(event) == hipErrorInvalidHandle);
}

CASE(event_of_a_destroyed_stream) {
  hipStream_t stream = new_stream();
  hipEvent_t event = new_event();
  OK(hipEventRecord(event, stream));
  OK(hipEventSynchronize(event));
  OK(hipStreamDestroy(stream));
  CHECK(hipEventSynchronize(event) == hipErrorContextIsDestroyed);
  CHECK(hipStreamWaitEvent(0, event) == hipErrorContextIsDestroyed);
  OK(hipEventRecord(event));
  OK(hipEventSynchronize(event));
}
