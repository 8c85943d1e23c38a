// The vendor's segmented reduce: CUB or rocPRIM. As in both, a null `scratch` asks for its size.
#include <hip/hip_runtime.h>

#if defined(__HIP_PLATFORM_NVIDIA__)
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#elif defined(__HIP_PLATFORM_AMD__) && __has_include(<rocprim/rocprim.hpp>)
#define HAS_ROCPRIM
#include <cstring>
#include <iostream>
#include <rocprim/device/device_segmented_reduce.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>
#endif

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

// The rows' sums, or their `maxima`. With `fixed`, the form that knows that all segments are as
// long, which CUB has from 3.1.
extern "C" hipError_t segmented_reduce([[maybe_unused]] bool maxima, [[maybe_unused]] bool fixed,
                                       [[maybe_unused]] void* scratch,
                                       [[maybe_unused]] size_t* bytes,
                                       [[maybe_unused]] const float* x, [[maybe_unused]] float* out,
                                       [[maybe_unused]] int rows, [[maybe_unused]] int cols,
                                       [[maybe_unused]] hipStream_t stream) {
#if defined(__HIP_PLATFORM_NVIDIA__)
  using Reduce = cub::DeviceSegmentedReduce;
  const auto starts =
      thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{cols});
  const auto cuda = reinterpret_cast<cudaStream_t>(stream);
  const auto reduce = [&](auto... segments) {
    return hipError_t(maxima ? Reduce::Max(scratch, *bytes, x, out, rows, segments..., cuda)
                             : Reduce::Sum(scratch, *bytes, x, out, rows, segments..., cuda));
  };
  if (!fixed) return reduce(starts, starts + 1);
#if CUB_VERSION >= 300100
  return reduce(cols);
#endif
#elif defined(HAS_ROCPRIM)
  // It launches a block a row on one axis, which must stay under 2^32 threads.
  if (!fixed && rows < 1 << 22) {
    const auto starts =
        rocprim::make_transform_iterator(rocprim::make_counting_iterator(0), RowStart{cols});
    const auto reduce = [&](auto join, float none) {
      return rocprim::segmented_reduce(scratch, *bytes, x, out, rows, starts, starts + 1, join,
                                       none, stream);
    };
    return maxima ? reduce(rocprim::maximum<float>(), -INFINITY) : reduce(rocprim::plus<float>(), 0);
  }
#endif
  return hipErrorNotSupported;
}
