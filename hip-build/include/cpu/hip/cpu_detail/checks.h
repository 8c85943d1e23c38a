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

// Whether a launch's start, a barrier, a wave operation or the thread's own order lies between an
// earlier access and now. Fences and atomics are left to hip-cpu.
HIP_CPU_CHECK bool is_ordered(const Block& self, const Region& region, uint64_t stamp) {
  const Checks& checks = *self.checks;
  const uint64_t time = stamp >> time_shift, tick = time - region.epoch - checks.origin;
  if (time < region.epoch || tick < checks.barrier) return true;
  const unsigned apart = (stamp >> thread_shift & (max_block_size - 1)) ^ self.thread;
  if (tick > checks.last_tick || apart >= self.wave_width) return false;
  return apart == 0 || tick < checks.stepped[self.thread & (self.wave_width - 1)];
}

enum class Use { read, write, atomic_read, atomic_write, volatile_write };

template <Use use>
HIP_CPU_CHECK void check_word(Block& self, const Region& region, uintptr_t word, uint64_t stamp) {
  Checks& checks = *self.checks;
  Cell& cell = region.cells[(word >> 2) - (region.start >> 2)];
  const uint64_t write = cell.write, read = cell.read, bytes = stamp & all_bytes;
  if (use == Use::read) {
    if (!is_ordered(self, region, write) && write & bytes && !(write & readable_flag)) {
      checks.conflict(&checks, &region, word, stamp, write, false, true);
    }
    if (is_ordered(self, region, read)) cell.read = stamp;
    return;
  }
  // Of the lanes that store to one volatile address together, a card lets one win.
  const bool together = use == Use::volatile_write && write >> time_shift == stamp >> time_shift &&
                        ((write ^ stamp) >> thread_shift) < self.wave_width;
  if (!is_ordered(self, region, write) && write & bytes && !(write & stamp & atomic_flag) &&
      !together) {
    checks.conflict(&checks, &region, word, stamp, write, true, true);
  }
  if (!is_ordered(self, region, read) && read & bytes && !(stamp & readable_flag)) {
    checks.conflict(&checks, &region, word, stamp, read, true, false);
  }
  if (bytes != all_bytes && (write ^ stamp) >> thread_shift == 0) stamp |= write & all_bytes;
  cell.write = checks.has_doubts ? stamp | readable_flag : stamp;
  if (bytes == all_bytes && use != Use::atomic_write) cell.read = 0;
}

template <Use use>
HIP_CPU_COLD void check_words(Block& self, const Region& region, uintptr_t start, uintptr_t end,
                              uint64_t stamp) {
  for (uintptr_t word = start & ~uintptr_t(3); word < end; word += 4) {
    uint64_t bytes = all_bytes;
    if (word < start) bytes &= all_bytes << (start - word);
    if (word + 4 > end) bytes &= all_bytes >> (word + 4 - end);
    check_word<use>(self, region, word, stamp | bytes);
  }
}

// Null for host code and for a thread's own stack, at whose top its fiber lies.
HIP_CPU_CHECK Block* block_for(const void* pointer) {
  Block* self = block;
  const char here = 0;
  const uintptr_t bottom = uintptr_t(&here);
  return self && uintptr_t(pointer) - bottom >= uintptr_t(self->fiber) - bottom ? self : nullptr;
}

HIP_CPU_CHECK const Hint& locate(Checks& checks, const Access* access, const void* pointer,
                                 size_t size, Need need) {
  Hint& hint = checks.hints[uintptr_t(access) / sizeof(Access) % hint_count];
  if (hint.access != access || !holds(*hint.region, uintptr_t(pointer), size, need)) {
    look_up(checks, hint, access, uintptr_t(pointer), size, need);
  }
  return hint;
}

template <Use use>
HIP_CPU_CHECK void check(Block& self, const void* pointer, size_t size, const Access* access,
                         uint64_t flags = 0) {
  constexpr bool writes = use != Use::read && use != Use::atomic_read;
  Checks& checks = *self.checks;
  const Hint& hint = locate(checks, access, pointer, size, writes ? Need::write : Need::read);
  const Region& region = *hint.region;
  if (!region.cells) return;

  const uintptr_t address = uintptr_t(pointer);
  if (use == Use::atomic_write && !region.shared) flags |= readable_flag;
  const uint64_t stamp = (region.epoch + checks.origin + checks.tick) << time_shift |
                         uint64_t(self.thread) << thread_shift | hint.line | flags;
  if ((use == Use::read || use == Use::atomic_read) && region.shared &&
      region.cells[(address >> 2) - (region.start >> 2)].write == 0) {
    checks.unwritten(&checks, &region, address, size, stamp);
  }
  if (use == Use::atomic_read) return;
  if (writes) {
    if (checks.has_doubts) checks.settle(&checks);
    checks.store->start = address, checks.store->end = address + size;
  }
  if (size == 4 && address % 4 == 0) {
    check_word<use>(self, region, address, stamp | all_bytes);
  } else {
    check_words<use>(self, region, address, address + size, stamp);
  }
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

// A wave makes a statement's volatile reads together, and then its writes.
__attribute__((noinline, visibility("hidden"))) inline void step_before(bool write) {
  step({"", write ? ~0u : 0u});
}

template <bool writes>
HIP_CPU_CHECK void check_volatile(const void* pointer, const Access* access) {
  Block* self = block_for(pointer);
  if (!self) return;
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

}  // namespace hip_cpu
