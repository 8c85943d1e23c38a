// What hip-build's rewriting of __global__, __device__, __shared__ and <<<...>>> calls.
#pragma once
#include <hip/cpu_detail/mode.h>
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

// Gives a block a shared variable that holds nothing.
inline void begin_shared(Block* self, const volatile void* variable, size_t size) {
  memset(const_cast<void*>(variable), 0xff, size);
  if (self->checks) self->checks->share(self->checks, uintptr_t(variable), size);
}

// A __shared__ variable outside any function, which every kernel may use.
struct OuterShared {
  __attribute__((visibility("hidden"))) static inline const OuterShared* first = nullptr;

  const volatile void* (*find)();
  size_t size;
  const OuterShared* next = first;

  OuterShared(const volatile void* (*find_)(), size_t size_) : find(find_), size(size_) {
    first = this;
  }
};

// A parameter's type as it is in its function's type.
template <class T>
struct Unqualified {
  using type = T;
};
template <class T>
struct Unqualified<T* __restrict__> {
  using type = T*;
};
template <class T>
using Passed = typename Unqualified<std::remove_cv_t<T>>::type;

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
  explicit Argument(const char* from) { __builtin_memcpy(bytes, from, sizeof(T)); }
  T& get() { return *reinterpret_cast<T*>(bytes); }
};

template <auto Function>
const char* signature() {
  return __PRETTY_FUNCTION__;
}

template <class Type, Type Function, unsigned Bound>
struct Kernel;

template <class... Types, void (*Function)(Types...), unsigned Bound>
struct Kernel<void (*)(Types...), Function, Bound> {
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
                                  Bound,
                                  checked,
                                  __hip_cpu_allocates,
                                  __hip_cpu_assumed_width};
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
      for (auto* it = OuterShared::first; it; it = it->next) begin_shared(self, it->find(), it->size);
    }
    block = self;
    self->current = &block;
    progress = nullptr;
    while (self->next < self->end) {
      self->thread = self->next++;
      threadIdx = self->thread_indices[self->thread];
      if constexpr (checked) set_now(*self);
      call(self->arguments, std::index_sequence_for<Types...>());
    }
    block = nullptr;
  }
};

// The optimiser cannot see that a volatile access pauses, and must not move progress past one.
HIP_CPU_INLINE void keep_order() { asm volatile("" ::: "memory"); }

// Opens each function and loop that can reach a shuffle or a vote. Its turns start high, so that lanes
// in a Branch go before those that have already entered a function later in the expression.
struct Frame : Progress {
  Frame() : Progress{progress, 1ull << 32, 0} { keep_order(), progress = this, keep_order(); }
  Frame(const Frame&) = delete;
  ~Frame() { keep_order(), progress = outer, keep_order(); }
  void reach(uint64_t statement) { keep_order(), position = statement, keep_order(); }
};

// Spans the body of such a loop.
struct Turn {
  Frame& loop;
  explicit Turn(Frame& loop_) : loop(loop_) {}
  ~Turn() { keep_order(), ++loop.turn, loop.reach(0); }
};

// `(Branch(n), (x))` stands for the operand x of ?:, && or ||, which only some lanes evaluate.
struct Branch : Progress {
  explicit Branch(uint64_t number) : Progress{progress, number, 0} {
    keep_order(), progress = this, keep_order();
  }
  Branch(const Branch&) = delete;
  ~Branch() { close(); }
  void close() {
    keep_order();
    if (progress == this) progress = outer;
    keep_order();
  }
  template <class T>
  T operator,(T&& value) {
    close();
    return static_cast<T&&>(value);
  }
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
    (begin_shared(block, __builtin_addressof(variables), sizeof(Types)), ...);
  }
}

// No sanitizer has this function. hip-build redirects it like theirs.
extern "C" void __tsan_loose_read(const void*, size_t);

// A load of which the caller drops some bytes. It may cover gaps between a view's rows, and what
// other threads are writing. It must still lie between the view's first and last element.
template <class T>
HIP_CPU_INLINE T load_loosely(const T* from) {
  if constexpr (checked) __tsan_loose_read(from, sizeof(T));
  return *from;
}

// The same from any address.
template <class T>
HIP_CPU_INLINE void copy_loosely(T& to, const void* from) {
  if constexpr (checked) __tsan_loose_read(from, sizeof(T));
  __builtin_memcpy(static_cast<void*>(&to), from, sizeof(T));
}

struct Variable : VariableRecord {
  template <class T>
  explicit Variable(T& variable, bool managed_ = false)
      : VariableRecord{nullptr, (const void*)__builtin_addressof(variable), sizeof(T),
                       !std::is_const_v<T>, managed_} {
    hipCpuRegisterVariable(this);
  }
};

// This file's instances of variable templates. hip-build adds the list to its assembly.
extern "C" __attribute__((visibility("hidden"))) VariableRecord hipCpuInstances[];
static const bool instances_registered = [] {
  for (VariableRecord* it = hipCpuInstances; it->address; ++it) hipCpuRegisterVariable(it);
  return true;
}();

}  // namespace hip_cpu
