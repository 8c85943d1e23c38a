#include "nvrtc_library.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

namespace hip_nvidia {
namespace {

// The headers are those beside the library that was loaded: the program may run on another
// machine than it was built on.
std::string headers_beside(void* function) {
  Dl_info library;
  char path[PATH_MAX];
  if (!dladdr(function, &library) || !realpath(library.dli_fname, path)) return {};
  std::string folder(path);
  folder.resize(folder.rfind('/'));
  for (const char* relative : {"/../include", "/../../include"}) {
    if (access((folder + relative + "/cuda_fp16.h").c_str(), R_OK) == 0) return folder + relative;
  }
  return {};
}

Nvrtc load() {
  Nvrtc loaded{};
  auto failed = [&] {
    loaded.failure = std::string("run-time compilation needs NVRTC: ") + dlerror() +
                     "; add CUDA's library folder to LD_LIBRARY_PATH";
    return loaded;
  };
  std::string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
  void* library = dlopen((HIP_CUDA_LIBRARY_DIR "/" + name).c_str(), RTLD_NOW);
  if (!library) library = dlopen(name.c_str(), RTLD_NOW);
  if (!library) return failed();
#define LOAD(name, like)                                                          \
  loaded.name = reinterpret_cast<decltype(&like)>(dlsym(library, "nvrtc" #name)); \
  if (!loaded.name) return failed();
  NVRTC_FUNCTIONS(LOAD)
  loaded.include_dir = headers_beside(reinterpret_cast<void*>(loaded.CreateProgram));
  return loaded;
}

}  // namespace

const Nvrtc& nvrtc() {
  // Never destroyed, so that it also serves calls made at exit.
  static const Nvrtc* library = new Nvrtc(load());
  return *library;
}

}  // namespace hip_nvidia
