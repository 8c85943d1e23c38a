// hiprtc over NVRTC.
#include <cuda_runtime_api.h>

#include <cstring>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "nvrtc_library.h"

// In src/ptx.rs.
extern "C" bool hipNvidiaSplitsWave(const char* ptx);

using hip_nvidia::nvrtc;

namespace {

// hip-build's headers, for run-time source to include. The build script writes the table.
constexpr struct {
  const char* name;
  const char* text;
} kHeaders[] = {
#include "rtc_headers.inc"
};

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

// NVRTC's spelling of one of clang's options; empty if NVRTC has no use for it.
std::string translate(std::string_view option) {
  if (starts_with(option, "--offload-arch=")) {
    return "--gpu-architecture" + std::string(option.substr(option.find('=')));
  }
  if (option == "-ffast-math") return "--use_fast_math";
  if (option == "-ffp-contract=off") return "--fmad=false";
  if (option == "-g") return "--generate-line-info";
  for (auto unused :
       {"-O", "-W", "-ffp-contract=", "-munsafe-fp-atomics", "--gpu-max-threads-per-block="}) {
    if (starts_with(option, unused)) return {};
  }
  return std::string(option);
}

// The option that names the current device's target; empty if there is no device.
std::string current_target() {
  int device, major, minor;
  if (cudaGetDevice(&device) ||
      cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) ||
      cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device)) {
    return {};
  }
  return "--gpu-architecture=sm_" + std::to_string(10 * major + minor);
}

std::vector<std::string> nvrtc_options(int count, const char** options) {
  std::vector<std::string> all = {"-D__HIP_PLATFORM_NVIDIA__", "-D__HIPCC__", "-D__HIPCC_RTC__",
                                  "-D__NV_NO_VECTOR_DEPRECATION_DIAG",
                                  "--device-as-default-execution-space"};
  // hiprtc needs no #include for the built-ins or for __half.
  if (nvrtc().include_dir.empty()) {
    all.push_back("--pre-include=hip/hip_runtime.h");
  } else {
    all.push_back("--pre-include=hip/hip_fp16.h");
    all.push_back("--include-path=" + nvrtc().include_dir);
    all.push_back("--include-path=" + nvrtc().include_dir + "/cccl");
  }
  bool has_target = false;
  for (int i = 0; i < count; ++i) {
    all.push_back(translate(options[i]));
    has_target |= starts_with(all.back(), "--gpu-architecture") || starts_with(all.back(), "-arch");
  }
  if (!has_target) all.push_back(current_target());
  return all;
}

// A virtual target (compute_90) gives PTX alone, which hipModuleLoadData also takes.
bool has_cubin(hiprtcProgram program) {
  size_t bytes = 0;
  return nvrtc().GetCUBINSize(program, &bytes) == HIPRTC_SUCCESS && bytes > 0;
}

constexpr std::string_view kSplitWave =
    "error: a shuffle, a vote or an exchange through memory follows a loop that holds an "
    "atomic or a volatile read. An NVIDIA wave may leave such a loop in parts, which would give "
    "another result than on AMD's cards. Put __syncthreads() or __syncwarp() after the loop, or "
    "build the kernel with hip-build, which joins the wave up again.\n";

// The programs whose log is that message.
std::mutex refused_lock;
std::set<hiprtcProgram> refused;

void set_refused(hiprtcProgram program, bool is) {
  std::lock_guard lock(refused_lock);
  is ? void(refused.insert(program)) : void(refused.erase(program));
}

bool is_refused(hiprtcProgram program) {
  std::lock_guard lock(refused_lock);
  return refused.count(program) != 0;
}

std::string ptx_of(hiprtcProgram program) {
  size_t bytes = 0;
  if (nvrtc().GetPTXSize(program, &bytes) != HIPRTC_SUCCESS) return {};
  std::string ptx(bytes, 0);
  return bytes > 0 && nvrtc().GetPTX(program, ptx.data()) == HIPRTC_SUCCESS ? ptx : std::string();
}

}  // namespace

// Without NVRTC no program can be created, so the other functions meet only null ones.
#define REQUIRE_PROGRAM(program) \
  if (!(program)) return HIPRTC_ERROR_INVALID_PROGRAM

const char* hiprtcGetErrorString(hiprtcResult result) {
  if (result == HIPRTC_ERROR_PROGRAM_CREATION_FAILURE && !nvrtc().failure.empty()) {
    return nvrtc().failure.c_str();
  }
  switch (result) {
#define NAME(name, value) \
  case name:              \
    return #name;
    HIP_DETAIL_RTC_RESULTS(NAME)
  }
  return "unknown hiprtc result";
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name,
                                 int header_count, const char** headers,
                                 const char** header_names) {
  if (!nvrtc().failure.empty()) return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
  if (header_count < 0 || (header_count > 0 && !(headers && header_names))) {
    return HIPRTC_ERROR_INVALID_INPUT;
  }
  std::vector<const char*> texts(headers, headers + header_count);
  std::vector<const char*> names(header_names, header_names + header_count);
  for (const auto& header : kHeaders) {
    texts.push_back(header.text);
    names.push_back(header.name);
  }
  return nvrtc().CreateProgram(program, source, name, int(texts.size()), texts.data(),
                               names.data());
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  REQUIRE_PROGRAM(program && *program);
  set_refused(*program, false);
  return nvrtc().DestroyProgram(program);
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression) {
  REQUIRE_PROGRAM(program);
  return nvrtc().AddNameExpression(program, expression);
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char** options) {
  REQUIRE_PROGRAM(program);
  if (option_count > 0 && !options) return HIPRTC_ERROR_INVALID_INPUT;
  std::vector<std::string> translated = nvrtc_options(option_count, options);
  std::vector<const char*> pointers;
  for (const std::string& option : translated) {
    if (!option.empty()) pointers.push_back(option.c_str());
  }
  const auto result = nvrtc().CompileProgram(program, int(pointers.size()), pointers.data());
  const bool splits = result == HIPRTC_SUCCESS && hipNvidiaSplitsWave(ptx_of(program).c_str());
  set_refused(program, splits);
  return splits ? HIPRTC_ERROR_COMPILATION : result;
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression,
                                  const char** name) {
  REQUIRE_PROGRAM(program);
  return nvrtc().GetLoweredName(program, expression, name);
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* bytes) {
  REQUIRE_PROGRAM(program);
  if (bytes && is_refused(program)) return *bytes = kSplitWave.size() + 1, HIPRTC_SUCCESS;
  return nvrtc().GetProgramLogSize(program, bytes);
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  REQUIRE_PROGRAM(program);
  if (log && is_refused(program)) return strcpy(log, kSplitWave.data()), HIPRTC_SUCCESS;
  return nvrtc().GetProgramLog(program, log);
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* bytes) {
  REQUIRE_PROGRAM(program);
  return (has_cubin(program) ? nvrtc().GetCUBINSize : nvrtc().GetPTXSize)(program, bytes);
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
  REQUIRE_PROGRAM(program);
  return (has_cubin(program) ? nvrtc().GetCUBIN : nvrtc().GetPTX)(program, code);
}
