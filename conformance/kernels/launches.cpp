// Grids, blocks, shared memory, barriers, and output from the device.

// As a source for both CUDA and HIP may begin.
#ifdef __NVCC__
#include <cuda.h>
#else
#include <hip/hip_runtime.h>
#endif

#include <cassert>
#include <cstdio>

struct Place {
  uint3 thread, block, block_size, grid_size;
};

__global__ void locate(Place* places) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  places[block * blockDim.x * blockDim.y * blockDim.z + thread] = {
      make_uint3(threadIdx.x, threadIdx.y, threadIdx.z),
      make_uint3(blockIdx.x, blockIdx.y, blockIdx.z),
      make_uint3(blockDim.x, blockDim.y, blockDim.z),
      make_uint3(gridDim.x, gridDim.y, gridDim.z),
  };
}

__global__ void locate_by_macros(Place* places) {
  const unsigned block =
      (hipBlockIdx_z * hipGridDim_y + hipBlockIdx_y) * hipGridDim_x + hipBlockIdx_x;
  const unsigned thread =
      (hipThreadIdx_z * hipBlockDim_y + hipThreadIdx_y) * hipBlockDim_x + hipThreadIdx_x;
  places[block * hipBlockDim_x * hipBlockDim_y * hipBlockDim_z + thread] = {
      make_uint3(hipThreadIdx_x, hipThreadIdx_y, hipThreadIdx_z),
      make_uint3(hipBlockIdx_x, hipBlockIdx_y, hipBlockIdx_z),
      make_uint3(hipBlockDim_x, hipBlockDim_y, hipBlockDim_z),
      make_uint3(hipGridDim_x, hipGridDim_y, hipGridDim_z),
  };
}

constexpr unsigned BOUND = 128;

__global__ void __launch_bounds__(BOUND, 2) bounded(unsigned* out) {
  out[threadIdx.x] = threadIdx.x;
}

__global__ void unbounded(unsigned* out) { out[threadIdx.x] = threadIdx.x; }

constexpr unsigned TILE = 16;

__global__ void transpose_tiles(const int* from, int* to) {
  __shared__ int tile[TILE][TILE + 1];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = from[(blockIdx.y * TILE + y) * gridDim.x * TILE + blockIdx.x * TILE + x];
  __syncthreads();
  to[(blockIdx.x * TILE + y) * gridDim.y * TILE + blockIdx.y * TILE + x] = tile[x][y];
}

template <typename T>
__global__ void reverse(T* values, unsigned per_block) {
  extern __shared__ __align__(8) unsigned char bytes[];
  T* staged = reinterpret_cast<T*>(bytes);
  values += blockIdx.x * per_block;
  for (unsigned i = threadIdx.x; i < per_block; i += blockDim.x) staged[i] = values[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < per_block; i += blockDim.x) {
    values[i] = staged[per_block - 1 - i];
  }
}

// Both kinds of shared memory at once, one of them declared outside the kernel.
__device__ __forceinline__ int sum_over_block(int value) {
  HIP_DYNAMIC_SHARED(int, partial)
  partial[threadIdx.x] = value;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  __syncthreads();
  return partial[0];
}

__global__ void block_sums(const int* values, int* sums) {
  __shared__ int index;
  if (threadIdx.x == 0) index = blockIdx.x;
  const int sum = sum_over_block(values[blockIdx.x * blockDim.x + threadIdx.x]);
  if (threadIdx.x == blockDim.x - 1) sums[blockIdx.x] = sum + index;
}

__global__ void block_votes(const int* flags, int3* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int count = __syncthreads_count(flags[i]);
  const int all = __syncthreads_and(flags[i]);
  const int any = __syncthreads_or(flags[i]);
  out[i] = make_int3(count, all != 0, any != 0);
}

__global__ void greet(int number, long long wide, float real) {
  printf("thread %u of block %u: %d %lld %5.2f %#x %c %s 100%%\n", unsigned(threadIdx.x),
         unsigned(blockIdx.x), number, wide, real, 255, 'z', "text");
}

__global__ void require_positive(const int* values) { assert(values[threadIdx.x] > 0); }
