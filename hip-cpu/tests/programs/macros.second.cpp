#ifdef __HIP_PLATFORM_AMD__
constexpr int width = 64;
#else
constexpr int width = 32;
#endif

__global__ void sum_ones(int* lanes) {
  int sum = 1;
  for (int distance = width / 2; distance; distance /= 2) sum += __shfl_xor(sum, distance);
  *lanes = sum;
}

void count_lanes(int* lanes) { sum_ones<<<1, 64>>>(lanes); }
