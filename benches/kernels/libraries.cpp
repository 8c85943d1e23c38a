// gemm and FFT as a C++ program calls them. The libraries' headers need not be installed, so the
// functions are declared here.
#include <dlfcn.h>

#include <cstddef>

#ifdef __HIP_PLATFORM_NVIDIA__
#define EITHER(amd, nvidia) nvidia
using Plan = int;
#else
#define EITHER(amd, nvidia) amd
using Plan = void*;
#endif

namespace {

// Makes the call `times` times, and returns the first status that is not 0.
template <class... Arguments>
int repeat(void* library, const char* name, int times, Arguments... arguments) {
  auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  int status = function ? 0 : -1;
  while (times-- && !status) status = function(arguments...);
  return status;
}

void *blas, *handle, *fft;
Plan plan;

}  // namespace

// The settings are hip-blas's, so that the library chooses the same kernels.
extern "C" int native_blas_start(const char* file, void* stream, void* workspace, size_t bytes) {
  blas = dlopen(file, RTLD_LAZY);
  return repeat(blas, EITHER("rocblas_create_handle", "cublasCreate_v2"), 1, &handle) ||
         repeat(blas, EITHER("rocblas_set_atomics_mode", "cublasSetMathMode"), 1, handle, EITHER(0, 16)) ||
         repeat(blas, EITHER("rocblas_set_stream", "cublasSetStream_v2"), 1, handle, stream) ||
         repeat(blas, EITHER("rocblas_set_workspace", "cublasSetWorkspace_v2"), 1, handle, workspace, bytes);
}

// c = a * b for square, row-major matrices of f16, f32 or f64, by the size of an element.
extern "C" int native_gemm(int size, int n, const void* a, const void* b, void* c, int times) {
  const float singles[] = {0, 1};
  const double doubles[] = {0, 1};
  const void* zero = size == 8 ? static_cast<const void*>(doubles) : singles;
  const void* one = size == 8 ? static_cast<const void*>(doubles + 1) : singles + 1;
#ifdef __HIP_PLATFORM_NVIDIA__
  const int type = size == 2 ? 2 : size == 4 ? 0 : 1, sums = size == 8 ? 70 : size == 4 ? 69 : 68;
  return repeat(blas, "cublasGemmEx", times, handle, 0, 0, n, n, n, one, b, type, n, a, type, n, zero,
                c, type, n, sums, -1);
#else
  const int type = size == 2 ? 150 : size == 4 ? 151 : 152, sums = size == 8 ? 152 : 151;
  return repeat(blas, "rocblas_gemm_ex", times, handle, 111, 111, n, n, n, one, b, type, n, a, type, n,
                zero, c, type, n, c, type, n, sums, 0, 0, 0);
#endif
}

// Plans n x n complex f32, in place of the last plan.
extern "C" int native_fft_start(const char* file, void* stream, int n) {
  if (fft) repeat(fft, EITHER("hipfftDestroy", "cufftDestroy"), 1, plan);
  fft = dlopen(file, RTLD_LAZY);
  return repeat(fft, EITHER("hipfftPlan2d", "cufftPlan2d"), 1, &plan, n, n, 0x29) ||
         repeat(fft, EITHER("hipfftSetStream", "cufftSetStream"), 1, plan, stream);
}

extern "C" int native_fft(void* input, void* output, int times) {
  return repeat(fft, EITHER("hipfftExecC2C", "cufftExecC2C"), times, plan, input, output, -1);
}
