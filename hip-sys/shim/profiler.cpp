// Profiler ranges. The library is opened on first use, so a binary runs where it is absent.
#include <dlfcn.h>

#include "shim.h"

namespace {

struct Library {
  const char *file, *push, *pop, *mark;
};

#if defined(__HIP_PLATFORM_NVIDIA__)
const Library kLibraries[] = {
    {"libnvtx3interop.so.1", "nvtxRangePushA", "nvtxRangePop", "nvtxMarkA"},
    {"libnvToolsExt.so.1", "nvtxRangePushA", "nvtxRangePop", "nvtxMarkA"},
};
#else
const Library kLibraries[] = {
    {"librocprofiler-sdk-roctx.so", "roctxRangePushA", "roctxRangePop", "roctxMarkA"},
    {"libroctx64.so", "roctxRangePushA", "roctxRangePop", "roctxMarkA"},
    {"libroctx64.so.4", "roctxRangePushA", "roctxRangePop", "roctxMarkA"},
};
#endif

struct Profiler {
  int (*push)(const char*);
  int (*pop)();
  void (*mark)(const char*);
};

Profiler open_first(int flags) {
  for (const Library& library : kLibraries) {
    void* handle = dlopen(library.file, RTLD_NOW | flags);
    if (!handle) continue;
    const Profiler found = {
        reinterpret_cast<int (*)(const char*)>(dlsym(handle, library.push)),
        reinterpret_cast<int (*)()>(dlsym(handle, library.pop)),
        reinterpret_cast<void (*)(const char*)>(dlsym(handle, library.mark)),
    };
    if (found.push && found.pop && found.mark) return found;
  }
  return {};
}

const Profiler& profiler() {
  static const Profiler instance = [] {
    // A running profiler has already loaded the library that it listens to.
    const Profiler loaded = open_first(RTLD_NOLOAD);
    return loaded.push ? loaded : open_first(0);
  }();
  return instance;
}

}  // namespace

int hipShimProfilerPresent(void) { return profiler().push != nullptr; }

void hipShimRangePush(const char* name) {
  if (const auto push = profiler().push) push(name);
}

void hipShimRangePop(void) {
  if (const auto pop = profiler().pop) pop();
}

void hipShimMark(const char* name) {
  if (const auto mark = profiler().mark) mark(name);
}
