// What hip-build's rewriting of __global__, __device__, __shared__ and <<<...>>> calls.
#pragma once
#include <hip/cpu_detail/thread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>
#include <utility>

namespace hip_cpu {

// The <<<...>>> of the launch being made. It lives until the kernel's call has returned.
struct Launch {
  HIP_CPU_PER_THREAD static const Launch* current = nullptr;

  dim3 grid, size;
  size_t shared;
  hipStream_t stream;
  const Launch* outer = current;

  Launch(dim3 grid_, dim3 size_, size_t shared_ = 0, hipStream_t stream_ = nullptr)
      : grid(grid_), size(size_), shared(shared_), stream(stream_) {
    current = this;
    block = nullptr;  // a kernel that faulted on this thread may have left it set
  }
  Launch(const Launch&) = delete;
  ~Launch() { current = outer; }
};

constexpr unsigned launch_bound(unsigned threads = max_block_size, unsigned = 0, unsigned = 0) {
  return threads < max_block_size ? threads : max_block_size;
}

// Counts the blocks that this system thread has begun.
HIP_CPU_PER_THREAD unsigned long long blocks_begun = 0;

// Twice the limit, so that an overrun meets the runtime's check and no other variable.
alignas(256) HIP_CPU_PER_THREAD char dynamic_shared[2 * max_shared_size];

struct DynamicShared {
  static char* address() { return dynamic_shared; }
  template <class Array>
  operator Array&() const {
    return *reinterpret_cast<Array*>(address());
  }
};

// Arguments lie one after another, each at its type's alignment.
template <class... Types>
struct Layout {
  Parameter parameters[sizeof...(Types) + 1] = {};
  constexpr Layout() {
    [[maybe_unused]] size_t index = 0, end = 0;
    ((end = (end + alignof(Types) - 1) / alignof(Types) * alignof(Types),
      parameters[index++] = {end, sizeof(Types), std::is_pointer_v<Types>,
                             !std::is_scalar_v<Types> && alignof(Types) >= alignof(void*)},
      end += sizeof(Types)),
     ...);
  }
};

// A copy of an argument's bytes, as a device makes it.
template <class T>
struct Argument {
  alignas(T) char bytes[sizeof(T)];
  explicit Argument(const char* from) { memcpy(bytes, from, sizeof(T)); }
  T& get() { return *reinterpret_cast<T*>(bytes); }
};

template <auto Function>
const char* signature() {
  return __PRETTY_FUNCTION__;
}

template <auto Function, unsigned Bound, class = decltype(Function)>
struct Kernel;

template <auto Function, unsigned Bound, class... Types>
struct Kernel<Function, Bound, void (*)(Types...)> {
  static_assert(!(std::is_reference_v<Types> || ...), "a kernel cannot take a reference");
  static constexpr Layout<Types...> layout{};

  static KernelRecord& record() {
    static KernelRecord record = {nullptr,
                                  (const void*)Function,
                                  signature<Function>(),
                                  run,
                                  DynamicShared::address,
                                  layout.parameters,
                                  sizeof...(Types),
                                  0,
                                  Bound};
    return record;
  }
  static inline const bool registered = (hipCpuRegisterKernel(&record()), true);

  __attribute__((cold, noinline)) static void launch([[maybe_unused]] Types... values) {
    (void)&registered;
#ifndef __HIPCC_RTC__
    const Launch* launch = Launch::current;
    if (!launch) {
      fprintf(stderr, "hip-cpu: a kernel was called without <<<...>>>: %s\n", record().signature);
      abort();
    }
    void* arguments[] = {(void*)__builtin_addressof(values)..., nullptr};
    (void)hipLaunchKernel((const void*)Function, launch->grid, launch->size, arguments,
                          launch->shared, launch->stream);
#endif
  }

 private:
  template <size_t... Indices>
  static void call([[maybe_unused]] const char* arguments, std::index_sequence<Indices...>) {
    Function(Argument<Types>(arguments + layout.parameters[Indices].offset).get()...);
  }

  // Runs threads in turn. When one pauses, the runtime calls this again on another stack.
  static void run(Block* self) {
    if (self->next == 0) {
      ++blocks_begun;
      gridDim = self->grid;
      blockDim = self->size;
      blockIdx = self->index;
      warpSize = self->wave_width;
    }
    block = self;
    progress = nullptr;
    while (self->next < self->end) {
      self->thread = self->next++;
      threadIdx = self->thread_indices[self->thread];
      call(self->arguments, std::index_sequence_for<Types...>());
    }
    block = nullptr;
  }
};

// Opens each function and loop that can reach a shuffle or a vote.
struct Frame : Progress {
  Frame() : Progress{progress, 0, 0} { progress = this; }
  Frame(const Frame&) = delete;
  ~Frame() { progress = outer; }
};

// Spans the body of such a loop.
struct Turn {
  Frame& loop;
  explicit Turn(Frame& loop_) : loop(loop_) {}
  ~Turn() { ++loop.turn, loop.position = 0; }
};

HIP_CPU_INLINE void reach_end() { block->ended = 1 + block->thread; }

template <class Owner, size_t Position, size_t Size>
inline const bool shared_counted = (Owner::record().static_shared += Size, true);

// Follows each __shared__ declaration: poisons its variables once a block, and adds their size to
// the kernel that declares them. `Position` tells one kernel's declarations apart.
template <class Owner, size_t Position, class... Types>
HIP_CPU_INLINE void claim_shared(unsigned long long& claimed_in, Types&... variables) {
  constexpr size_t size = (sizeof(Types) + ...);
  static_assert(size <= max_shared_size, "a block has 64 KiB of shared memory");
  if constexpr (!std::is_void_v<Owner>) (void)&shared_counted<Owner, Position, size>;
  if (claimed_in != blocks_begun) {
    claimed_in = blocks_begun;
    (memset((void*)__builtin_addressof(variables), 0xff, sizeof(Types)), ...);
  }
}

struct Variable : VariableRecord {
  template <class T>
  explicit Variable(T& variable, bool managed_ = false)
      : VariableRecord{nullptr, (const void*)__builtin_addressof(variable), sizeof(T),
                       !std::is_const_v<T>, managed_} {
    hipCpuRegisterVariable(this);
  }
};

}  // namespace hip_cpu
