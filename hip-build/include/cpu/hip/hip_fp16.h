// __half and __half2.
#pragma once
#include <hip/cpu_detail/float16.h>

using __half = hip_cpu::types::Float16<10>;
using __half2 = hip_cpu::types::Pair16<10>;
using __half_raw = hip_cpu::types::Raw16<10>;
using half = __half;
using half2 = __half2;

HIP_CPU_FUNCTIONS16(__half, __half2, half)
