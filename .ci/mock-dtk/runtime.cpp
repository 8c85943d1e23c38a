// Enough of libgalaxyhip to describe a card and to reach a launch. Every number is distinct, so
// that a field read from the wrong place shows.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hsa/hsa.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

static std::map<const void*, hipPointerAttribute_t> allocations;

[[noreturn]] static void die(const char* message) {
  std::fprintf(stderr, "%s\n", message);
  std::abort();
}

static hipError_t start() {
  // MOCK_ABORT stands for a card without code, on which HIP 5 aborts as it starts.
  if (std::getenv("MOCK_ABORT")) die("Unable to find code object for all current devices!");
  if (!dlopen("libamd_comgr.so", RTLD_NOW)) die("load comgr library error");
  return hsa_init() == HSA_STATUS_SUCCESS ? hipSuccess : hipErrorNoDevice;
}

static hipError_t allocate(void** pointer, size_t size, hipMemoryType type) {
  *pointer = std::malloc(size);
  hipPointerAttribute_t& attributes = allocations[*pointer];
#if RELEASE >= 26
  attributes.type = type;
#else
  attributes.memoryType = type;
#endif
  attributes.device = 3;
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int* count) {
  *count = start() == hipSuccess;
  return start();
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* card, int) {
  if (start() != hipSuccess) return hipErrorNoDevice;
  *card = {};
  std::strcpy(card->name, "Mock DCU");
  std::sscanf(std::getenv("MOCK_CARDS"), "%255s", card->gcnArchName);
  card->pciDomainID = 5, card->pciBusID = 6, card->pciDeviceID = 7;
  card->multiProcessorCount = 120, card->clockRate = 1700000, card->warpSize = 64;
  card->maxThreadsPerBlock = 1024, card->maxThreadsPerMultiProcessor = 2560;
  for (int axis = 0; axis < 3; ++axis) {
    card->maxThreadsDim[axis] = 1023 - axis;
    card->maxGridSize[axis] = 2147483647 - axis;
  }
  card->totalGlobalMem = 64ull << 30, card->l2CacheSize = 8 << 20;
  card->sharedMemPerBlock = 65536, card->maxSharedMemoryPerMultiProcessor = 131072;
  card->managedMemory = RELEASE >= 26;
  return hipSuccess;
}

hipError_t hipMalloc(void** pointer, size_t size) { return allocate(pointer, size, hipMemoryTypeDevice); }

hipError_t hipHostMalloc(void** pointer, size_t size, unsigned) {
  return allocate(pointer, size, hipMemoryTypeHost);
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  if (RELEASE < 26 && !allocations.count(pointer)) return hipErrorInvalidValue;
  *attributes = allocations[pointer];
  return hipSuccess;
}

const char* hipGetErrorName(hipError_t status) {
  return status == hipErrorNoDevice       ? "hipErrorNoDevice"
         : status == hipErrorNotSupported ? "hipErrorNotSupported"
                                          : "hipErrorUnknown";
}

const char* hipGetErrorString(hipError_t status) { return hipGetErrorName(status); }

#if RELEASE >= 26
hipError_t hipMallocManaged(void** pointer, size_t size, unsigned) {
  return allocate(pointer, size, hipMemoryTypeManaged);
}

#undef hipGetDeviceProperties
extern "C" void hipGetDeviceProperties() { die("the old hipGetDeviceProperties was called"); }
#endif
