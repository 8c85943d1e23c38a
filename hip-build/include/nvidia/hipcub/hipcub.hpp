// hipCUB over CUB. Block and wave algorithms are CUB's own; those for a device return HIP's status.
#pragma once
// First, because CUB would bring in a __half2 without HIP's constructor.
#include <hip/hip_fp16.h>

#include <cub/cub.cuh>

namespace hipcub {
using namespace cub;

// CUB 3 has dropped these.
#if CUB_VERSION >= 300000
using Sum = cuda::std::plus<>;
using Min = cuda::minimum<>;
using Max = cuda::maximum<>;
using Equality = cuda::std::equal_to<>;
#endif

#define HIP_DETAIL_CUB(algorithm, name)                                             \
  template <class... Arguments>                                                     \
  static hipError_t name(void* scratch, size_t& bytes, Arguments&&... arguments) {  \
    return hipError_t(                                                              \
        cub::algorithm::name(scratch, bytes, static_cast<Arguments&&>(arguments)...)); \
  }
struct DeviceReduce {
  HIP_DETAIL_CUB(DeviceReduce, Reduce)
  HIP_DETAIL_CUB(DeviceReduce, Sum)
  HIP_DETAIL_CUB(DeviceReduce, Min)
  HIP_DETAIL_CUB(DeviceReduce, Max)
  HIP_DETAIL_CUB(DeviceReduce, ArgMin)
  HIP_DETAIL_CUB(DeviceReduce, ArgMax)
  HIP_DETAIL_CUB(DeviceReduce, ReduceByKey)
};
struct DeviceSegmentedReduce {
  HIP_DETAIL_CUB(DeviceSegmentedReduce, Reduce)
  HIP_DETAIL_CUB(DeviceSegmentedReduce, Sum)
  HIP_DETAIL_CUB(DeviceSegmentedReduce, Min)
  HIP_DETAIL_CUB(DeviceSegmentedReduce, Max)
  HIP_DETAIL_CUB(DeviceSegmentedReduce, ArgMin)
  HIP_DETAIL_CUB(DeviceSegmentedReduce, ArgMax)
};
struct DeviceScan {
  HIP_DETAIL_CUB(DeviceScan, ExclusiveSum)
  HIP_DETAIL_CUB(DeviceScan, ExclusiveScan)
  HIP_DETAIL_CUB(DeviceScan, InclusiveSum)
  HIP_DETAIL_CUB(DeviceScan, InclusiveScan)
};
struct DeviceRadixSort {
  HIP_DETAIL_CUB(DeviceRadixSort, SortKeys)
  HIP_DETAIL_CUB(DeviceRadixSort, SortKeysDescending)
  HIP_DETAIL_CUB(DeviceRadixSort, SortPairs)
  HIP_DETAIL_CUB(DeviceRadixSort, SortPairsDescending)
};
struct DeviceSegmentedRadixSort {
  HIP_DETAIL_CUB(DeviceSegmentedRadixSort, SortKeys)
  HIP_DETAIL_CUB(DeviceSegmentedRadixSort, SortKeysDescending)
  HIP_DETAIL_CUB(DeviceSegmentedRadixSort, SortPairs)
  HIP_DETAIL_CUB(DeviceSegmentedRadixSort, SortPairsDescending)
};
struct DeviceMergeSort {
  HIP_DETAIL_CUB(DeviceMergeSort, SortKeys)
  HIP_DETAIL_CUB(DeviceMergeSort, SortPairs)
  HIP_DETAIL_CUB(DeviceMergeSort, StableSortKeys)
  HIP_DETAIL_CUB(DeviceMergeSort, StableSortPairs)
};
struct DeviceSelect {
  HIP_DETAIL_CUB(DeviceSelect, Flagged)
  HIP_DETAIL_CUB(DeviceSelect, If)
  HIP_DETAIL_CUB(DeviceSelect, Unique)
};
struct DevicePartition {
  HIP_DETAIL_CUB(DevicePartition, Flagged)
  HIP_DETAIL_CUB(DevicePartition, If)
};
struct DeviceRunLengthEncode {
  HIP_DETAIL_CUB(DeviceRunLengthEncode, Encode)
  HIP_DETAIL_CUB(DeviceRunLengthEncode, NonTrivialRuns)
};
struct DeviceHistogram {
  HIP_DETAIL_CUB(DeviceHistogram, HistogramEven)
  HIP_DETAIL_CUB(DeviceHistogram, HistogramRange)
};
#undef HIP_DETAIL_CUB

}  // namespace hipcub
