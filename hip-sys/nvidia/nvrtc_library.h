// NVRTC, loaded on first use, so that a program that compiles nothing starts without it.
#pragma once
#include <hip/hiprtc.h>

#include <string>

namespace hip_nvidia {

// NVRTC's functions take what hiprtc's do, and its results have the same numbers.
// Each is X(NVRTC's name, the hiprtc function of the same type).
#define NVRTC_FUNCTIONS(X)                      \
  X(CreateProgram, hiprtcCreateProgram)         \
  X(DestroyProgram, hiprtcDestroyProgram)       \
  X(AddNameExpression, hiprtcAddNameExpression) \
  X(CompileProgram, hiprtcCompileProgram)       \
  X(GetLoweredName, hiprtcGetLoweredName)       \
  X(GetProgramLogSize, hiprtcGetProgramLogSize) \
  X(GetProgramLog, hiprtcGetProgramLog)         \
  X(GetCUBINSize, hiprtcGetCodeSize)            \
  X(GetCUBIN, hiprtcGetCode)                    \
  X(GetPTXSize, hiprtcGetCodeSize)              \
  X(GetPTX, hiprtcGetCode)

struct Nvrtc {
#define FIELD(name, like) decltype(&like) name;
  NVRTC_FUNCTIONS(FIELD)
#undef FIELD
  std::string include_dir;  // where cuda_fp16.h is, or empty
  std::string failure;      // if not empty, why the functions must not be called
};

const Nvrtc& nvrtc();

}  // namespace hip_nvidia
