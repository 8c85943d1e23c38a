// CUB's or rocPRIM's scan, histogram and sorts. As in both, a null `scratch` asks for its size.
#include <hip/hip_runtime.h>

#include <cstdint>

// In the order of `Primitive` in src/algorithms/primitives.rs.
enum Primitive : int { kScan, kHistogram, kSort, kSortPairs };

#if defined(__HIP_PLATFORM_NVIDIA__)
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#elif defined(__HIP_PLATFORM_AMD__)
#include <cstring>
#include <iostream>
#include <rocprim/rocprim.hpp>
#endif

struct RowOf {
  int cols;
  __host__ __device__ int operator()(int index) const { return index / cols; }
};

// `arrays` are the input and the output, and then those of a sort's values. `n` is the length of a
// scan's rows, or the count of bins.
extern "C" hipError_t primitive([[maybe_unused]] Primitive which, [[maybe_unused]] void* scratch,
                                [[maybe_unused]] size_t& bytes, [[maybe_unused]] void* const* arrays,
                                [[maybe_unused]] int len, [[maybe_unused]] int n,
                                [[maybe_unused]] hipStream_t stream) {
#if !defined(__HIP_PLATFORM_CPU__)
  const auto x = static_cast<const float*>(arrays[0]);
  const auto sums = static_cast<float*>(arrays[1]);
  const auto counts = static_cast<unsigned*>(arrays[1]);
  const auto keys = static_cast<int32_t*>(arrays[0]);
  const auto sorted = static_cast<int32_t*>(arrays[1]);
  const auto values = static_cast<uint64_t*>(arrays[2]);
  const auto moved = static_cast<uint64_t*>(arrays[3]);
#endif
#if defined(__HIP_PLATFORM_NVIDIA__)
  using namespace cub;
  const auto cuda = reinterpret_cast<cudaStream_t>(stream);
  const auto rows = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowOf{n});
  switch (which) {
    case kScan:
      if (n == len) return hipError_t(DeviceScan::InclusiveSum(scratch, bytes, x, sums, len, cuda));
      return hipError_t(DeviceScan::InclusiveSumByKey(scratch, bytes, rows, x, sums, len,
                                                      thrust::equal_to<int>(), cuda));
    case kHistogram:
      return hipError_t(
          DeviceHistogram::HistogramEven(scratch, bytes, x, counts, n + 1, 0.f, 1.f, len, cuda));
    case kSort:
      return hipError_t(DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, len, 0, 32, cuda));
    case kSortPairs:
      return hipError_t(DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, values, moved, len,
                                                   0, 32, cuda));
  }
#elif defined(__HIP_PLATFORM_AMD__)
  using namespace rocprim;
  const auto rows = make_transform_iterator(make_counting_iterator(0), RowOf{n});
  switch (which) {
    case kScan:
      if (n == len) return inclusive_scan(scratch, bytes, x, sums, len, plus<float>(), stream);
      return inclusive_scan_by_key(scratch, bytes, rows, x, sums, len, plus<float>(),
                                   equal_to<int>(), stream);
    case kHistogram:
      return histogram_even(scratch, bytes, x, len, counts, n + 1, 0.f, 1.f, stream);
    case kSort:
      return radix_sort_keys(scratch, bytes, keys, sorted, unsigned(len), 0, 32, stream);
    case kSortPairs:
      return radix_sort_pairs(scratch, bytes, keys, sorted, values, moved, unsigned(len), 0, 32,
                              stream);
  }
#endif
  return hipErrorNotSupported;
}
