// Run-time compilation on the `nvidia` and `cpu` platforms.
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Every hiprtcResult, as X(name, value).
#define HIP_DETAIL_RTC_RESULTS(X)                          \
  X(HIPRTC_SUCCESS, 0)                                     \
  X(HIPRTC_ERROR_OUT_OF_MEMORY, 1)                         \
  X(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE, 2)              \
  X(HIPRTC_ERROR_INVALID_INPUT, 3)                         \
  X(HIPRTC_ERROR_INVALID_PROGRAM, 4)                       \
  X(HIPRTC_ERROR_INVALID_OPTION, 5)                        \
  X(HIPRTC_ERROR_COMPILATION, 6)                           \
  X(HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE, 7)             \
  X(HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, 8) \
  X(HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, 9)   \
  X(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID, 10)            \
  X(HIPRTC_ERROR_INTERNAL_ERROR, 11)

typedef enum hiprtcResult {
#define HIP_DETAIL_ENUMERATOR(name, value) name = value,
  HIP_DETAIL_RTC_RESULTS(HIP_DETAIL_ENUMERATOR)
#undef HIP_DETAIL_ENUMERATOR
} hiprtcResult;

typedef struct _hiprtcProgram* hiprtcProgram;

const char* hiprtcGetErrorString(hiprtcResult result);
hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name,
                                 int header_count, const char** headers, const char** header_names);
hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program);
hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression);
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char** options);
hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression, const char** name);
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* bytes);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log);
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* bytes);
hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code);

#ifdef __cplusplus
}
#endif
