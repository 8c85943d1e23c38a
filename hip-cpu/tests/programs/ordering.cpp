// Streams, events and graphs.
#include <sched.h>

#include <filesystem>
#include <thread>
#include <vector>

#include "check.h"

__global__ void put(int* to, int value) { *to = value; }
__global__ void get(int* to, const int* from) { *to = *from; }
__global__ void add(int* to, int value) { *to += value; }
__global__ void await(int* flag) {
  while (!atomicAdd(flag, 0)) sched_yield();
}

static void order(hipStream_t first, hipStream_t second) {
  hipEvent_t event = new_event();
  OK(hipEventRecord(event, first));
  OK(hipStreamWaitEvent(second, event));
  OK(hipEventDestroy(event));
}

// Ends only if work starts unasked, and one stream can pass another.
CASE(streams_run_alone_and_apart) {
  int* flags = managed<int>(2);
  hipStream_t a = new_stream(), b = new_stream();
  await<<<1, 1, 0, a>>>(flags);
  put<<<1, 1, 0, a>>>(flags + 1, 1);
  CHECK(hipStreamQuery(a) == hipErrorNotReady);
  OK(hipStreamDestroy(a));
  put<<<1, 1, 0, b>>>(flags, 1);
  while (!atomicAdd(flags + 1, 0)) sched_yield();
  finish();
}

// Each says whether it got the right result. `wait` is false to leave out the one wait it needs.
using Hazard = bool (*)(hipStream_t a, hipStream_t b, int* x, bool wait);
static const Hazard hazards[] = {
    [](hipStream_t a, hipStream_t, int* x, bool wait) {  // the host reads
      put<<<1, 1, 0, a>>>(x, 1);
      if (wait)
        while (hipStreamQuery(a) == hipErrorNotReady) sched_yield();
      return *x == 1;
    },
    [](hipStream_t a, hipStream_t b, int* x, bool wait) {  // a fork
      put<<<1, 1, 0, a>>>(x, 1);
      if (wait) order(a, b);
      get<<<1, 1, 0, b>>>(x + 1, x);
      order(b, a);
      OK(hipStreamSynchronize(a));
      return x[1] == 1;
    },
    [](hipStream_t a, hipStream_t b, int* x, bool wait) {  // a write after a read
      get<<<1, 1, 0, a>>>(x + 1, x);
      if (wait) order(a, b);
      put<<<1, 1, 0, b>>>(x, 1);
      finish();
      return x[1] == 0;
    },
    [](hipStream_t a, hipStream_t, int* x, bool wait) {  // the null stream
      if (wait) OK(hipStreamCreate(&a));
      put<<<1, 1>>>(x, 1);
      add<<<1, 1, 0, a>>>(x, 1);
      get<<<1, 1>>>(x + 1, x);
      OK(hipStreamSynchronize(0));
      return x[1] == 2;
    },
    [](hipStream_t a, hipStream_t, int* x, bool wait) {  // a pageable source
      static int source;
      source = 1;
      OK(hipMemcpyAsync(x, &source, 4, hipMemcpyDefault, a));
      if (wait) OK(hipStreamSynchronize(a));
      source = 2;
      finish();
      return *x == 1;
    },
    [](hipStream_t a, hipStream_t, int* x, bool wait) {  // freeing waits for the device
      put<<<1, 1, 0, a>>>(x, 1);
      if (wait) OK(hipFree(on_device<int>()));
      return *x == 1;
    },
};

static void run_hazards(bool wait) {
  for (int round = 0; round < 20; ++round) {
    for (Hazard hazard : hazards) {
      CHECK(hazard(new_stream(), new_stream(), managed<int>(2), wait) == wait);
      finish();
    }
  }
}

CASE(waits_are_enough) { run_hazards(true); }

CASE(missing_waits_show) {
  run_hazards(false);
  // Here the older work is waited for first, so the seed decides.
  int overtaken = 0;
  for (int round = 0; round < 100; ++round) {
    int* x = managed<int>(2);
    hipStream_t a = new_stream();
    get<<<1, 1, 0, a>>>(x + 1, x);
    put<<<1, 1, 0, new_stream()>>>(x, 1);
    OK(hipStreamSynchronize(a));
    overtaken += x[1];
    finish();
  }
  CHECK(overtaken > 25 && overtaken < 75);
}

CASE(pageable_copies_wait) {
  int *x = on_device<int>(), result = 0;
  hipStream_t stream = new_stream();
  put<<<1, 1, 0, stream>>>(x, 5);
  OK(hipMemcpyAsync(&result, x, 4, hipMemcpyDeviceToHost, stream));
  CHECK(result == 5);
}

CASE(events) {
  hipEvent_t start = new_event(), stop = new_event(), untimed;
  OK(hipEventCreateWithFlags(&untimed, hipEventDisableTiming));
  float time, reverse;
  OK(hipEventQuery(start));
  OK(hipEventSynchronize(start));
  CHECK(hipEventElapsedTime(&time, start, stop) == hipErrorInvalidHandle);
  OK(hipEventRecord(start));
  OK(hipMemsetAsync(on_device<char>(1 << 20), 0, 1 << 20));
  OK(hipEventRecord(untimed));
  OK(hipEventRecord(stop));
  CHECK(hipEventElapsedTime(&time, start, stop) == hipErrorNotReady);
  OK(hipEventSynchronize(stop));
  OK(hipEventElapsedTime(&time, start, stop));
  OK(hipEventElapsedTime(&reverse, stop, start));
  CHECK(time > 0 && reverse == -time);
  CHECK(hipEventElapsedTime(&time, start, untimed) == hipErrorInvalidHandle);
  OK(hipSetDevice(1));
  CHECK(hipEventRecord(start) == hipErrorInvalidHandle);
}

// More work than a stream's backlog holds, handed back and forth.
CASE(many_threads) {
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([] {
      int* x = managed<int>();
      hipStream_t streams[] = {new_stream(), new_stream()};
      for (int step = 0; step < 5000; ++step) {
        add<<<1, 1, 0, streams[step % 2]>>>(x, step);
        order(streams[step % 2], streams[1 - step % 2]);
      }
      OK(hipStreamSynchronize(streams[0]));
      CHECK(*x == 4999 * 2500);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// Quadratic time would take minutes. Every stream holds work until the first kernel ends.
CASE(many_streams) {
  int* x = managed<int>(2);
  hipStream_t first = new_stream();
  await<<<1, 1, 0, first>>>(x);
  hipEvent_t event = new_event();
  OK(hipEventRecord(event, first));
  std::vector<hipStream_t> streams(80000);
  for (hipStream_t& stream : streams) {
    OK(hipStreamCreate(&stream));
    OK(hipStreamWaitEvent(stream, event));
    CHECK(hipStreamQuery(stream) == hipErrorNotReady);
  }
  for (int i = 0; i < 4000; ++i) await<<<1, 1, 0, new_stream()>>>(x + 1);
  atomicAdd(x, 1);
  for (int i = 0; i < 100; ++i) sched_yield();
  CHECK(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) <= 17);
  atomicAdd(x + 1, 1);
  for (int i = 0; i < 40000; ++i) OK(hipStreamDestroy(streams[i]));
  finish();
}

CASE(graphs) {
  hipStream_t a = new_stream(), b = new_stream();
  for (bool second_fork : {true, false}) {
    int* x = managed<int>(2);
    hipGraphExec_t graph = capture(a, [&] {
      order(a, b);
      add<<<1, 1, 0, a>>>(x, 1);
      if (second_fork) order(a, b);
      get<<<1, 1, 0, b>>>(x + 1, x);
      OK(hipFree(on_device<int>()));
      order(b, a);
    });
    finish();
    CHECK(x[0] == 0);
    for (int i = 0; i < 3; ++i) OK(hipGraphLaunch(graph, b));
    OK(hipGraphExecDestroy(graph));
    finish();
    CHECK(x[0] == 3 && x[1] == (second_fork ? 3 : 2));
  }
}

CASE(capture_errors) {
  hipStream_t a = new_stream(), b = new_stream();
  hipEvent_t earlier = new_event();
  OK(hipEventRecord(earlier, b));
  int* x = managed<int>();
  void* pointer;
  hipGraph_t graph;
  auto spoils = [&](hipStreamCaptureMode mode, hipError_t status, auto misuse) {
    OK(hipStreamBeginCapture(a, mode));
    return misuse() == status && hipStreamEndCapture(a, &graph) == hipErrorStreamCaptureInvalidated;
  };
  auto relaxed = hipStreamCaptureModeRelaxed, global = hipStreamCaptureModeGlobal;
  CHECK(spoils(global, hipErrorStreamCaptureUnsupported, [&] { return hipMalloc(&pointer, 1); }));
  CHECK(spoils(global, hipErrorStreamCaptureUnsupported, [&] { return hipStreamSynchronize(b); }));
  CHECK(spoils(relaxed, hipErrorStreamCaptureUnsupported, [&] { return hipStreamQuery(a); }));
  CHECK(spoils(relaxed, hipErrorStreamCaptureImplicit, [&] { return hipMemset(x, 0, 4); }));
  CHECK(spoils(relaxed, hipErrorStreamCaptureIsolation,
               [&] { return hipStreamWaitEvent(a, earlier); }));

  CHECK(hipStreamBeginCapture(0, relaxed) == hipErrorStreamCaptureUnsupported);
  CHECK(hipStreamEndCapture(a, &graph) == hipErrorIllegalState);
  OK(hipStreamBeginCapture(a, relaxed));
  order(a, b);
  CHECK(hipStreamBeginCapture(b, relaxed) == hipErrorIllegalState);
  put<<<1, 1, 0, b>>>(x, 1);
  CHECK(hipStreamEndCapture(a, &graph) == hipErrorStreamCaptureUnjoined && !graph);
  add<<<1, 1, 0, b>>>(x, 2);
  OK(hipStreamSynchronize(b));
  CHECK(*x == 2);
}
