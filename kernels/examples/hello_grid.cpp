#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void hello() {
  // On AMD these are objects that convert to numbers, which `printf` would not do for them.
  const unsigned block_x = blockIdx.x, block_y = blockIdx.y;
  const unsigned thread_x = threadIdx.x, thread_y = threadIdx.y;
  printf("Hello World from block-(%u,%u) and thread-(%u, %u)!\n", block_x, block_y, thread_x,
         thread_y);
}
