// What both probe programs share.
//
// The `nvidia` layer is part of hip-rt-sys, which the doctor does not link, so there the probes
// call CUDA by its own names.
#pragma once
#include <stdio.h>
#include <stdlib.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cuda_runtime.h>
#define API(name) cuda##name
#else
#include <hip/hip_runtime.h>
#define API(name) hip##name
#endif

#define TEXT(call) #call

// Ends the program with the call and its status, unless it succeeds.
#define CHECK(call)                                                           \
  do {                                                                        \
    auto status = call;                                                       \
    if (status != API(Success)) {                                             \
      fprintf(stderr, "%s gave %s\n", TEXT(call), API(GetErrorName)(status)); \
      exit(1);                                                                \
    }                                                                         \
  } while (0)
