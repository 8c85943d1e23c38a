// Host code as HIP programs write it. Each function gives 0, or the line of its first failed check.

#ifdef __HIP_PLATFORM_NVIDIA__
// This header alone must give HIP's vectors, or a program's files would disagree on them.
#include <hip/hip_runtime_api.h>
static_assert(float4{1}.w == 1);
#endif

#include <hip/hip_runtime.h>

// It tests our own layers, and a DTK may lack these calls. The macro lets hipcc check the source.
#if !defined(__HIP_PLATFORM_AMD__) || defined(EVEN_ON_AMD)
#include <hip/driver_types.h>
#include <hip/hip_complex.h>
#include <hip/hip_ext.h>
#include <hip/hiprtc.h>
#include <unistd.h>

#include <string>

#define CHECK(...) \
  if (!(__VA_ARGS__)) return __LINE__
#define OK(...) CHECK((__VA_ARGS__) == hipSuccess)

namespace {

__global__ void triple(int* values) { values[threadIdx.x] *= 3; }

__global__ void combine(hipDoubleComplex* z) {
  const hipFloatComplex a = hipComplexDoubleToFloat(z[0]), b = hipComplexDoubleToFloat(z[1]);
  z[2] = hipCfma(z[0], hipConj(z[1]), make_hipDoubleComplex(hipCabs(z[1]), hipCimag(z[0])));
  z[3] = hipComplexFloatToDouble(hipCsubf(hipCdivf(hipCmulf(a, b), b), hipCaddf(b, b)));
}

}  // namespace

extern "C" int use_registered_memory_and_a_callback() {
  alignas(4096) static int values[1024] = {1, 2};
  int seen = 0, *mapped;
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  OK(hipHostRegister(values, sizeof values, hipHostRegisterMapped));
  OK(hipHostGetDevicePointer((void**)&mapped, values, 0));
  triple<<<1, 2, 0, stream>>>(mapped);
  auto look = [](hipStream_t, hipError_t, void* sum) { *(int*)sum = values[0] + values[1]; };
  OK(hipStreamAddCallback(stream, look, &seen, 0));
  OK(hipStreamSynchronize(stream));
  CHECK(seen == 9);
  OK(hipHostUnregister(values));
  OK(hipStreamDestroy(stream));
  return HIP_SUCCESS;
}

extern "C" int use_complex_numbers_in_stream_ordered_memory() {
  hipDoubleComplex z[4] = {{1, 2}, {3, 4}}, *on_device;
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  hipMemPool_t pool;
  uint64_t kept = 1 << 20;
  OK(hipDeviceGetDefaultMemPool(&pool, 0));
  OK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &kept));
  OK(hipMallocAsync((void**)&on_device, sizeof z, stream));
  OK(hipMemcpyHtoDAsync(on_device, z, sizeof z, stream));
  combine<<<1, 1, 0, stream>>>(on_device);
  OK(hipMemcpyDtoHAsync(z, on_device, sizeof z, stream));
  OK(hipFreeAsync(on_device, stream));
  OK(hipStreamSynchronize(stream));
  OK(hipStreamDestroy(stream));
  CHECK(z[2].x == 16 && z[2].y == 4);
  CHECK(fabs(z[3].x + 5) < 1e-5 && fabs(z[3].y + 6) < 1e-5);
  return 0;
}

extern "C" int use_a_volume() {
  char box[2][2][2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}}, whole[3][4][8];
  const hipExtent extent = make_hipExtent(8, 4, 3);
  hipPitchedPtr volume;
  OK(hipMalloc3D(&volume, extent));
  OK(hipMemset3D(volume, 9, extent));
  hipMemcpy3DParms in = {}, out = {};
  in.srcPtr = make_hipPitchedPtr(box, 2, 2, 2);
  in.dstPtr = out.srcPtr = volume;
  in.dstPos = make_hipPos(3, 2, 1);
  in.extent = make_hipExtent(2, 2, 2);
  in.kind = hipMemcpyHostToDevice;
  OK(hipMemcpy3D(&in));
  out.dstPtr = make_hipPitchedPtr(whole, 8, 8, 4);
  out.extent = extent;
  out.kind = hipMemcpyDeviceToHost;
  OK(hipMemcpy3D(&out));
  OK(hipFree(volume.ptr));
  for (int at = 0; at < 96; ++at) {
    const unsigned x = at % 8 - 3, y = at / 8 % 4 - 2, z = at / 32 - 1;
    CHECK(((char*)whole)[at] == (x < 2 && y < 2 && z < 2 ? box[z][y][x] : 9));
  }
  return 0;
}

extern "C" int launch_in_other_ways() {
  int* values;
  float milliseconds = -1;
  hipEvent_t start, stop;
  OK(hipHostMalloc(&values, sizeof *values));
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&stop));
  *values = 1;
  void* arguments[] = {&values};
  OK(hipLaunchCooperativeKernel(triple, 1, 1, arguments, 0, nullptr));
  hipExtLaunchKernelGGL(triple, 1, 1, 0, nullptr, start, stop, 0, values);
  OK(hipEventSynchronize(stop));
  OK(hipEventElapsedTime(&milliseconds, start, stop));
  CHECK(*values == 9 && milliseconds >= 0);
  CHECK(hipLaunchCooperativeKernel(triple, 1 << 20, 1, arguments, 0, nullptr) ==
        hipErrorCooperativeLaunchTooLarge);
  CHECK(hipGetLastError() == hipErrorCooperativeLaunchTooLarge);
  OK(hipEventDestroy(start));
  OK(hipEventDestroy(stop));
  OK(hipHostFree(values));
  return 0;
}

extern "C" int load_a_module_from_a_file() {
  const char* source = R"(extern "C" __global__ void shape(int* out) {
    if (blockIdx.x + threadIdx.x == 0) *out = 10 * gridDim.x + blockDim.x;
  })";
  hiprtcProgram program;
  size_t bytes;
  CHECK(!hiprtcCreateProgram(&program, source, "shape.cpp", 0, nullptr, nullptr));
  const char* standard = "-std=c++17";
  CHECK(!hiprtcCompileProgram(program, 1, &standard) && !hiprtcGetCodeSize(program, &bytes));
  std::string code(bytes, 0);
  CHECK(!hiprtcGetCode(program, code.data()) && !hiprtcDestroyProgram(&program));
  char path[] = P_tmpdir "/hip-module-XXXXXX";
  const int file = mkstemp(path);
  CHECK(write(file, code.data(), bytes) == ssize_t(bytes) && !close(file));

  hipCtx_t context;
  hipModule_t module, missing;
  hipFunction_t shape;
  int* out;
  OK(hipCtxCreate(&context, 0, 0));
  const hipError_t loaded = hipModuleLoad(&module, path);
  CHECK(!unlink(path) && loaded == hipSuccess);
  CHECK(hipModuleLoad(&missing, path) == hipErrorFileNotFound && hipGetLastError());
  OK(hipModuleGetFunction(&shape, module, "shape"));
  OK(hipHostMalloc(&out, sizeof *out));
  void* arguments[] = {&out};
  OK(hipExtModuleLaunchKernel(shape, 12, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  OK(hipStreamSynchronize(nullptr));
  CHECK(*out == 34);
  OK(hipHostFree(out));
  OK(hipModuleUnload(module));
  OK(hipCtxDestroy(context));
  return 0;
}

extern "C" int describe_the_device() {
  hipDeviceProp_t card;
  hipDevice_t device;
  char name[256];
  size_t bytes;
  int mode;
  OK(hipDeviceGet(&device, 0));
  OK(hipGetDeviceProperties(&card, device));
  OK(hipDeviceGetName(name, sizeof name, device));
  OK(hipDeviceTotalMem(&bytes, device));
  OK(hipDeviceGetAttribute(&mode, hipDeviceAttributeComputeMode, device));
  CHECK(name[0] && name[0] == card.name[0] && bytes == card.totalGlobalMem);
  CHECK(mode == card.computeMode && mode != hipComputeModeProhibited);
  OK(hipDeviceGetAttribute(&mode, hipDeviceAttributeCooperativeLaunch, device));
  CHECK(mode == card.cooperativeLaunch);
  OK(hipDeviceGetAttribute(&mode, hipDeviceAttributePageableMemoryAccess, device));
  CHECK(mode == card.pageableMemoryAccess);
  return 0;
}
#endif
