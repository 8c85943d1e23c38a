// What HIP_CPU_FAULTS stops, and the uses nearest to those that it must let pass.
#include <hip/hiprtc.h>

#include <string>
#include <thread>

#include "check.h"

__global__ void idle() {}

static char* pinned(size_t bytes) {
  char* pointer;
  OK(hipHostMalloc(&pointer, bytes));
  return pointer;
}

CASE(short_memset) { OK(hipMemsetAsync(on_device<char>(8) + 1, 0, 6)); }
CASE(short_memset_in_a_later_row) { OK(hipMemset2DAsync(on_device<char>(64), 9, 0, 2, 2, 0)); }
CASE(pinned_rows) { OK(hipMemset2DAsync(pinned(64), 16, 0, 8, 2, 0)); }

static void free_as_the_thread_ends(bool hip_comes_first) {
  struct Owner {
    int* memory = nullptr;
    ~Owner() { OK(hipFree(memory)); }
  };
  std::thread([=] {
    if (hip_comes_first) finish();
    thread_local Owner owner;
    owner.memory = on_device<int>();
  }).join();
}
CASE(late_destructor) { free_as_the_thread_ends(false); }

static void exit_from_a_thread(bool uses_hip) {
  std::thread([=] {
    if (uses_hip) finish();
    exit(0);
  }).join();
}
CASE(exit_from_a_thread) { exit_from_a_thread(true); }

CASE(event_outlives_its_stream) {
  hipStream_t stream = new_stream();
  hipEvent_t event = new_event();
  OK(hipEventRecord(event, stream));
  OK(hipStreamDestroy(stream));
  (void)hipEventQuery(event);
}

static void capture_two_streams(bool in_turn) {
  hipStream_t a = new_stream(), b = new_stream();
  hipEvent_t event = new_event();
  capture(a, [&] {
    OK(hipEventRecord(event, a));
    idle<<<1, 1, 0, a>>>();
    if (in_turn) OK(hipEventRecord(event, a));
    OK(hipStreamWaitEvent(b, event));
    idle<<<1, 1, 0, b>>>();
    OK(hipEventRecord(event, b));
    OK(hipStreamWaitEvent(a, event));
  });
}
CASE(graph_branches) { capture_two_streams(false); }

static void copy_rows(char* to, hipMemcpyKind kind, hipStream_t stream = 0) {
  OK(hipMemcpy2DAsync(to, 16, on_device<char>(64), 16, 8, 2, kind, stream));
}
CASE(default_kind) { copy_rows(on_device<char>(64) + 16, hipMemcpyDefault); }

template <class Body>
static void captured(Body body) {
  hipStream_t stream = new_stream();
  capture(stream, [&] { body(stream); });
}
CASE(captured_memset) {
  captured([](auto stream) { OK(hipMemsetAsync(on_device<char>(8), 0, 8, stream)); });
}
CASE(captured_rows) {
  captured([](auto stream) { OK(hipMemset2DAsync(on_device<char>(64), 16, 0, 8, 2, stream)); });
}
CASE(captured_managed_copy) {
  captured([](auto stream) { copy_rows(managed<char>(64), hipMemcpyDeviceToDevice, stream); });
}

CASE(blocking_sync) {
  hipEvent_t event;
  OK(hipEventCreateWithFlags(&event, hipEventBlockingSync));
  OK(hipEventSynchronize(event));
}

static void load_bundle_for(const std::string& target) {
  auto number = [](uint64_t value) { return std::string((char*)&value, 8); };
  std::string bundle = "__CLANG_OFFLOAD_BUNDLE__" + number(2);
  for (std::string name : {std::string("host-x86_64-unknown-linux"), "hipv4-amdgcn-amd-amdhsa--" + target})
    bundle += number(0) + number(0) + number(name.size()) + name;
  hipModule_t module;
  CHECK(hipModuleLoadData(&module, bundle.data()) == hipErrorInvalidImage);
  (void)hipGetLastError();
}
CASE(foreign_bundle) { load_bundle_for("gfx90a"); }

struct Compilation {
  const char *header = "\n", *option = "-std=c++17", *instance = "k<unsigned int, 16u>";
  int times = 1;

  void run() {
    const char *source = "#include \"a.h\"\ntemplate <class T, unsigned N> __global__ void k() {}";
    const char *name = "a.h", *symbol;
    hiprtcProgram program;
    CHECK(!hiprtcCreateProgram(&program, source, nullptr, 1, &header, &name));
    for (int i = 0; i < times; ++i) CHECK(!hiprtcAddNameExpression(program, instance));
    CHECK(!hiprtcCompileProgram(program, 1, &option));
    CHECK(!hiprtcGetLoweredName(program, instance, &symbol));
  }
};
CASE(no_standard) { Compilation{"\n", "-O2"}.run(); }
CASE(empty_header) { Compilation{""}.run(); }
CASE(half_header) { Compilation{" # include <hip/hip_fp16.h>"}.run(); }
CASE(instance_spelling) { Compilation{"\n", "-std=c++17", "k<unsigned, 16>"}.run(); }
CASE(instance_twice) { Compilation{"\n", "-std=c++17", "k<int, 1u>", 2}.run(); }

CASE(mixed_cards) {
  int statuses[3];
  for (int device = 0; device < 3; ++device) {
    OK(hipSetDevice(device));
    idle<<<1, 1>>>();
    statuses[device] = hipGetLastError();
  }
  printf("%d %d %d\n", statuses[0], statuses[1], statuses[2]);
  fflush(stdout);  // a launch that ends during `exit` flushes too
}

CASE(near_misses) {
  OK(hipMemsetAsync(on_device<char>(8), 0, 1));
  OK(hipMemsetAsync(on_device<char>(8) + 1, 0, 7));
  OK(hipMemset2DAsync(on_device<char>(64), 2, 0, 2, 2, 0));
  OK(hipMemset2DAsync(pinned(64), 16, 0, 8, 1, 0));
  copy_rows(on_device<char>(64), hipMemcpyDefault);
  copy_rows(managed<char>(64) + 16, hipMemcpyDeviceToDevice);
  captured([](auto stream) { copy_rows(on_device<char>(64), hipMemcpyDeviceToDevice, stream); });
  OK(hipEventSynchronize(new_event()));
  free_as_the_thread_ends(true);
  Compilation{}.run();
  load_bundle_for("gfx906:xnack-");
  finish();
  exit_from_a_thread(false);
}

CASE(chained_streams) { capture_two_streams(true); }

CASE(nothing_stops_by_default) {
  for (auto run : {case_short_memset, case_pinned_rows, case_late_destructor, case_graph_branches,
                   case_default_kind, case_captured_memset, case_captured_managed_copy,
                   case_blocking_sync, case_foreign_bundle})
    run();
  Compilation{"", "-O2", "k<unsigned, 16>", 2}.run();
  exit_from_a_thread(true);
}
