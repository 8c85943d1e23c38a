// Variances, norms, and the means of integers.
#include "reduction.hpp"

using namespace hip_kernels;

HIP_KERNELS_REDUCTION(hip_kernels_statistics_f32, Moments, Same<float>)
HIP_KERNELS_REDUCTION(hip_kernels_statistics_f64, Moments, Same<double>)
HIP_KERNELS_REDUCTION(hip_kernels_statistics_i32, Moments, Same<int32_t>)
HIP_KERNELS_REDUCTION(hip_kernels_statistics_i64, Moments, Same<int64_t>)
HIP_KERNELS_REDUCTION(hip_kernels_statistics_f16, Moments, Same<__half>)
HIP_KERNELS_REDUCTION(hip_kernels_statistics_bf16, Moments, Same<hip_bfloat16>)
HIP_KERNELS_REDUCTION(hip_kernels_norms_f64, Norm, Same<double>)
