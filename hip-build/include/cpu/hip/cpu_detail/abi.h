// What compiled kernels and the hip-cpu crate share. Its src/kernel/abi.rs has the same layouts.
#pragma once
#include <hip/cpu_detail/checks_abi.h>
#include <hip/hip_runtime_api.h>

namespace hip_cpu {

constexpr unsigned max_block_size = 1024;
constexpr unsigned max_wave_width = 64;
constexpr size_t max_shared_size = 65536;

// Why a thread gives way to the others.
enum class Reason : uint32_t { wave = 1, barrier, assertion, poll, conversion };

// How far a thread has got in one function or loop.
struct Progress {
  const Progress* outer;
  uint64_t turn;  // of the loop
  uint64_t position;
};

struct Pause {
  const Progress* progress;
  const char* file;
  uint32_t line;
  uint64_t lanes;  // the lanes that must take part, or 0 for those that get here
  uint64_t value;  // for an assertion, its text
};

// One running block. All its threads take turns on one system thread.
struct Block {
  dim3 grid, size, index;
  uint32_t wave_width;
  uint32_t next, end;  // the threads to start now
  uint32_t thread;     // the running thread
  uint32_t ended;      // 1 + a thread that ran to the kernel's closing brace, or 0
  const dim3* thread_indices;
  const char* arguments;
  void (*run)(Block*);
  void (*suspend)(Block*);
  const void* fiber;  // lies at the top of the running stack
  Block** current;    // the variable that points here, to clear after a fault
  Checks* checks;     // null for a kernel that is not checked
  uint32_t retries;   // counts the atomics that may have found a lock taken
  uint32_t polls;     // counts the atomics and volatile reads
  Reason reason;
  Pause pauses[max_wave_width];  // by lane

  // How many threads voted yes at the latest barrier.
  uint32_t agreed;

  // The outcome of the latest wave operation.
  uint64_t active, votes;
  uint64_t values[max_wave_width];
};

struct Parameter {
  size_t offset, size;
  bool is_pointer, may_hold_pointers;
};

struct KernelRecord {
  const KernelRecord* next;
  const void* handle;
  const char* signature;  // a __PRETTY_FUNCTION__ that holds "Function = <the kernel's name>"
  void (*run)(Block*);
  char* (*dynamic_shared)();
  const Parameter* parameters;
  size_t parameter_count;
  size_t static_shared;
  uint32_t launch_bound;
  bool checked;
  bool allocates;          // device code in its file calls malloc or new
  uint32_t assumed_width;  // the lanes that its source's macros give a wave, or 0
};

struct VariableRecord {
  const VariableRecord* next;
  const void* address;
  size_t size;
  bool writable;
  bool managed;  // all devices and the host share it
};

}  // namespace hip_cpu

#ifdef __HIPCC_RTC__
// A module cannot call into the program that loads it, so it lists its contents.
extern "C" {
__attribute__((weak, visibility("default"))) const hip_cpu::KernelRecord* hipCpuKernels;
__attribute__((weak, visibility("default"))) const hip_cpu::VariableRecord* hipCpuVariables;
}
inline void hipCpuRegisterKernel(hip_cpu::KernelRecord* kernel) {
  kernel->next = hipCpuKernels;
  hipCpuKernels = kernel;
}
inline void hipCpuRegisterVariable(hip_cpu::VariableRecord* variable) {
  variable->next = hipCpuVariables;
  hipCpuVariables = variable;
}
#else
extern "C" void hipCpuRegisterKernel(hip_cpu::KernelRecord* kernel);
extern "C" void hipCpuRegisterVariable(hip_cpu::VariableRecord* variable);
#endif
