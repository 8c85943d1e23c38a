// library FILE: opens a vendor's library as a program would, and prints where the loader found it.
// library FILE NAME CARD: also makes one call of it, and checks the result.
//
// It declares what it calls, since a compute node may lack the libraries' headers.
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "api.h"

#ifdef __HIP_PLATFORM_NVIDIA__
#define EITHER(amd, nvidia) nvidia
using Plan = int;
#else
#define EITHER(amd, nvidia) amd
using Plan = void*;
#endif

static void* library;

// Ends the program with the function and its status, unless it succeeds.
template <class... Arguments>
static void call(const char* name, Arguments... arguments) {
  auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  if (!function) {
    fprintf(stderr, "the library has no %s\n", name);
    exit(1);
  }
  if (int status = function(arguments...)) {
    fprintf(stderr, "%s gave status %d\n", name, status);
    exit(1);
  }
}

// Each takes the numbers 1, 2, 3, 4, and returns what the last of its four results must be.

static float multiply(float* input, float* output) {
  void* handle = nullptr;
  const float one = 1, zero = 0;
  const int plain = EITHER(111, 0);
  call(EITHER("rocblas_create_handle", "cublasCreate_v2"), &handle);
  call(EITHER("rocblas_sgemm", "cublasSgemm_v2"), handle, plain, plain, 2, 2, 2, &one, input, 2,
       input, 2, &zero, output, 2);
  return 22;
}

static float transform(float* input, float* output) {
  Plan plan{};
  const int complex_to_complex = 0x29, forward = -1;
  call(EITHER("hipfftPlan1d", "cufftPlan1d"), &plan, 2, complex_to_complex, 1);
  call(EITHER("hipfftExecC2C", "cufftExecC2C"), plan, input, output, forward);
  return -2;
}

static float all_reduce(float* input, float* output, int card) {
  void *communicator = nullptr, *stream = nullptr;
  const int f32 = 7, sum = 0;
  // One rank has no use for a network, or for a job's settings that name another node.
  setenv("NCCL_SOCKET_IFNAME", "lo", 1);
  setenv("NCCL_IB_DISABLE", "1", 1);
  unsetenv("NCCL_COMM_ID");
  unsetenv("NCCL_COMM_BLOCKING");
  call("ncclCommInitAll", &communicator, 1, &card);
  call("ncclAllReduce", input, output, size_t(4), f32, sum, communicator, stream);
  CHECK(API(DeviceSynchronize)());
  call("ncclCommDestroy", communicator);
  return 4;
}

int main(int count, char** arguments) {
  link_map* loaded = nullptr;
  library = dlopen(arguments[1], RTLD_LAZY);
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, &loaded)) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  if (count < 4) return printf("file\t%s\n", loaded->l_name) < 0;

  float numbers[8] = {1, 2, 3, 4}, *input = nullptr;
  const int card = atoi(arguments[3]);
  CHECK(API(SetDevice)(card));
  CHECK(API(Malloc)(reinterpret_cast<void**>(&input), sizeof numbers));
  CHECK(API(Memcpy)(input, numbers, sizeof numbers, API(MemcpyHostToDevice)));
  const float expected = strstr(arguments[2], "BLAS")  ? multiply(input, input + 4)
                         : strstr(arguments[2], "FFT") ? transform(input, input + 4)
                                                       : all_reduce(input, input + 4, card);
  CHECK(API(DeviceSynchronize)());
  CHECK(API(Memcpy)(numbers, input, sizeof numbers, API(MemcpyDeviceToHost)));
  if (numbers[7] != expected) {
    fprintf(stderr, "wrong result: %g, not %g\n", numbers[7], expected);
    return 1;
  }
}
