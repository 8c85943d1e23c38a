// float4 and its kin come with the runtime header.
#pragma once
#include <hip/hip_runtime.h>
