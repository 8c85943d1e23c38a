#!/bin/bash
# The loops of the stress example survive the optimiser on gfx906, and use the memory they claim to.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2

HIP_PLATFORM=amd GPU_TARGETS=gfx906 cargo build -q --example stress
stress=$target/debug/examples/stress
disassemble "$stress" gfx906 >"$scratch/all"

# kernel NAME: puts its code in $scratch/kernel, and that of its innermost loop in $scratch/loop.
kernel() {
    step "$1"
    sed -n "/stress::$1(.*>:\$/,/^\$/p" "$scratch/all" >"$scratch/kernel"
    # A branch counts words from the next instruction, and from 2^15 on it goes backwards.
    local words end start
    read -r words end < <(awk '/s_cbranch/ && $2 >= 32768 { print 65536 - $2, $4; exit }' "$scratch/kernel") ||
        fail "$1 has no loop"
    printf -v start '%012X:' $((0x${end%:} + 4 - 4 * words))
    sed -n "/\/\/ $start/,/\/\/ $end/p" "$scratch/kernel" >"$scratch/loop"
}

# has PART COUNT PATTERN: the kernel or the loop has at least so many such instructions.
has() { (($(grep -Ec "$3" "$scratch/$1") >= $2)) || fail "the $1 has fewer than $2 of $3: $(cat "$scratch/$1")"; }

# lacks PART PATTERN
lacks() { ! grep -E "$2" "$scratch/$1" || fail "the $1 has $2"; }

memory='\b(global|flat|buffer|scratch|ds|s_load)_'

kernel registers
has loop 16 'v_fma'
lacks loop "$memory"

kernel pressure
has loop 96 'v_mul_lo_u32'
has loop 1 '\bv9[5-9]\b'
lacks loop "$memory"
has kernel 1 'global_atomic_add'

kernel l1_cache
has loop 8 'global_load_dword'
# These flags would send a load past the L1 cache.
lacks loop '\b(glc|slc)\b|\bds_'

kernel shared_memory
has loop 8 'ds_read_b32'
has loop 8 'ds_write_b32'
lacks loop '\b(global|flat|buffer)_'

kernel 'device_memory<true>'
has loop 1 'global_load_dwordx4'
has loop 1 'global_store_dwordx4'

same "$(kernel_metadata "$stress" gfx906 private_segment_fixed_size)" 0 "the scratch memory"
step passed
