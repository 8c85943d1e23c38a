// The checks of each load and store. cases.rs holds the reports, and `#line` keeps their lines fixed.
#include "check.h"

static void expect(hipError_t status) { CHECK(hipDeviceSynchronize() == status); }
static void expect_race() { expect(hipErrorLaunchFailure); }

__global__ void reverse(int* out) {
#line 1000
  __shared__ int seen[128];
  seen[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = seen[blockDim.x - 1 - threadIdx.x];
}

CASE(missing_barrier) { reverse<<<1, 128>>>(on_device<int>(128)), expect_race(); }
CASE(missing_step) { reverse<<<1, 32>>>(on_device<int>(32)), expect_race(); }

__global__ void reuse(int* out) {
  extern __shared__ int turn[];
#line 1010
  for (int i = 0; i < 2; ++i) {
    if (threadIdx.x == 0) turn[0] = i;
    __syncthreads();
    out[threadIdx.x] += turn[0];
  }
}

CASE(missing_barrier_before_reuse) { reuse<<<1, 128, 4>>>(managed<int>(128)), expect_race(); }

__global__ void count(int* out) {
#line 1020
  __shared__ int total;
  total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  if (threadIdx.x == 0) *out = total;
}

CASE(missing_barrier_after_atomics) { count<<<1, 128>>>(on_device<int>()), expect_race(); }

#line 1030
__global__ void add(int* total) { *total += 1; }
CASE(blocks_add_without_atomics) { add<<<2, 1>>>(managed<int>()), expect_race(); }

#line 1040
__global__ void halve(int* out) { *out = blockIdx.x / 2; }
CASE(different_values) { halve<<<3, 1>>>(on_device<int>()), expect_race(); }

__global__ void sum_in_last_block(int* parts, unsigned* tickets, int* sum, bool fence) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    if (fence) __threadfence();
    is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (threadIdx.x < gridDim.x) atomicAdd(sum, parts[threadIdx.x]);
  if (threadIdx.x == 0) *tickets = 0;
}

CASE(ticket_without_a_fence) {
  sum_in_last_block<<<8, 64>>>(on_device<int>(8), managed<unsigned>(), managed<int>(), false);
  expect_race();
}

#line 1050
__global__ void copy(int* to, int at, const int* from, int of) { to[at] = from[of]; }

CASE(read_past_the_end) {
  copy<<<1, 1>>>(on_device<int>(), 0, on_device<int>(100), 100);
  expect(hipErrorIllegalAddress);
}

CASE(read_of_host_memory) {
  copy<<<1, 1>>>(on_device<int>(), 0, new int(1), 0);
  expect(hipErrorIllegalAddress);
}

// Too long for the compiler to inline by itself.
__device__ float4 waves(float x) {
  float4 sum(0);
#pragma GCC unroll 16
  for (int i = 0; i < 16; ++i) sum += float4(sinf(x + i), cosf(x - i), tanf(x * i), expf(x / i));
  return sum;
}

__global__ void store_results(float4* out, int other) {
  out[0] = waves(1);
#line 1055
  out[other] = waves(other);
}

CASE(result_past_the_end) {
  store_results<<<1, 1>>>(on_device<float4>(2), 2), expect(hipErrorIllegalAddress);
}

struct Array {
  const int* start;
  size_t width, pitch, rows;
  bool writable;
};
extern "C" void hipCpuDescribeArrays(const Array*, size_t);

// Writes element `good` of a view, and then element `bad`.
static void write_to(Array view, int good, int bad) {
  int* memory = managed<int>(100);
  view.start = memory + 50;
  Array arrays[] = {{memory, 4, 4, 1, false}, view};
  hipCpuDescribeArrays(arrays, view.writable ? 2 : 0);
  copy<<<1, 1>>>(memory + 50, good, memory, 0);
  finish();
  hipCpuDescribeArrays(arrays, 2);
  copy<<<1, 1>>>(memory + 50, bad, memory, 0);
  expect(hipErrorIllegalAddress);
}

CASE(write_past_a_view) { write_to({nullptr, 40, 40, 1, true}, 9, 10); }
CASE(write_between_rows) { write_to({nullptr, 12, 40, 3, true}, 22, 13); }
CASE(write_through_an_input) { write_to({nullptr, 40, 40, 1, false}, 1, 1); }

#line 1060
__global__ void clear(int* to, size_t bytes) { memset(to, 0, bytes); }
CASE(fill_past_the_end) { clear<<<1, 1>>>(on_device<int>(100), 401), expect(hipErrorIllegalAddress); }

__global__ void stride(int step, int first) {
#line 1070
  __shared__ int before[64], words[64], after[64];
  words[first + int(threadIdx.x) * step] = 0;
}

CASE(static_shared_overrun) { stride<<<1, 65>>>(1, 0), expect(hipErrorIllegalAddress); }
CASE(static_shared_underrun) { stride<<<1, 1>>>(1, -1), expect(hipErrorIllegalAddress); }
CASE(far_shared_overrun) { stride<<<1, 2>>>(2000, 0), expect(hipErrorIllegalAddress); }

__global__ void forget(int* out) {
#line 1080
  __shared__ int words[64];
  if (threadIdx.x + blockIdx.x < 64) words[threadIdx.x] = -1;
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = words[threadIdx.x];
}

CASE(unwritten_shared) { forget<<<2, 64>>>(on_device<int>(128)), expect(hipErrorLaunchFailure); }

// A -1 looks like new memory, whether a fill or a kernel stored it, however many launches ago.
CASE(unwritten_device_memory) {
  int *filled = on_device<int>(100), *copied = on_device<int>(100);
  OK(hipMemset(filled, 0xff, 40));
  copy<<<1, 1>>>(copied, 50, filled, 9);
  for (int launch = 0; launch < 100; ++launch) copy<<<1, 1>>>(copied, 0, copied, 50);
  finish();
  copy<<<1, 1>>>(copied, 0, filled, 10);
  expect(hipErrorLaunchFailure);
}

__device__ __noinline__ int4 nothing_found(int tries) { return int4(-tries); }

__global__ void store_minus_ones(int* out, int one) {
  atomicExch(out, -1);
  memset(out + 4, 0xff, 32);
  std::fill_n((char*)(out + 12), 32, char(-1));
  *(int4*)(out + 20) = nothing_found(one);
}

CASE(every_kind_of_store_counts) {
  int *stored = on_device<int>(24), *sum = managed<int>();
  store_minus_ones<<<1, 1>>>(stored, 1);
  for (int at : {0, 11, 19, 23}) copy<<<1, 1>>>(sum, 0, stored, at);
  finish();
  CHECK(*sum == -1);
}

#line 1090
__global__ void convert(unsigned* out, float x) { out[0] = (unsigned char)(x * 200), out[1] = x; }

CASE(number_out_of_range) {
  unsigned* out = managed<unsigned>(2);
  convert<<<1, 1>>>(out, 2.5f);
  finish();
  volatile float on_the_host = 1e30f;
  out[0] = on_the_host;
  CHECK(out[1] == 2);
  convert<<<1, 1>>>(out, -1), expect(hipErrorLaunchFailure);
}

template <class T>
__global__ void narrow(T* out, double x) { *out = x; }

CASE(negative_unsigned_short) {
  narrow<<<1, 1>>>(managed<unsigned short>(), 70000), narrow<<<1, 1>>>(managed<uchar>(), -3);
  finish();
  narrow<<<1, 1>>>(managed<unsigned short>(), -3), expect(hipErrorLaunchFailure);
}

CASE(byte_beyond_an_int) { narrow<<<1, 1>>>(managed<uchar>(), 1e10), expect(hipErrorLaunchFailure); }

#line 1110
__global__ void clear_and_count(int* total, bool waits) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  if (threadIdx.x + blockIdx.x == 0) *total = 0;
  if (waits) __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, count);
}

CASE(missing_barrier_before_atomics) {
  int* total = managed<int>();
  clear_and_count<<<1, 64>>>(total, false), finish();
  CHECK(*total == 64);
  clear_and_count<<<1, 128>>>(total, false), expect(hipErrorLaunchFailure);
}

CASE(one_block_clears_what_others_add_to) {
  clear_and_count<<<2, 128>>>(managed<int>(), true), expect(hipErrorLaunchFailure);
}

struct Sound {
  int flag, locked, lock, sum;
  float product;
  char bytes[64 * 256];
};

__global__ void sound(Sound* out) {
  static const int table[3] = {1, 2, 3};
  __shared__ int same, most, lanes[256];
  __shared__ float sine, cosine;
  const int t = threadIdx.x;
  same = blockIdx.x;
  assert(same == int(blockIdx.x));
  if (t == 0) most = 0, sincosf(blockIdx.x, &sine, &cosine);
  lanes[t] = t;
  __syncwarp();
  assert(lanes[t ^ 31] == (t ^ 31));
  __syncthreads();
  if (t > most) atomicMax(&most, t);
  out->flag = 7;
  out->bytes[blockIdx.x * 256 + t] = table[t % 3] + (sine * cosine > 1);

  int* bits = (int*)&out->product;
  for (int seen = *bits, expected = ~seen; seen != expected;) {
    seen = atomicCAS(bits, expected = seen, __float_as_int(__int_as_float(seen) + 1));
  }
  for (bool done = t % 32 != 0; !done;) {
    if (atomicCAS(&out->lock, 0, 1) != 0) continue;
    ++out->locked;
    __threadfence();
    done = atomicExch(&out->lock, 0);
  }
}

// Enough launches to use up the epochs of the allocations' shadows.
CASE(sound_exchanges) {
  Sound* out = managed<Sound>();
  int* parts = on_device<int>(64);
  unsigned* tickets = managed<unsigned>();
  for (int round = 1; round <= 40; ++round) {
    out->flag = 0;
    sound<<<64, 256>>>(out);
    sum_in_last_block<<<64, 64>>>(parts, tickets, &out->sum, true);
    finish();
    CHECK(out->flag == 7 && out->locked == round * 64 * 8 && out->product == round * 64 * 256);
    CHECK(out->sum == round * 63 * 32 && out->bytes[64 * 256 - 2] == 3);
  }
}
