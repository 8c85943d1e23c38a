use crate::Case;

const fn case(name: &'static str) -> Case {
    Case { name, settings: "", stderr: "", stdout: "", signal: None }
}

impl Case {
    const fn with(self, settings: &'static str) -> Self {
        Self { settings, ..self }
    }

    const fn says(self, stderr: &'static str) -> Self {
        Self { stderr, ..self }
    }

    const fn prints(self, stdout: &'static str) -> Self {
        Self { stdout, ..self }
    }

    const fn dies_of(self, signal: i32) -> Self {
        Self { signal: Some(signal), ..self }
    }
}

pub const PROGRAMS: &[(&str, &[Case])] = &[
    ("syntax", SYNTAX),
    ("device", DEVICE),
    ("faults", FAULTS),
    ("checked", CHECKED),
    ("files", FILES),
    ("macros", MACROS),
    ("runtime", RUNTIME),
    ("ordering", ORDERING),
    ("modules", MODULES),
    ("hazards", HAZARDS),
    ("host_api", HOST_API),
];

const SYNTAX: &[Case] =
    &[case("kernel_forms"), case("launch_forms"), case("variable_forms"), case("shared_forms")];

const DEVICE: &[Case] = &[
    case("coordinates"),
    case("coordinates").with("THREADS=1"),
    case("shuffles"),
    case("shuffles").with("WAVE=32"),
    case("divergence"),
    case("divergence").with("WAVE=32"),
    case("reconvergence"),
    case("reconvergence").with("WAVE=32"),
    case("lockstep"),
    case("lockstep").with("WAVE=32"),
    case("hidden_wave_operations"),
    case("divergence_within_an_expression"),
    case("barriers"),
    case("groups"),
    case("atomics_and_waits_between_blocks").with("THREADS=4"),
    case("waits_for_a_later_wave"),
    case("waits_for_later_blocks").with("THREADS=1"),
    case("streams_wait_for_later_blocks").with("THREADS=2"),
    case("mixed_extremes"),
    case("the_host_keeps_its_extremes"),
    case("heap"),
    case("half_types"),
    case("intrinsics"),
    case("printing").prints("0 1.5\n1 1.5\nhost\n"),
];

const FAULTS: &[Case] = &[
    case("write_just_past_the_end").says(
        "hip-cpu: kernel twice*: wrote out of bounds, at offset 40* of 400 bytes of device memory at 0x* (device 0)",
    ),
    case("write_just_past_the_end").with("ALIGNMENT=4").says(
        "hip-cpu: kernel twice*, block (3, 0, 0), thread (4, 0, 0): out of bounds, at offset 400 of 400 bytes *",
    ),
    case("copy_just_past_the_end").says("hip-cpu: kernel copy_one: wrote out of bounds, at offset 4* of 4 bytes *"),
    case("write_before_the_start").says("hip-cpu: kernel poke: wrote out of bounds, at offset -4 of 400 bytes *"),
    case("write_far_past_the_end").says("hip-cpu: kernel poke, block (1, 0, 0), thread (2, 3, 0): out of bounds, at offset 20000 *"),
    case("write_through_a_struct").says("hip-cpu: kernel poke_end: it, or code before its end, wrote out of bounds, at offset 4 of 4 bytes *"),
    case("write_from_the_host").says("hip-cpu: earlier code wrote out of bounds, at offset 4 of 4 bytes *"),
    case("use_after_free").says("hip-cpu: kernel poke, block (1, 0, 0), thread (2, 3, 0): use after free, at offset 8 of 400 bytes *"),
    case("replay_after_free").says("hip-cpu: queued copy or fill: use after free, at offset 0 of 4 bytes *"),
    case("null_pointer").says("hip-cpu: kernel poke, *: illegal address 0x8"),
    case("foreign_memory").with("DEVICES=2").says("hip-cpu: kernel poke: on device 1 without peer access to 4 bytes * (device 0)"),
    case("shared_overrun").says("hip-cpu: kernel fill_shared, block (0, 0, 0): wrote past its 252 bytes of dynamic shared memory"),
    case("unwritten_shared_memory_is_poison"),
    case("stack_overflow").says("hip-cpu: kernel big_frame, block (0, 0, 0), thread (0, 0, 0): illegal address 0x*"),
    case("skipped_barrier").says(
        "hip-cpu: kernel diverge, block (2, 0, 0), thread (0, 0, 0): the barrier at *faults.cpp:* cannot complete: thread (99, 0, 0) ran to the end of the kernel without it",
    ),
    case("different_barriers").says(
        "hip-cpu: kernel diverge, block (2, 0, 0), thread (70, 0, 0): the barrier at * cannot complete: thread (0, 0, 0) waits at *faults.cpp:*",
    ),
    case("narrow_mask").says("hip-cpu: kernel masked, block (0, 0, 0), thread (0, 0, 0): the wave operation at * cannot complete: its mask *"),
    case("failed_assertion").says(
        "hip-cpu: kernel checked, block (1, 0, 0), thread (5, 0, 0): assertion `index != 69` failed at *faults.cpp:*",
    ),
    case("trap").says("hip-cpu: kernel trapping, block (0, 0, 0), thread (0, 0, 0): trap or illegal instruction"),
    case("host_assertion").says("*faults.cpp:*Assertion `hipMalloc(nullptr, 1) == hipSuccess' failed.").dies_of(libc::SIGABRT),
    case("host_fault").dies_of(libc::SIGSEGV),
    case("event_of_a_destroyed_stream").says(
        "hip-cpu: use after free of stream 0x* by its event\n\
         hip-cpu: use after free of stream 0x* by its event",
    ),
    case("double_frees").says(
        "hip-cpu: double free of 4 bytes of device memory *\n\
         hip-cpu: copy or fill: use after free, *\n\
         hip-cpu: double free of stream 0x*\n\
         hip-cpu: use after free of stream 0x*\n\
         hip-cpu: double free of event 0x*",
    ),
];

const FILES: &[Case] = &[
    case("device_functions_stay_in_their_file"),
    case("macros_agree_with_the_device"),
    case("macros_agree_with_the_device")
        .with("WAVE=32")
        .says("hip-cpu: kernel count_lanes: its source takes a wave for 64 lanes, *"),
];

const MACROS: &[Case] = &[
    case("each_side_has_its_code"),
    case("width_by_platform").with("WAVE=32"),
    case("width_by_platform").says("hip-cpu: kernel sum_ones: its source has 64 under __HIP_PLATFORM_AMD__ and 32 elsewhere, *"),
];

const CHECKED: &[Case] = &[
    case("sound_exchanges").with("THREADS=4"),
    case("sound_exchanges").with("WAVE=32"),
    case("missing_barrier").says(
        "hip-cpu: kernel reverse, block (0, 0, 0), thread (64, 0, 0): race: no barrier between its read at *checked.cpp:1002 \
         and the write at *checked.cpp:1001 by thread (63, 0, 0), at offset 252 of 512 bytes of static shared memory",
    ),
    case("missing_step").says("*thread (16, 0, 0): race: no barrier or wave operation between its read at *:1002 and the write at *:1001 by thread (15, 0, 0) of the same wave, *"),
    case("missing_barrier_before_reuse").says("*kernel reuse, *race: * its read at *:1013 and the write at *:1011 by thread (0, 0, 0)*dynamic shared memory"),
    case("missing_barrier_after_atomics").says("*race: * its atomic or volatile write at *:1023 and the read at *:1024 *"),
    case("missing_barrier_before_atomics").says("*thread (64, 0, 0): race: no barrier between its atomic * at *:1115 and the write at *:1112 by thread (0, 0, 0), *"),
    case("one_block_clears_what_others_add_to").with("THREADS=1").says("*block (1, 0, 0), *race: no fence and atomic between its atomic * at *:1117 and the write at *:1113 by block (0, 0, 0), *"),
    case("blocks_add_without_atomics").says(
        "hip-cpu: kernel add, block (1, 0, 0), thread (0, 0, 0): race: no fence and atomic between its read at *:1030 \
         and the write at *:1030 by block (0, 0, 0), thread (0, 0, 0), at offset 0 of 4 bytes of device memory at 0x*",
    ),
    case("different_values").says("*block (2, 0, 0), *race: * write at *:1040 and the write at *:1040 by block (1, 0, 0), *"),
    case("ticket_without_a_fence").says("*kernel sum_in_last_block, block (7, 0, 0), *race: no fence and atomic *"),
    case("read_past_the_end").says("hip-cpu: kernel copy, block (0, 0, 0), thread (0, 0, 0): read of 4 bytes at *:1050: out of bounds, at offset 400 of 400 bytes of device memory *"),
    case("read_of_host_memory").says("*read of 4 bytes at *:1050: illegal address 0x*, which is no device memory"),
    case("result_past_the_end").says("*write of * bytes at *:1055: out of bounds, at offset 32 of 32 bytes *"),
    case("write_past_a_view").says("*write of 4 bytes at *:1050: out of bounds, at offset 40 of 40 bytes of device memory *"),
    case("write_between_rows").says("*write of 4 bytes at *:1050: out of bounds, at offset 52 of 3 rows of 12 bytes, 40 apart, *"),
    case("write_through_an_input").says("*write of 4 bytes at *:1050: the kernel may only read this, at offset 4 of 40 bytes *"),
    case("fill_past_the_end").says("*write of 401 bytes at *:1060: out of bounds, at offset 0 of 400 bytes *"),
    case("static_shared_overrun").says("*thread (64, 0, 0): write of 4 bytes at *:1071: out of bounds, at offset 256 of 256 bytes of static shared memory"),
    case("static_shared_underrun").says("*thread (0, 0, 0): write of 4 bytes at *:1071: out of bounds, at offset -4 of 256 bytes of static shared memory"),
    case("far_shared_overrun").says("*thread (1, 0, 0): write of 4 bytes at *:1071: out of bounds, at offset 8000 of 256 bytes of static shared memory"),
    case("number_out_of_range").says("*kernel convert, *: the number converted at *:1090 does not fit its integer type. *"),
    case("negative_unsigned_short").says("*kernel narrow<*short*>, *does not fit*"),
    case("byte_beyond_an_int").says("*kernel narrow<unsigned char>, *does not fit*"),
    case("every_kind_of_store_counts"),
    case("unwritten_device_memory").says("*kernel copy, *: read at *:1050 of memory that nothing has written, at offset 40 of 400 bytes of device memory *"),
    case("unwritten_shared").says("*block (1, 0, 0), thread (63, 0, 0): read at *:1083 of memory that nothing has written, at offset 252 of 256 bytes of static shared memory"),
];

const RUNTIME: &[Case] = &[
    case("poison"),
    case("launch_limits"),
    case("copy_limits"),
    case("last_error"),
    case("conveniences").with("THREADS=2"),
    case("properties").with("WAVE=32 THREADS=3 MEMORY=3M DEVICES=2"),
    case("memory_is_counted_per_device").with("DEVICES=2 MEMORY=1M"),
    case("no_device").with("DEVICES=0"),
    case("other_architecture").with("ARCH=gfx906:xnack-"),
    case("bad_setting")
        .with("WAVE=48")
        .says("hip-cpu: HIP_CPU_WAVE is \"48\", but must be 32 or 64"),
    case("third_call_fails").with("FAIL_CALL=3 LEAKS=1").says("hip-cpu: failing call 3: hipMalloc"),
    case("third_call_fails")
        .with("FAIL_CALL=hipMalloc:2")
        .says("hip-cpu: failing call 2: hipMalloc"),
    case("leaks"),
    case("leaks").with("LEAKS=1").says(
        "hip-cpu: leaked 12 bytes of device memory at 0x* (device 0)\n\
         hip-cpu: leaked 2 streams\n\
         hip-cpu: leaked 1 event\n\
         hip-cpu: leaked 1 graph\n\
         hip-cpu: leaked 1 executable graph",
    ),
    case("thread_locals").with("LEAKS=1"),
    case("memory_stays_flat"),
    case("memory_stays_flat").with("SEED=1"),
];

const ORDERING: &[Case] = &[
    case("streams_run_alone_and_apart"),
    case("waits_are_enough"),
    case("waits_are_enough").with("SEED=1"),
    case("missing_waits_show").with("SEED=1"),
    case("missing_waits_show").with("SEED=2"),
    case("pageable_copies_wait"),
    case("events").with("DEVICES=2 SEED=1"),
    case("many_threads"),
    case("many_threads").with("SEED=1"),
    case("many_streams"),
    case("many_streams").with("SEED=1"),
    case("graphs"),
    case("capture_errors"),
];

const HOST_API: &[Case] = &[
    case("variables_of_each_device").with("DEVICES=3"),
    case("variables_of_each_device").with("DEVICES=3 SEED=1"),
    case("peer_access_ends").with("DEVICES=2").says("hip-cpu: kernel put: * without peer access *"),
    case("a_new_context_leaves_the_device").with("DEVICES=2"),
    case("registered_memory").with("LEAKS=1"),
    case("freed_in_stream_order").with("SEED=1").says("hip-cpu: kernel put, *use after free*"),
    case("refusals"),
];

const MODULES: &[Case] = &[
    case("compiling_runs_nothing"),
    case("compile_and_run").with("LEAKS=1"),
    case("bad_programs"),
    case("unloaded_too_soon")
        .with("SEED=1")
        .says("hip-cpu: kernel idle: its module was unloaded before it ran"),
];

/// A case that `HIP_CPU_FAULTS` stops, with the start of its report.
macro_rules! hazard {
    ($name:literal, $report:literal) => {
        case($name)
            .with("FAULTS=1")
            .says(concat!("hip-cpu: HIP_CPU_FAULTS: ", $report, "*"))
            .dies_of(libc::SIGABRT)
    };
}

const HAZARDS: &[Case] = &[
    hazard!("short_memset", "a memset starts off"),
    hazard!("short_memset_in_a_later_row", "a memset starts off"),
    hazard!("late_destructor", "a HIP call comes from a destructor"),
    hazard!("exit_from_a_thread", "exit is called on a thread"),
    hazard!("graph_branches", "a graph has branches"),
    hazard!("default_kind", "a 2-D copy of kind hipMemcpyDefault"),
    hazard!("pinned_rows", "hipMemset2DAsync is given"),
    hazard!("captured_memset", "a memset is captured"),
    hazard!("captured_rows", "a memset is captured"),
    hazard!("captured_managed_copy", "a 2-D copy of managed memory"),
    hazard!("blocking_sync", "a wait relies on"),
    hazard!("foreign_bundle", "a module's bundle has no code"),
    hazard!("no_standard", "hiprtc is given no -std"),
    hazard!("empty_header", "hiprtc is given an empty header"),
    hazard!("instance_twice", "hiprtc is given one name expression twice"),
    hazard!("instance_spelling", "a name expression is not spelled"),
    hazard!("half_header", "hiprtc source includes"),
    hazard!("event_outlives_its_stream", "an event is queried"),
    case("near_misses").with("FAULTS=1 ARCH=gfx906:xnack-"),
    case("mixed_cards").with("FAULTS=1 DEVICES=3 ARCH=cpu,gfx928,cpu").prints("0 209 218\n"),
    case("mixed_cards").with("DEVICES=3 ARCH=cpu,gfx928,cpu").prints("0 209 0\n"),
    case("chained_streams").with("FAULTS=1"),
    case("nothing_stops_by_default"),
];
