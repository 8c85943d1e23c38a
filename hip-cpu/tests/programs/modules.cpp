// Run-time compilation and modules.
#include <hip/hiprtc.h>

#include <string>

#include "check.h"

#define RTC_OK(...) CHECK((__VA_ARGS__) == HIPRTC_SUCCESS)

static std::string code_of(hiprtcProgram program) {
  size_t size;
  RTC_OK(hiprtcGetCodeSize(program, &size));
  std::string code(size, 0);
  RTC_OK(hiprtcGetCode(program, code.data()));
  return code;
}

CASE(compile_and_run) {
  const char* source = R"(
    #include "lib/step.h"
    static __device__ int calls[2];
    template <class T>
    static __global__ void __launch_bounds__(64) sum(char first, T* out) {
      __shared__ T total;
      if (threadIdx.x == 0) total = first + (calls[1] += STEP);
      __syncthreads();
      atomicAdd(&total, __shfl_xor(T(threadIdx.x), 1));
      __syncthreads();
      *out = total;
    })";
  const char *header = "#define STEP (2 * BASE)", *header_name = "lib/step.h";
  const char *options[] = {"--offload-arch=cpu", "-DBASE=5"}, *kernel, *variable;
  hiprtcProgram program;
  RTC_OK(hiprtcCreateProgram(&program, source, nullptr, 1, &header, &header_name));
  RTC_OK(hiprtcAddNameExpression(program, "sum<int>"));
  RTC_OK(hiprtcAddNameExpression(program, "&calls"));
  RTC_OK(hiprtcCompileProgram(program, 2, options));
  RTC_OK(hiprtcGetLoweredName(program, "sum<int>", &kernel));
  RTC_OK(hiprtcGetLoweredName(program, "&calls", &variable));
  CHECK(!strcmp(kernel, "_ZL3sumIiEvcPT_") || !strcmp(kernel, "_Z3sumIiEvcPT_"));

  struct {
    char first;
    int* out;
  } packed = {100, managed<int>()};
  size_t size = sizeof packed;
  void* pointers[] = {&packed.first, &packed.out};
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  // Each load has variables of its own.
  for (int load = 0; load < 3; ++load) {
    hipModule_t module;
    hipFunction_t function;
    OK(hipModuleLoadData(&module, code_of(program).data()));
    CHECK(hipModuleGetFunction(&function, module, variable) == hipErrorNotFound);
    OK(hipModuleGetFunction(&function, module, kernel));
    auto launch = [&](unsigned threads, void** arguments, void** list) {
      return hipModuleLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, 0, arguments, list);
    };
    CHECK(launch(65, pointers, nullptr) == hipErrorLaunchFailure);
    CHECK(launch(64, pointers, extra) == hipErrorInvalidValue);
    OK(launch(64, pointers, nullptr));
    OK(launch(64, nullptr, extra));
    hipDeviceptr_t address;
    size_t bytes;
    int calls[2], shared;
    OK(hipModuleGetGlobal(&address, &bytes, module, variable));
    OK(hipMemcpy(calls, address, bytes, hipMemcpyDeviceToHost));
    OK(hipFuncGetAttribute(&shared, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    CHECK(bytes == 8 && calls[1] == 20 && *packed.out == 120 + 63 * 32 && shared == 4);
    OK(hipModuleUnload(module));
  }
  OK(hipFree(packed.out));
  RTC_OK(hiprtcDestroyProgram(&program));
}

static bool is_refused(const char* source, const char* message) {
  hiprtcProgram program;
  RTC_OK(hiprtcCreateProgram(&program, source, "bad.cpp", 0, nullptr, nullptr));
  CHECK(hiprtcCompileProgram(program, 0, nullptr) == HIPRTC_ERROR_COMPILATION);
  size_t size;
  RTC_OK(hiprtcGetProgramLogSize(program, &size));
  std::string log(size, 'x');
  RTC_OK(hiprtcGetProgramLog(program, log.data()));
  return log.back() == 0 && log.find(message) != log.npos;
}

CASE(bad_programs) {
  CHECK(is_refused("__global__ void\nk(int,\n int) {\n  missing();\n}", "bad.cpp:4:3: error"));
  CHECK(is_refused("__global__ void k() { k<<<1, 1>>>(); }", "a kernel cannot launch a kernel"));
  CHECK(is_refused("__device__ int f(); __global__ void k() { f(); }", "undefined reference"));
  CHECK(!strcmp(hiprtcGetErrorString(HIPRTC_ERROR_COMPILATION), "HIPRTC_ERROR_COMPILATION"));

  hiprtcProgram program;
  const char *header = "", *outside = "../outside.h";
  CHECK(hiprtcCreateProgram(&program, "", "", 1, &header, &outside) == HIPRTC_ERROR_INVALID_INPUT);
  hipModule_t module;
  CHECK(hipModuleLoadData(&module, "") == hipErrorInvalidImage);
}

CASE(unloaded_too_soon) {
  hiprtcProgram program;
  RTC_OK(hiprtcCreateProgram(&program, "extern \"C\" __global__ void idle() {}", "", 0, 0, 0));
  RTC_OK(hiprtcCompileProgram(program, 0, nullptr));
  hipModule_t module;
  hipFunction_t function;
  OK(hipModuleLoadData(&module, code_of(program).data()));
  OK(hipModuleGetFunction(&function, module, "idle"));
  OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
  OK(hipModuleUnload(module));
  CHECK(hipDeviceSynchronize() == hipErrorIllegalAddress);
}

CASE(compiling_runs_nothing) {
  const char *name, *source = R"(
    struct Loud { Loud() { abort(); } } loud;
    extern "C" __global__ __attribute__((visibility("default"))) void exported() {})";
  hiprtcProgram program;
  RTC_OK(hiprtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr));
  RTC_OK(hiprtcAddNameExpression(program, "exported"));
  RTC_OK(hiprtcCompileProgram(program, 0, nullptr));
  RTC_OK(hiprtcGetLoweredName(program, "exported", &name));
  CHECK(!strcmp(name, "exported"));
}
