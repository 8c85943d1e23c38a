// In a kernel, a failed assertion or a trap is an error of the device and not of the process.
#pragma once
#include <assert.h>
#include <hip/cpu_detail/thread.h>
#include <stdio.h>
#include <stdlib.h>

// The C library's `assert` calls __assert_fail, and <assert.h> may declare it again.
extern "C" __attribute__((noreturn, cold, visibility("hidden"))) inline void hipCpuAssertFail(
    const char* text, const char* file, unsigned line, const char* function) noexcept {
  if (!hip_cpu::on_host()) {
    hip_cpu::pause(hip_cpu::Reason::assertion, {file, line}, 0, uintptr_t(text));
  }
  fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, text);
  abort();
}
#define __assert_fail hipCpuAssertFail

__attribute__((noreturn)) inline void __trap() { __builtin_trap(); }
