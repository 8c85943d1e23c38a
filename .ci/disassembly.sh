#!/bin/bash
# Reads the AMD code of the library's kernels for what makes them fast on cards that no test runs on.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2

HIP_PLATFORM=amd GPU_TARGETS=gfx906,gfx90a,gfx1030 cargo build -q --example rowsum
rowsum=$target/debug/examples/rowsum
# Seven kernels for each of six types.
instances=42

step "wave sizes, launch bounds and scratch memory"
for pair in gfx906:64 gfx90a:64 gfx1030:32; do
    gfx=${pair%:*}
    same "$(kernel_metadata "$rowsum" "$gfx" wavefront_size)" "${pair#*:}" "the wave size on $gfx"
    # A kernel with no __launch_bounds__ would have this compiler's default of 1024, and DTK's of 256.
    same "$(kernel_metadata "$rowsum" "$gfx" max_flat_workgroup_size)" 256 "the launch bounds on $gfx"
    same "$(kernel_metadata "$rowsum" "$gfx" private_segment_fixed_size)" 0 "the scratch memory on $gfx"
done

# most TARGET KEY LIMIT
most() {
    local found
    found=$(kernel_metadata "$rowsum" "$1" "$2" | tr , '\n' | sort -n | tail -n 1)
    ((found > 0 && found <= $3)) || fail "$1: the largest $2 is $found, and the limit is $3"
}

# Half occupancy is 5 of 10 waves that share 256 registers on gfx906, and 4 of 8 with 512 on gfx90a.
step "registers"
most gfx906 vgpr_count 48
most gfx90a vgpr_count 128
most gfx906 sgpr_count 96
most gfx90a sgpr_count 96

# Four blocks must fit in a unit's 64 KiB, as the planner takes them to.
step "shared memory"
most gfx906 group_segment_fixed_size 16384
most gfx90a group_segment_fixed_size 16384

for gfx in gfx906 gfx90a; do
    step "loads and stores on $gfx"
    disassemble "$rowsum" "$gfx" | awk -v instances="$instances" '
        function need(holds, what) { if (!holds) { print name ": " what; failed = 1 } }
        function judge() {
            if (name !~ /hip_kernels::/) return
            seen++
            need(!flat, "a flat access, which is slower than a global one")
            if (name ~ /fill|add|short_columns/) need(stores, "no 16-byte store")
            if (name ~ /add/) need(most >= 2, "its two 16-byte loads are not in flight together")
            # Its 16 bytes of sums take 8 bytes from each row if a sum is wider than a term.
            widening = name ~ /short_columns<(int|__half|hip_bfloat16),/
            if (name ~ /sum_/) need((widening ? most_halves : most) >= 4, "a batch of loads is not in flight together")
        }
        />:$/ { judge(); name = $0; flat = stores = flying = most = halves = most_halves = 0 }
        /global_load_dwordx4/ && ++flying > most { most = flying }
        /global_load_dwordx2/ && ++halves > most_halves { most_halves = halves }
        /s_waitcnt.*vmcnt/ { flying = halves = 0 }
        /global_store_dwordx4/ { stores = 1 }
        /flat_(load|store)/ { flat = 1 }
        END {
            judge()
            name = "the program"
            need(seen == instances, seen " kernels in place of " instances)
            exit failed
        }' || fail "the code for $gfx"
done
step passed
