// What bindgen and the ABI check read.
#pragma once
#include <hip/hip_runtime_api.h>
// Not __has_include, which might find the header of another toolkit in /usr/include.
#ifdef HIP_SHIM_HAS_HIPRTC
#include <hip/hiprtc.h>
#endif

#include "shim.h"
