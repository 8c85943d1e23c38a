// What bindgen and the ABI check read.
#pragma once
#include <hip/hip_runtime_api.h>
#if __has_include(<hip/hiprtc.h>)
#include <hip/hiprtc.h>
#endif

#include "shim.h"
