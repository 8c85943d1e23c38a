#!/bin/bash
# Reads the AMD code of the library's kernels for what makes them fast on cards that no test runs on.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
export HIP_PLATFORM=amd

# build CARGO_OPTION...: sets `objects` to the object files of the families that it compiles.
build() {
    local out_dir
    out_dir=$(cargo build -q --lib --message-format json "$@" |
        sed -En 's/.*"build-script-executed".*hip-kernels[@ ].*"out_dir":"([^"]*)".*/\1/p')
    objects=()
    for declarations in kernels/*.rs; do
        local family
        family=$(basename "$declarations" .rs)
        for object in "$out_dir"/hip_"${family//_/}"_*.o; do
            if [[ -e $object ]]; then objects+=("$object"); fi
        done
    done
    # clang 15 can compile a template kernel under a name that nothing then links to.
    ! nm -Cu "${objects[@]}" | grep hip_kernels:: || fail "kernels that would not link"
}

# A line for each kernel: its resources, how it uses memory, and its name.
describe() {
    for object in "${objects[@]}"; do
        code_objects "$object" "$1" | xargs -rd'\n' llvm-readelf-15 --notes | llvm-cxxfilt-15
        disassemble "$object" "$1"
    done | awk '
        $1 ~ /^\.(group_segment_fixed_size|max_flat_workgroup_size|private_segment_fixed_size|[sv]gpr_count):$/ { key[$1] = $2 }
        /^    \.name:/ { sub(/^ *\.name: */, ""); name = $0 }
        $1 == ".wavefront_size:" {
            resources[name] = $2 " " key[".max_flat_workgroup_size:"] " " key[".private_segment_fixed_size:"] " " \
                key[".group_segment_fixed_size:"] " " key[".vgpr_count:"] " " key[".sgpr_count:"]
        }
        />:$/ { name = $0; sub(/^[0-9a-f]* </, "", name); sub(/>:$/, "", name); flying = halves = 0 }
        /global_load_dwordx4/ && ++flying > most[name] { most[name] = flying }
        /global_load_dwordx[24]/ && ++halves > most_halves[name] { most_halves[name] = halves }
        /s_waitcnt.*vmcnt/ { flying = halves = 0 }
        /global_store_dwordx4/ { stores[name] = 1 }
        /flat_(load|store)/ { flat[name] = 1 }
        END { for (name in resources) print resources[name], most[name] + 0, most_halves[name] + 0, stores[name] + 0, flat[name] + 0, name }'
}

# check TARGET WAVE REGISTERS REDUCTIONS
# REGISTERS are those of a thread at half occupancy, or 0 to check only what any code must have.
check() {
    step "$1"
    describe "$1" | sed 's/hip_kernels:://g; s/(anonymous namespace):://g' | awk -v wave="$2" -v half="$3" -v reductions="$4" '
        function need(holds, what) { if (!holds) { print name ": " what; failed = 1 } }
        {
            shared = $4; registers = $5; loads = $7; half_loads = $8; stores = $9
            name = $0; sub(/^[0-9 ]*(void )?/, "", name); sub(/\(.*/, "", name)
            is_reduction = name ~ /^reduce_(short|long)_/
            is_sum = name ~ /^reduce_.*<Sum<.*Same</
            seen += is_reduction
            need($1 == wave, "waves of " $1)
            # With no __launch_bounds__ it would be this compiler default of 1024, and 256 with DTK.
            need($2 == 256, "a launch bound of " $2)
            need($3 == 0, $3 " bytes of scratch memory")
            if (!half) next
            need(!$10, "a flat access, which is slower than a global one")
            need(registers <= 128, registers " registers")
            # Four blocks fit in the 64 KiB of a unit. Columns of 16-bit terms with wide totals take
            # two, and the planner asks the runtime how many fit.
            is_wide = name ~ /^reduce_long_columns<(Extreme|Moments)<(__half|hip_bfloat16)/
            if (is_reduction) need(shared <= (is_wide ? 32768 : 16384), shared " bytes of shared memory")
            if (is_sum || name ~ /^(fill|map)_/) need(registers <= half && $6 <= 96, registers " and " $6 " registers")
            if (name ~ /^(fill_|map_.*_(same|plus)_|reduce_short_columns)/) need(stores, "no 16-byte store")
            if (name ~ /^map_.*_plus_/) need(loads >= 2, "its two 16-byte loads are not in flight together")
            # A thread of the short columns loads 8 bytes a row if a result is wider than a term.
            if (is_reduction) need((name ~ /short_columns/ ? half_loads : loads) >= 4, "a batch of loads is not in flight together")
        }
        END {
            name = "the library"
            need(seen == 4 * reductions, seen " kernels of reductions in place of " 4 * reductions)
            exit failed
        }' || fail "the code for $1"
}

# Half occupancy is 5 of 10 waves that share 256 registers on gfx906, and 4 of 8 with 512 on gfx90a.
GPU_TARGETS=gfx906 build --features full
check gfx906 64 48 25
GPU_TARGETS=gfx90a,gfx1030 build
check gfx90a 64 128 6
check gfx1030 32 0 6
step passed
