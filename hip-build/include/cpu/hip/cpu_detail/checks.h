// What runs before each load and store of an instrumented source.
//
// The common case is here and not in hip-cpu, which a user's profile may leave unoptimised.
#pragma once
#include <hip/cpu_detail/checks_abi.h>
#include <hip/cpu_detail/collectives.h>

#ifdef __clang__
#define HIP_CPU_UNCHECKED __attribute__((disable_sanitizer_instrumentation))
#else
#define HIP_CPU_UNCHECKED __attribute__((no_sanitize_thread))
#endif
#define HIP_CPU_CHECK HIP_CPU_UNCHECKED HIP_CPU_INLINE
#define HIP_CPU_RARE(condition) __builtin_expect(bool(condition), 0)
#define HIP_CPU_COLD HIP_CPU_UNCHECKED __attribute__((noinline, visibility("hidden"))) inline

namespace hip_cpu {

HIP_CPU_CHECK bool holds(const Region& region, uintptr_t address, size_t size, Need need) {
  const size_t offset = address - region.start;
  return offset < region.size && size <= region.size - offset &&
         (need != Need::write || region.writable) &&
         (need == Need::span || region.pitch == 0 || offset % region.pitch + size <= region.width);
}

// Points the hint at the region that holds an access, or ends the launch.
HIP_CPU_COLD void look_up(Checks& checks, Hint& hint, const Access* access, uintptr_t address,
                          size_t size, Need need) {
  for (size_t i = 0; hint.access == access && i < checks.regions_used; ++i) {
    if (!holds(checks.regions[i], address, size, need)) continue;
    hint.region = &checks.regions[i];
    return;
  }
#define HIP_CPU_IN(variable) (address - uintptr_t(&variable) < sizeof variable)
  const bool built_in = HIP_CPU_IN(threadIdx) || HIP_CPU_IN(blockIdx) || HIP_CPU_IN(blockDim) ||
                        HIP_CPU_IN(gridDim) || HIP_CPU_IN(warpSize);
#undef HIP_CPU_IN
  checks.find(&checks, access, address, size, need, built_in);
}

// Whether a launch's start or a barrier lies between an earlier access and now.
HIP_CPU_CHECK bool is_past(const Checks& checks, uint64_t epoch, uint64_t stamp) {
  return __builtin_expect(stamp < epoch, 1) || stamp - epoch - checks.origin < checks.barrier;
}

// The tick of a stamp from this launch. It is above `last_tick` if another block made the stamp.
HIP_CPU_CHECK uint64_t tick_of(const Checks& checks, uint64_t epoch, uint64_t stamp) {
  return (stamp - epoch - checks.origin) >> time_shift;
}

HIP_CPU_CHECK bool is_same_thread_and_tick(uint64_t a, uint64_t b) {
  return (a ^ b) >> thread_shift == 0;
}

HIP_CPU_CHECK unsigned thread_of(uint64_t stamp) {
  return stamp >> thread_shift & (max_block_size - 1);
}

HIP_CPU_CHECK bool is_from_own_wave(const Block& self, uint64_t epoch, uint64_t stamp) {
  return tick_of(*self.checks, epoch, stamp) <= self.checks->last_tick &&
         (thread_of(stamp) ^ self.thread) < self.wave_width;
}

// Whether a launch's start, a barrier, a wave operation or the thread's own order lies between an
// earlier access and now. Fences and atomics are left to hip-cpu.
HIP_CPU_CHECK bool is_ordered(const Block& self, uint64_t epoch, uint64_t stamp) {
  const Checks& checks = *self.checks;
  if (is_past(checks, epoch, stamp)) return true;
  if (!is_from_own_wave(self, epoch, stamp)) return false;
  return thread_of(stamp) == self.thread ||
         tick_of(checks, epoch, stamp) < checks.stepped[self.thread];
}

// New device memory holds 0xff bytes. hip-cpu judges the rest.
HIP_CPU_CHECK bool looks_unwritten(uintptr_t address, bool shared) {
  return shared || *(const volatile uint32_t*)(address & ~uintptr_t(3)) == ~0u;
}

enum class Use { read, write, atomic_read, atomic_write, volatile_write };

// `earlier` is the cell's write so far.
template <Use use>
HIP_CPU_CHECK void note_write(Cell& cell, uint64_t earlier, uint64_t stamp, bool is_whole) {
  if (!is_whole && is_same_thread_and_tick(earlier, stamp)) stamp |= earlier & all_bytes;
  cell.write = stamp;
  if (is_whole && use != Use::atomic_write) cell.read = 0;
}

template <Use use>
HIP_CPU_CHECK void check_word(Block& self, const Region& region, uintptr_t word, uint64_t stamp) {
  Checks& checks = *self.checks;
  Cell& cell = region.cells[(word >> 2) - (region.start >> 2)];
  const uint64_t write = cell.write, read = cell.read, bytes = stamp & all_bytes;
  const uint64_t epoch = region.epoch;
  if (use == Use::read) {
    if (!is_ordered(self, epoch, write) && write & bytes && !(write & readable_flag)) {
      checks.conflict(&checks, &region, word, stamp, write, false, true);
    }
    if (is_ordered(self, epoch, read)) cell.read = stamp;
    return;
  }
  // Of the lanes that store to one volatile address together, a card lets one win.
  const bool together = use == Use::volatile_write && write >> time_shift == stamp >> time_shift &&
                        ((write ^ stamp) >> thread_shift) < self.wave_width;
  if (!is_ordered(self, epoch, write) && write & bytes && !(write & stamp & atomic_flag) &&
      !together) {
    checks.conflict(&checks, &region, word, stamp, write, true, true);
  }
  if (is_ordered(self, epoch, read)) {
    const bool is_plain = write >= epoch && !(write & atomic_flag);
    if (use == Use::atomic_write && is_plain) cell.read = write | atomic_flag;
  } else if (read & bytes && read & atomic_flag) {
    // `read` is a plain write; see Cell. The writer's wave makes its atomics after it, as on a card.
    if (!is_from_own_wave(self, epoch, read)) {
      checks.conflict(&checks, &region, word, stamp, read ^ atomic_flag, true, true);
    }
  } else if (read & bytes && !(stamp & readable_flag)) {
    checks.conflict(&checks, &region, word, stamp, read, true, false);
  }
  note_write<use>(cell, write, checks.has_doubts ? stamp | readable_flag : stamp, bytes == all_bytes);
}

template <Use use>
HIP_CPU_CHECK void check_words(Block& self, const Region& region, uintptr_t start, uintptr_t end,
                              uint64_t stamp) {
  for (uintptr_t word = start & ~uintptr_t(3); word < end; word += 4) {
    uint64_t bytes = all_bytes;
    if (word < start) bytes &= all_bytes << (start - word);
    if (word + 4 > end) bytes &= all_bytes >> (word + 4 - end);
    check_word<use>(self, region, word, stamp | bytes);
  }
}

// The running thread's fiber lies at the top of its stack.
HIP_CPU_CHECK bool is_on_stack(const Block& self, const void* pointer) {
  uintptr_t bottom;
  asm("mov %%rsp, %0" : "=r"(bottom));
  return uintptr_t(pointer) - bottom < uintptr_t(self.fiber) - bottom;
}

// Null for host code and for a thread's own stack.
HIP_CPU_CHECK Block* block_for(const void* pointer) {
  Block* self = block;
  return self && !is_on_stack(*self, pointer) ? self : nullptr;
}

HIP_CPU_CHECK Hint& hint_for(Checks& checks, const Access* access) {
  Hint* hint = &checks.hints[uintptr_t(access) / sizeof(Access) % hint_count];
  // GCC would otherwise work the address out again for each field.
  asm("" : "+r"(hint));
  return *hint;
}

HIP_CPU_CHECK const Hint& locate(Checks& checks, const Access* access, const void* pointer,
                                 size_t size, Need need) {
  Hint& hint = hint_for(checks, access);
  if (hint.access != access || !holds(*hint.region, uintptr_t(pointer), size, need)) {
    look_up(checks, hint, access, uintptr_t(pointer), size, need);
  }
  return hint;
}

template <Use use>
HIP_CPU_COLD void check(Block& self, const void* pointer, size_t size, const Access* access,
                        uint64_t flags = 0) {
  constexpr bool writes = use != Use::read && use != Use::atomic_read;
  Checks& checks = *self.checks;
  const Hint& hint = locate(checks, access, pointer, size, writes ? Need::write : Need::read);
  const Region& region = *hint.region;
  if (!region.cells) return;

  const uintptr_t address = uintptr_t(pointer);
  if (use == Use::atomic_write && !region.shared) flags |= readable_flag;
  const uint64_t stamp = region.epoch | checks.now | hint.line | flags;
  if ((use == Use::read || use == Use::atomic_read) && region.fresh &&
      region.cells[(address >> 2) - (region.start >> 2)].write == 0 &&
      looks_unwritten(address, region.shared)) {
    checks.unwritten(&checks, &region, address, size, stamp);
  }
  if (use == Use::atomic_read) return;
  if (writes) {
    if (checks.has_doubts) checks.settle(&checks);
    checks.store->start = address, checks.store->end = address + size;
  }
  check_words<use>(self, region, address, address + size, stamp);
}

// Does what `check` does for the commonest case, without a call: the access stays in the row that the
// same code used last, and its words show no possible conflict. Otherwise it returns false.
template <Use use, size_t size>
HIP_CPU_CHECK bool check_quickly(Checks& checks, uintptr_t address, const Access* access) {
  const Hint& hint = hint_for(checks, access);
  if (HIP_CPU_RARE(hint.access != access)) return false;
  if (HIP_CPU_RARE(address - hint.start >= hint.count)) return false;
  if (!hint.cells) return true;
  if (HIP_CPU_RARE(address % (size < 4 ? size : 4) != 0)) return false;
  if (use == Use::write) {
    if (HIP_CPU_RARE(checks.has_doubts)) return false;
    checks.store->start = address, checks.store->end = address + size;
  }
  const uint64_t bytes = size < 4 ? ((1u << size) - 1) << address % 4 : all_bytes;
  const uint64_t epoch = hint.epoch, stamp = epoch | checks.now | hint.line | bytes;
  Cell* cells = (Cell*)(hint.cells + address / 4 * sizeof(Cell));
  for (size_t word = 0; word < (size + 3) / 4; ++word) {
    const uint64_t write = cells[word].write;
    if (!is_past(checks, epoch, write) && !is_same_thread_and_tick(write, stamp)) return false;
    if (use == Use::read && hint.fresh && write == 0 && looks_unwritten(address, hint.shared)) {
      return false;
    }
    const uint64_t read = cells[word].read;
    if (is_past(checks, epoch, read) || is_same_thread_and_tick(read, stamp)) {
      if (use == Use::read) cells[word].read = stamp;
      if (use == Use::write) note_write<use>(cells[word], write, stamp, size >= 4);
    } else if (use == Use::write || tick_of(checks, epoch, read) < checks.tick) {
      return false;
    }
  }
  return true;
}

// Also lets `check_quickly` take the code's next access to the same row.
template <Use use>
HIP_CPU_COLD void check_and_remember(Block& self, const void* pointer, const Access* access) {
  check<use>(self, pointer, access->size, access);
  Hint& hint = hint_for(*self.checks, access);
  const Region& region = *hint.region;
  const size_t offset = uintptr_t(pointer) - region.start;
  hint.start = region.pitch ? uintptr_t(pointer) - offset % region.pitch : region.start;
  hint.count = (region.pitch ? region.width : region.size) - access->size + 1;
  hint.cells = region.cells ? uintptr_t(region.cells) - region.start / 4 * sizeof(Cell) : 0;
  hint.epoch = region.epoch, hint.shared = region.shared, hint.fresh = region.fresh;
}

HIP_CPU_CHECK unsigned wave_of(const Block& self) {
  return self.thread >> __builtin_ctz(self.wave_width);
}

// The thread's accesses so far come before whatever follows a later `acquire`.
HIP_CPU_CHECK void release(Block& self, bool to_other_blocks) {
  Checks& checks = *self.checks;
  checks.released[wave_of(self)] = checks.tick + 1;
  if (to_other_blocks) checks.signals->released = uint32_t(checks.tick + 1);
  if (checks.tick < checks.last_tick) ++checks.tick;
  set_now(self);
}

HIP_CPU_CHECK void acquire(Block& self) {
  self.checks->acquired[wave_of(self)] = self.checks->tick + 1;
  self.checks->has_acquired = true;
}

HIP_CPU_CHECK void check_atomic(Block& self, const void* pointer, size_t size, const Access* access,
                                bool reads, bool writes, int order) {
  if (reads) {
    check<Use::atomic_read>(self, pointer, size, access);
    acquire(self);
  }
  if (!writes) return;
  const uint64_t flags = order == __ATOMIC_RELAXED ? atomic_flag : atomic_flag | readable_flag;
  check<Use::atomic_write>(self, pointer, size, access, flags);
  if (order >= __ATOMIC_RELEASE) release(self, true);
  self.checks->signals->signalled = uint32_t(self.checks->tick + 1);
}

// A thread that keeps reading may be waiting for another wave or block, which must get a turn.
__attribute__((noinline, visibility("hidden"))) inline void give_way() {
  pause(Reason::poll, {"", 0}, 0, 0);
}
HIP_CPU_CHECK void poll(Block& self) {
  if (++self.polls % 4096 == 0) give_way();
}

// A wave makes a statement's volatile reads together, and then its writes.
__attribute__((noinline, visibility("hidden"))) inline void step_before(bool write) {
  step({"", write ? ~0u : 0u});
}

template <bool writes>
HIP_CPU_CHECK void check_volatile(const void* pointer, const Access* access) {
  Block* self = block_for(pointer);
  if (!self) return;
  if (!writes) poll(*self);
  step_before(writes);
  if (!self->checks) return;
  // In device memory, volatile is how older code spells an atomic load or store.
  if (locate(*self->checks, access, pointer, access->size, Need::read).region->shared) {
    check<writes ? Use::volatile_write : Use::read>(*self, pointer, access->size, access);
  } else {
    check_atomic(*self, pointer, access->size, access, !writes, writes, __ATOMIC_RELAXED);
  }
}

template <Use use>
HIP_CPU_CHECK void check_plain(const void* pointer, size_t size, const Access* access) {
  Block* self = block_for(pointer);
  if (self && self->checks && size != 0) check<use>(*self, pointer, size, access);
}

template <Use use, size_t size>
HIP_CPU_CHECK void check_sized(const void* pointer, const Access* access) {
  Block* self = block;
  if (HIP_CPU_RARE(!self) || HIP_CPU_RARE(!self->checks)) return;
  const bool is_done = check_quickly<use, size>(*self->checks, uintptr_t(pointer), access);
  if (HIP_CPU_RARE(!is_done) && !is_on_stack(*self, pointer)) {
    check_and_remember<use>(*self, pointer, access);
  }
}

}  // namespace hip_cpu
