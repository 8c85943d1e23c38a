// The built-ins of device code.
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <sched.h>
#include <unistd.h>

#include "check.h"

template <class Body>
__global__ void run(Body body) { body(); }

// The body checks itself with assert.
template <class Body>
void launch(dim3 grid, dim3 block, Body body) {
  run<<<grid, block>>>(body);
  finish();
}

CASE(coordinates) {
  int* visits = managed<int>(30 * 105);
  launch(dim3(2, 3, 5), dim3(3, 5, 7), [=] {
    __syncthreads();
    dim3 t = threadIdx, b = blockIdx;
    unsigned thread = t.x + blockDim.x * (t.y + blockDim.y * t.z);
    assert(__lane_id() == thread % warpSize && gridDim.z == 5 && blockDim.z == 7);
    ++visits[(b.x + gridDim.x * (b.y + gridDim.y * b.z)) * 105 + thread];
  });
  for (int i = 0; i < 30 * 105; ++i) CHECK(visits[i] == 1);
}

CASE(shuffles) {
  launch(3, 200, [] {
    int self = threadIdx.x, lane = __lane_id(), first = self - lane;
    int lanes = min(warpSize, 200 - first);
    assert(__shfl(self, 3) == first + 3);
    assert(__shfl(self + 0.25, 6, 4) == self / 4 * 4 + 2.25);
    assert(__shfl_up(self, 3, 8) == (self % 8 < 3 ? self : self - 3));
    assert(__shfl_down(self * (1LL << 40), 3, 8) >> 40 == (self % 8 > 4 ? self : self + 3));
    assert(__shfl_xor(float(self), 5) == (self ^ 5));
    assert(__shfl_xor(self, 4, 4) == (self & 4 ? self ^ 4 : self));
    assert(__shfl(self + 1, 20) == (lanes > 20 ? first + 21 : 0));
    assert(__ballot(lane % 2) == 0xaaaaaaaaaaaaaaaa >> (64 - lanes));
    assert(__any(self == 199) == (first == 192) && __all(self != 0) == (first != 0));
  });
}

CASE(divergence) {
  launch(1, 128, [] {
    unsigned lane = __lane_id();
    if (lane == 7) return;
    unsigned long long all = __activemask();
    assert(__popcll(all) == unsigned(warpSize - 1));
    if (lane % 2) assert(__activemask() == (all & 0xaaaaaaaaaaaaaaaa));
    else assert(__activemask() == (all & 0x5555555555555555));
    for (unsigned i = 0; i < lane; ++i) assert(__activemask() == all >> (i + 1) << (i + 1));
    assert(__activemask() == all);
    if (lane < 2) assert(__shfl_xor_sync(0xf, lane, 2) == lane + 2);
    else if (lane < 4) assert(__shfl_xor_sync(0xf, lane, 2) == lane - 2);
  });
}

__device__ int count_active();
__device__ int count_unless(bool leave) {
  if (leave) return 0;
  return count_active();
}
__device__ int count_active() { return __popcll(__ballot(1)); }

// Each count shows which lanes run together.
__global__ void reconverge() {
  int lane = __lane_id(), all = warpSize;
#pragma unroll
  for (int turn = 0; turn < 4; ++turn) {
    assert(count_active() == all);
    if (lane % 4 == turn) continue;
    if (lane % 4 == (turn + 1) % 4) assert(count_active() == all / 4);
    else assert(count_active() == all / 2);
  }
  assert(count_unless(lane < 5) == (lane < 5 ? 0 : all - 5));
  switch (lane % 4) {
    case 0: assert(count_active() == all / 4); break;
    default: { int others = count_active(); assert(others == all / 4 * 3); }
  }
  int left = lane;
  while (__any(left > 0))
    if (left > 0) assert(count_active() == all - 1 - (lane - left--));
  do assert(count_active() == all - left);
  while (++left <= lane);
  if (lane == 0) count_active();
  auto unseen = [] { return __popcll(__activemask()); };
  assert(int(unseen()) == all);
}

CASE(reconvergence) {
  reconverge<<<2, 128>>>();
  finish();
}

__device__ void add_tail(int lane, volatile int* sums) {
  if (warpSize > 32) sums[lane] += sums[lane + 32];
  for (int distance = 16; distance > 0; distance /= 2) sums[lane] += sums[lane + distance];
}

__shared__ volatile int ring[64];

// Code for AMD's cards counts on a wave's lanes to run each statement together.
__global__ void pass_through_volatile(int* lock, volatile int* count) {
  __shared__ int sums[128];
  __shared__ volatile int unused, scan[64];
  const int lane = threadIdx.x, last = warpSize - 1;
  sums[lane] = lane, sums[lane + warpSize] = 0;
  add_tail(lane, sums);
  assert(sums[0] == last * warpSize / 2);

  scan[lane] = 1;
#pragma unroll
  for (int distance = 1; distance < 64; distance *= 2)
    if (lane >= distance) scan[lane] += scan[lane - distance];
  assert(scan[lane] == lane + 1);

  ring[lane] = lane;
  ring[lane] = ring[(lane + 1) & last];
  assert(ring[lane] == ((lane + 1) & last));

  auto* cast = (volatile int*)sums;
  if (lane == last) cast[0] = -1;
  assert(sums[0] == -1);

  sums[64 + lane] = lane;
  __threadfence_block();
  assert(sums[64 + last - lane] == last - lane);

  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    count[0] += 1;
    done = atomicExch(lock, 0);
  }
}

CASE(lockstep) {
  int width, *cells = managed<int>(2);
  OK(hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0));
  pass_through_volatile<<<1, width>>>(cells, cells + 1);
  finish();
  CHECK(cells[1] == width);
}

using Word = volatile int;
__device__ void add_from(Word* own, int distance) { *own += *(own + distance); }

__global__ void sum_through_pointer(int* out) {
  __shared__ int ones[128];
  ones[threadIdx.x] = 1, ones[threadIdx.x + warpSize] = 0;
  for (int distance = warpSize / 2; distance; distance /= 2) add_from(ones + threadIdx.x, distance);
  if (threadIdx.x == 1) *out = ones[0] - warpSize;
}

struct Count {
  __device__ int operator()() const { return __popcll(__ballot(1)); }
};
__device__ int visit() { return Count()(); }

template <class Function>
__global__ void count_twice(int* wrong, Function count) {
  int few = 10;
  if (threadIdx.x < 10) few = count();
  const int all = count();
  if (few != 10 || all != warpSize || visit() != warpSize) atomicAdd(wrong, 1);
}

// No name or keyword at the place of use shows that these need the wave in step.
CASE(hidden_wave_operations) {
  int width, *wrong = managed<int>(2);
  OK(hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0));
  wrong[1] = 1;
  sum_through_pointer<<<1, width>>>(wrong + 1);
  count_twice<<<1, width>>>(wrong, Count());
  count_twice<<<1, width>>>(wrong, [] { return __popcll(__ballot(1)); });
  count_twice<<<1, width>>>(wrong, visit);
  finish();
  CHECK(wrong[0] == 0 && wrong[1] == 0);
}

template <class Function>
__device__ constexpr int count_in_turns(Function count) {
  int total = 0;
  for (int turn = 0; turn < 2; ++turn) {
    if (threadIdx.x % 2u == unsigned(turn)) total += count();
  }
  return total;
}

template <class Function>
__device__ constexpr int count_by_side(Function count) {
  return threadIdx.x < 10 ? count() : -count();
}

// Device code may call a constexpr function that has no marker.
template <class Function>
__forceinline__ constexpr int count_unmarked(Function count) {
  return threadIdx.x < 10 ? count() : -count();
}

template <class Function>
__host__ __device__ constexpr int twice(Function step, int x) {
  return static_cast<Function&&>(step)(step(x));
}
static_assert(twice([](int x) { return x + 1; }, 0) == 2);

#pragma GCC diagnostic ignored "-Wparentheses"
CASE(divergence_within_an_expression) {
  launch(1, 64, [] {
    const int t = threadIdx.x;
    const int side = t < 10 ? __popcll(__ballot(1)) : t < 30 ? Count()() : -__popcll(__ballot(1));
    assert(side == (t < 10 ? 10 : t < 30 ? 20 : -34));
    const int sum = (t >= 5 && __popcll(__ballot(1)) == 59) + (t < 3 || __all(t >= 3)) + visit();
    assert(sum == 65 + (t >= 5));
    assert(count_in_turns(Count()) == 32);
    assert(count_by_side(Count()) == (t < 10 ? 10 : -54));
    assert(count_unmarked(Count()) == (t < 10 ? 10 : -54));
    int moved = 1;
    const int total = static_cast<int&&>(moved) + __shfl(t, 1) + __shfl(t, 2);
    assert(total == 4);

    const int no = __shfl(t, 0), four = __shfl(t, 4);
    const bool late = no && t < __shfl(no, 0) || t > __shfl(four, 1);
    auto&& both = __shfl(t, 1) + __shfl(t, 2);
    assert(late == (t > 4) && both == 3 && (no && __any(t) or __any(t)));
    const struct { unsigned bit : 1; } flags[1] = {{1}};
    assert((__any(t) && flags[__shfl(t, 0)].bit ? four >> 1 : 7) == 2);
    assert(twice([](int x) { return __shfl(x, 1) + 1; }, t) == 3);
  });
}

CASE(barriers) {
  launch(5, 1024, [] {
    __shared__ int ring[1000];
    if (threadIdx.x >= 1000) return;
    int value = threadIdx.x;
    for (int step = 0; step < 3; ++step) {
      ring[threadIdx.x] = value;
      __syncthreads();
      value = ring[(threadIdx.x + 100) % 1000];
      __syncthreads();
    }
    assert(value == int(threadIdx.x + 300) % 1000);
    assert(__syncthreads_count(value < 77) == 77);
    assert(__syncthreads_or(value == 5) && !__syncthreads_and(value != 5));
  });
}

CASE(groups) {
  namespace cg = cooperative_groups;
  launch(2, dim3(16, 6), [] {
    __shared__ unsigned sums[12];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    unsigned sum = block.thread_rank();
    for (unsigned step = tile.size() / 2; step; step /= 2) sum += tile.shfl_down(sum, step);
    if (tile.thread_rank() == 0) sums[tile.meta_group_rank()] = sum;
    cg::sync(block);
    assert(tile.meta_group_size() == 12 && sums[11] == 8 * 88 + 28);
    assert(tile.ballot(block.thread_rank() % 2) == 0xaa);
    cg::thread_group four = cg::tiled_partition(block, 4), whole = block;
    four.sync();
    assert(four.size() == 4 && four.thread_rank() == block.thread_rank() % 4 && whole.size() == 96);
    if (tile.thread_rank() == 3 && block.thread_rank() < 32) {
      cg::coalesced_group few = cg::coalesced_threads();
      assert(few.size() == 4 && few.shfl(block.thread_rank(), 2) == 19);
      assert(few.ballot(few.thread_rank() != 1) == 13 && few.shfl_up(few.thread_rank(), 3) < 3);
    }
    assert(cg::tiled_partition<2>(tile).meta_group_rank() == tile.thread_rank() / 2);
  });
}

CASE(atomics_and_waits_between_blocks) {
  struct Totals {
    float sum;
    unsigned long long bits;
    int least;
    unsigned ring, turn;
  };
  Totals* totals = managed<Totals>();
  launch(500, 64, [=] {
    atomicAdd(&totals->sum, 1);
    atomicOr(&totals->bits, 1ull << threadIdx.x);
    atomicMin(&totals->least, -int(blockIdx.x));
    atomicInc(&totals->ring, 6);
    if (threadIdx.x == 63) {
      while (atomicCAS(&totals->turn, blockIdx.x, blockIdx.x + 1) != blockIdx.x) sched_yield();
    }
  });
  CHECK(totals->sum == 32000 && totals->bits == ~0ull && totals->least == -499);
  CHECK(totals->ring == 32000 % 7 && totals->turn == 500);
}

CASE(waits_for_a_later_wave) {
  int* flags = managed<int>(2);
  launch(1, 256, [=] {
    __shared__ int turn;
    if (threadIdx.x == 0) turn = 3;
    __syncthreads();
    const int wave = threadIdx.x / 64;
    if (threadIdx.x % 64 == 5) {
      while (atomicOr(&turn, 0) != wave) continue;
      atomicSub(&turn, 1);
    }
    assert(__shfl_xor(threadIdx.x, 1) == (threadIdx.x ^ 1));
    if (threadIdx.x == 255) atomicExch(flags, 7);
    while (*(volatile int*)flags == 0) continue;
    atomicAdd(flags + 1, 1);
  });
  CHECK(flags[1] == 256);
}

CASE(waits_for_later_blocks) {
  unsigned* counts = managed<unsigned>(2);
  launch(4, 128, [=] {
    if (threadIdx.x == 0) {
      atomicAdd(counts, 1);
      while (atomicAdd(counts, 0) < gridDim.x) continue;
    }
    __syncthreads();
    atomicAdd(counts + 1, 1);
  });
  launch(2, 64, [=] {
    atomicAdd(counts + 1, 1);
    while (!__syncthreads_and(atomicAdd(counts + 1, 0) == 640)) continue;
  });
  CHECK(counts[1] == 640);
}

CASE(streams_wait_for_later_blocks) {
  unsigned* counts = managed<unsigned>(3);
  for (unsigned* count = counts; count < counts + 3; ++count) {
    run<<<3, 512, 0, new_stream()>>>([=] {
      if (threadIdx.x != 0) return;
      atomicAdd(count, 1);
      while (atomicAdd(count, 0) < gridDim.x) continue;
    });
  }
  finish();
  CHECK(counts[0] + counts[1] + counts[2] == 9);
}

__global__ void halve_extremes(double* out) {
  out[0] = min(-1, 5u) / 2, out[1] = max(7l, 5) / 2, out[2] = max(7, 5) / 2;
}

template <class A, class B>
constexpr double halve_least(A a, B b) {
  return min(a, b) / 2;
}

CASE(mixed_extremes) {
  using namespace std;
  double* out = managed<double>(max(3u, 1));
  halve_extremes<<<1, 1>>>(out);
  finish();
  CHECK(out[0] == -0.5 && out[1] == 3.5 && out[min(2u, 3)] == 3);

  const auto on_host = [](int a, unsigned b) { return min(a, b) / 2; };
  const auto on_device = [](int a, unsigned b) { return min(a, b) / 2; };
  launch(1, 1, [=] {
    out[0] = on_device(7, 9), out[1] = ::max(7l, 5) / 2, out[2] = halve_least(7, 9u);
  });
  CHECK(out[0] == 3.5 && out[min(1u, 3)] == 3.5 && out[2] == 3.5 && on_host(7, 9) == 3);
}

template <class Function>
__host__ __device__ double call(Function function) {
  return function();
}

CASE(the_host_keeps_its_extremes) {
  using namespace std;
  double* out = managed<double>(2);
  const auto launcher = [=](int a, unsigned b) {
    launch(1, 1, [=] { out[0] = min(a, b) / 2, out[1] = max(double(NAN), 1.0); });
    return min(a, b) / 2;
  };
  CHECK(launcher(7, 9) == 3 && out[0] == 3.5 && out[1] == 1);
  CHECK(call([] { return min(7, 9u) / 2; }) == 3);
  CHECK(min<size_t>(size_t(-1), 5) == 5 && std::isnan(max(double(NAN), 1.0)));
}

// Every finite value converts both ways, and every midpoint goes to its even neighbour.
template <class T>
void check_rounding(uint16_t infinity) {
  auto value = [](uint16_t bits) { return double(float(hip_cpu::bit_cast<T>(bits))); };
  auto bits = [](double x) { return hip_cpu::bit_cast<uint16_t>(T(x)); };
  for (uint16_t low = 0; low < infinity; ++low) {
    double step = low + 1 < infinity ? value(low + 1) - value(low) : value(low) - value(low - 1);
    double middle = value(low) + step / 2;
    CHECK(step > 0 && bits(value(low)) == low && bits(-value(low)) == (low | 0x8000));
    CHECK(bits(middle) == low + low % 2);
    CHECK(bits(nextafter(middle, 0)) == low && bits(nextafter(middle, INFINITY)) == low + 1);
  }
  CHECK(value(infinity) == INFINITY && bits(1e300) == infinity && isnan(value(bits(NAN))));
}

CASE(half_types) {
  check_rounding<__half>(0x7c00);
  check_rounding<__hip_bfloat16>(0x7f80);
  CHECK(static_cast<__half>(__hip_bfloat16(1.5f)) == __half(1.5f));
  launch(1, 2, [] {
    assert(__half2float(__ushort_as_half(1)) == 0x1p-24f && __half_as_ushort(1.5f) == 0x3e00);
    assert(__bfloat16_as_ushort(__float2bfloat16(-2.5f)) == 0xc020);
    assert(__hadd(__half(2048), __half(1)) == __half(2048) && __half(1) < __half(2));
    __half2 pair = __hfma2(__floats2half2_rn(1, 2), __float2half2_rn(3), make_half2(4, 5));
    assert(__half22float2(__shfl_xor(pair, 1)) == make_float2(7, 11));
  });
  __half2* sum = managed<__half2>();
  launch(2, 100, [=] { atomicAdd(sum, half2(0) + make_half2(1, 2)); });
  CHECK(*sum == make_half2(200, 400));
}

CASE(intrinsics) {
  launch(1, 1, [] {
    assert(__clz(0) == 32 && __clzll(1) == 63 && __ffs(8) == 4 && __brev(6) == 0x60000000);
    assert(__byte_perm(0x33221100, 0x77665544, 0x7051) == 0x77005511);
    assert(__mulhi(-1 * (1 << 20), 1 << 20) == -256 && __umul64hi(1ull << 63, 6) == 3);
    assert(__mul24(0x1ffffff, 3) == -3 && __funnelshift_l(0x80000000, 1, 1) == 3);
    assert(__float2int_rn(2.5f) == 2 && __float2uint_rz(-1) == 0 && __float2int_rd(3e9f) == INT_MAX);
    assert(rsqrtf(4) == 0.5f && rsqrt(0.25) == 2 && __expf(0) == 1 && __saturatef(NAN) == 0);
    assert(sinpi(1e15 + 1) == 0 && cospif(-3) == -1 && fabs(sinpi(-7.0 / 6) - 0.5) < 1e-15);
    for (double x = -2; x < 26; x += 0.125) assert(fabs(erfcinv(erfc(x)) - x) < 1e-13);
    for (double x = -2; x < 2; x += 0.125) assert(fabs(erfinv(erf(x)) - x) < 1e-14);
    assert(erfinvf(-1) == -INFINITY && isnan(erfinv(2.0)) && fabs(normcdfinv(0.975) - 1.96) < 1e-4);
    assert(min(1u, 2) == 1 && max(NAN, 1.0f) == 1 && norm3df(2, 3, 6) == 7);
    assert(min(-1, 5u) == -1 && max(-1, 5u) == 5 && min(~0ul, -2) < 0 && max(~0ul, -2) == ~0ul);
    assert(__int2float_rd(16777219) == 16777218 && __int2float_ru(16777217) == 16777218);
    assert(__ll2float_rz(-16777219) == -16777218 && __double2float_rd(1e300) < INFINITY);
    int once = 0;
    __builtin_nontemporal_store(3, &once);
    assert(__builtin_nontemporal_load(&once) == 3);
    assert(make_int3(1, 2, 3) * 2 + int3(1) == int3(3, 5, 7) && alignof(float4) == 16);
  });
}

__global__ void allocate(int** kept) { *kept = new int[3]{1, 2, 3}; }

CASE(heap) {
  int** kept = on_device<int*>();
  allocate<<<1, 1>>>(kept);
  launch(1, 1, [=] {
    assert((*kept)[2] == 3);
    delete[] *kept;
  });
}

CASE(printing) {
  launch(1, 2, [] { printf("%u %.1f\n", threadIdx.x, 1.5f); });
  CHECK(write(1, "host\n", 5) == 5);
}
