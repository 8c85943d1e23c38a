// Stable sorts, by the platform's own library: CUB, rocPRIM, or C++'s on `cpu`.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#if defined(__HIP_PLATFORM_NVIDIA__)
#include <cub/device/device_radix_sort.cuh>
#elif defined(__HIP_PLATFORM_AMD__)
// Early releases of rocPRIM use this without including it.
#include <iostream>
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <algorithm>
#endif

namespace hip_kernels {

struct SortJob {
  const void* keys;
  void* sorted_keys;
  const void* values;
  void* sorted_values;
  int32_t len;
  // `value_bytes` is zero if there are no values.
  uint32_t key_bytes, value_bytes;
  bool is_signed, is_float;
};

// Launched with no blocks, to learn whether this file has code for the card.
__global__ void __launch_bounds__(256) sort_probe() {}

namespace {

#if defined(__HIP_PLATFORM_CPU__)
template <class Key>
using BitsOf = std::conditional_t<sizeof(Key) == 4, uint32_t, uint64_t>;

// A number that orders keys as the radix sorts do.
template <class Key>
BitsOf<Key> rank_of(Key key) {
  constexpr BitsOf<Key> kSign = BitsOf<Key>(1) << (8 * sizeof key - 1);
  BitsOf<Key> bits;
  std::memcpy(&bits, &key, sizeof key);
  if (std::is_floating_point<Key>::value) return bits > kSign ? ~bits : bits | kSign;
  return std::is_signed<Key>::value ? bits ^ kSign : bits;
}

template <class Key>
struct Entry {
  BitsOf<Key> rank;
  int32_t index;
};

// One thread runs this, in the stream's order.
template <class Key, class Value>
__global__ void sort_alone(const Key* keys, Key* sorted_keys, const Value* values,
                           Value* sorted_values, int32_t len, Entry<Key>* entries) {
  for (int32_t i = 0; i < len; i++) entries[i] = {rank_of(keys[i]), i};
  std::sort(entries, entries + len, [](Entry<Key> a, Entry<Key> b) {
    return a.rank != b.rank ? a.rank < b.rank : a.index < b.index;
  });
  for (int32_t i = 0; i < len; i++) {
    sorted_keys[i] = keys[entries[i].index];
    if constexpr (!std::is_void<Value>::value) sorted_values[i] = values[entries[i].index];
  }
}
#endif

// `Value` is void if there are no values.
template <class Key, class Value>
hipError_t sort(const SortJob& job, void* scratch, size_t& bytes, hipStream_t stream) {
  // The inputs are only read. With the outputs' types, rocPRIM compiles fewer kernels.
  const auto keys = static_cast<Key*>(const_cast<void*>(job.keys));
  const auto sorted_keys = static_cast<Key*>(job.sorted_keys);
  [[maybe_unused]] const auto values = static_cast<Value*>(const_cast<void*>(job.values));
  [[maybe_unused]] const auto sorted_values = static_cast<Value*>(job.sorted_values);
  [[maybe_unused]] constexpr int kBits = 8 * sizeof(Key);
#if defined(__HIP_PLATFORM_NVIDIA__)
  using Radix = cub::DeviceRadixSort;
  const auto cuda = reinterpret_cast<cudaStream_t>(stream);
  if constexpr (std::is_void<Value>::value) {
    return hipError_t(Radix::SortKeys(scratch, bytes, keys, sorted_keys, job.len, 0, kBits, cuda));
  } else {
    return hipError_t(Radix::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values,
                                      job.len, 0, kBits, cuda));
  }
#elif defined(__HIP_PLATFORM_AMD__)
  const unsigned len = job.len;
  if constexpr (std::is_void<Value>::value) {
    return rocprim::radix_sort_keys(scratch, bytes, keys, sorted_keys, len, 0, kBits, stream);
  } else {
    return rocprim::radix_sort_pairs(scratch, bytes, keys, sorted_keys, values, sorted_values, len,
                                     0, kBits, stream);
  }
#else
  bytes = job.len * sizeof(Entry<Key>);
  if (!scratch) return hipSuccess;
  hipLaunchKernelGGL((sort_alone<Key, Value>), 1, 1, 0, stream, keys, sorted_keys, values,
                     sorted_values, job.len, static_cast<Entry<Key>*>(scratch));
  return hipGetLastError();
#endif
}

using Sort = hipError_t (*)(const SortJob&, void*, size_t&, hipStream_t);

// Null if the job's keys have another type.
template <class Key>
Sort sort_of(const SortJob& job) {
  if (job.key_bytes != sizeof(Key) || job.is_signed != std::is_signed<Key>::value ||
      job.is_float != std::is_floating_point<Key>::value) {
    return nullptr;
  }
  if (job.value_bytes == 0) return sort<Key, void>;
  return job.value_bytes == 4 ? sort<Key, uint32_t> : sort<Key, uint64_t>;
}

template <class... Keys>
Sort sort_among([[maybe_unused]] const SortJob& job) {
  for (const Sort each : std::initializer_list<Sort>{sort_of<Keys>(job)...}) {
    if (each) return each;
  }
  return nullptr;
}

}  // namespace

// As in both libraries, a null `scratch` only asks for its size in `bytes`. build.rs lists the
// types of key to compile.
extern "C" hipError_t hip_kernels_sort(const SortJob* job, void* scratch, size_t* bytes,
                                       hipStream_t stream) {
  const Sort chosen = sort_among<HIP_KERNELS_SORT_KEYS>(*job);
  if (!chosen) return hipErrorNotSupported;
  // The libraries report the thread's last error, which must not be an earlier call's.
  (void)hipGetLastError();
  return chosen(*job, scratch, *bytes, stream);
}

}  // namespace hip_kernels

using namespace hip_kernels;
