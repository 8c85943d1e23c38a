// Dot products.
#include "reduction.hpp"

using namespace hip_kernels;

namespace hip_kernels {

// A product has the type of a sum. That of two `i32` or two 16-bit floats is exact.
template <class T, class Result = typename Sum<T>::Result>
struct Product : Function<Result, T, T> {
  __device__ static Result apply(T a, T b) {
    if constexpr (std::is_integral<T>::value) {
      return widen(a) * widen(b);
    } else {
      return Result(a) * Result(b);
    }
  }
};

}  // namespace hip_kernels

HIP_KERNELS_REDUCTION(hip_kernels_dot_f32, Sum, Product<float>)
HIP_KERNELS_REDUCTION(hip_kernels_dot_f64, Sum, Product<double>)
HIP_KERNELS_REDUCTION(hip_kernels_dot_i32, Sum, Product<int32_t>)
HIP_KERNELS_REDUCTION(hip_kernels_dot_i64, Sum, Product<int64_t>)
HIP_KERNELS_REDUCTION(hip_kernels_dot_f16, Sum, Product<__half>)
HIP_KERNELS_REDUCTION(hip_kernels_dot_bf16, Sum, Product<hip_bfloat16>)
