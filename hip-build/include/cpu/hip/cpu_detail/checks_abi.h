// What checked kernels and the hip-cpu crate share. Its src/kernel/check/abi.rs has the same layouts.
#pragma once
#include <stddef.h>
#include <stdint.h>

namespace hip_cpu {

// One access in the code. hip-build writes these into the assembly.
struct Access {
  int32_t file;  // the offset of its name from this structure
  uint32_t line;
  uint32_t size;       // or 0, if the call passes it
  uint32_t operation;  // for an atomic
};

// A stamp says who made an access. From the top: a time, the thread, a number for the source line,
// two flags, and a bit for each byte of the word. A time is the launch's epoch, the block, and the
// block's tick.
constexpr unsigned time_shift = 28, thread_shift = 18;
constexpr uint64_t atomic_flag = 32;
constexpr uint64_t readable_flag = 16;  // any thread may read what this wrote
constexpr uint64_t all_bytes = 15;

// The latest write and the earliest unordered read of four bytes. With the atomic flag, `read` is
// instead a plain write that atomics have followed, such as the one that cleared a counter.
struct Cell {
  volatile uint64_t write, read;
};

// Memory that a kernel may use.
struct Region {
  uintptr_t start;
  size_t size;
  size_t pitch, width;  // in bytes. The pitch is 0 unless there are gaps between rows.
  Cell* cells;          // for the word that holds `start`, or null where nothing can race
  uint64_t epoch;       // lower stamps are those of earlier launches
  bool writable, shared;
  bool fresh;  // a word whose cell has no write may never have been written
};

// What an access needs of its region: to lie between its ends, in one of its rows, or to write there.
enum class Need : uint32_t { span, read, write };

// Where an access went the last time.
struct Hint {
  const Access* access;
  const Region* region;
  uint64_t line;  // as in a stamp

  // For `check_quickly`: the `count` addresses from `start` on at which the access is in bounds, and
  // what it needs of the region. `cells` is where the cell for address 0 would be, or 0.
  uintptr_t start, count, cells;
  uint64_t epoch;
  bool shared, fresh;
};

// The ticks of a block that other blocks may rely on: all before `released`, and the reads before
// `signalled`.
struct Signals {
  volatile uint32_t released, signalled;
};

// The bytes that a worker may still be storing.
struct Store {
  volatile uintptr_t start, end;
};

constexpr size_t hint_count = 1024, region_count = 64;

// A block's tick advances at each barrier, wave operation and fence.
struct Checks {
  // As parts of a stamp: the block, the first tick after its latest barrier, and the block with its
  // tick and running thread.
  uint64_t origin, barrier, now;
  uint64_t tick, last_tick;
  uint64_t stepped[1024];               // by thread, the first tick after its latest wave operation
  uint64_t released[32], acquired[32];  // by wave, the first tick after it last did so
  Signals* signals;
  Store* store;
  bool has_acquired;
  bool has_doubts;  // a store is a race unless it left the value as it was
  size_t regions_used;

  // These return only if all is well.
  void (*find)(Checks*, const Access*, uintptr_t address, size_t size, Need, bool built_in);
  void (*conflict)(Checks*, const Region*, uintptr_t word, uint64_t stamp, uint64_t earlier,
                   bool writes, bool earlier_wrote);
  void (*unwritten)(Checks*, const Region*, uintptr_t address, size_t size, uint64_t stamp);
  void (*settle)(Checks*);
  void (*share)(Checks*, uintptr_t address, size_t size);

  Region regions[region_count];
  Hint hints[hint_count];
};

}  // namespace hip_cpu
