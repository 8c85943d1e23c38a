// Prints a line for each card. It holds no kernel, so it also runs where a build lacks the target.
#include "api.h"

#ifdef __HIP_PLATFORM_NVIDIA__
using Properties = cudaDeviceProp;
constexpr auto kWaveWidth = cudaDevAttrWarpSize;

static void print_target(const Properties& card) { printf("sm_%d%d", card.major, card.minor); }

static bool driver_is_absent() {
  int version = 0;
  return cudaDriverGetVersion(&version) != cudaSuccess || version == 0;
}
#else
using Properties = hipDeviceProp_t;
constexpr auto kWaveWidth = hipDeviceAttributeWarpSize;

static void print_target(const Properties& card) { printf("%s", card.gcnArchName); }

static bool driver_is_absent() { return false; }
#endif

int main() {
  int count = 0;
  if (driver_is_absent() || API(GetDeviceCount)(&count) == API(ErrorNoDevice)) return 0;
  CHECK(API(GetDeviceCount)(&count));
  for (int device = 0; device < count; ++device) {
    Properties card;
    int wave_width = 0;
    CHECK(API(GetDeviceProperties)(&card, device));
    CHECK(API(DeviceGetAttribute)(&wave_width, kWaveWidth, device));
    if (wave_width != card.warpSize) {
      fprintf(stderr, "DeviceGetAttribute gives a wave width of %d, and the properties give %d\n",
              wave_width, card.warpSize);
      return 1;
    }
    printf("card\t");
    print_target(card);
    printf("\t%d\t%d\t%zu\t%s\n", card.multiProcessorCount, wave_width, card.totalGlobalMem,
           card.name);
  }
}
