// A roctx that prints what it is given.
#include <cstdio>

static int print(const char* what, const char* name) {
  std::printf("roctx: %s%s\n", what, name);
  return std::fflush(stdout);
}

extern "C" int roctxRangePushA(const char* name) { return print("push ", name); }
extern "C" void roctxMarkA(const char* name) { print("mark ", name); }
extern "C" int roctxRangePop() { return print("pop", ""); }
