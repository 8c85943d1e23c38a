// Minima, maxima and their indices.
#include "reduction.hpp"

using namespace hip_kernels;

HIP_KERNELS_REDUCTION(hip_kernels_extremes_f32, Extreme, Same<float>)
HIP_KERNELS_REDUCTION(hip_kernels_extremes_f64, Extreme, Same<double>)
HIP_KERNELS_REDUCTION(hip_kernels_extremes_i32, Extreme, Same<int32_t>)
HIP_KERNELS_REDUCTION(hip_kernels_extremes_i64, Extreme, Same<int64_t>)
HIP_KERNELS_REDUCTION(hip_kernels_extremes_f16, Extreme, Same<__half>)
HIP_KERNELS_REDUCTION(hip_kernels_extremes_bf16, Extreme, Same<hip_bfloat16>)
