// Sums, and the means of floats.
#include "reduction.hpp"

using namespace hip_kernels;

HIP_KERNELS_REDUCTION(hip_kernels_sums_f32, Sum, Same<float>)
HIP_KERNELS_REDUCTION(hip_kernels_sums_f64, Sum, Same<double>)
HIP_KERNELS_REDUCTION(hip_kernels_sums_i32, Sum, Same<int32_t>)
HIP_KERNELS_REDUCTION(hip_kernels_sums_i64, Sum, Same<int64_t>)
HIP_KERNELS_REDUCTION(hip_kernels_sums_f16, Sum, Same<__half>)
HIP_KERNELS_REDUCTION(hip_kernels_sums_bf16, Sum, Same<hip_bfloat16>)
