// __hip_bfloat16 and __hip_bfloat162.
#pragma once
#include <hip/cpu_detail/float16.h>

using __hip_bfloat16 = hip_cpu::types::Float16<7>;
using __hip_bfloat162 = hip_cpu::types::Pair16<7>;
using __hip_bfloat16_raw = hip_cpu::types::Raw16<7>;

HIP_CPU_FUNCTIONS16(__hip_bfloat16, __hip_bfloat162, bfloat16)
