//! Small listings, in which ` | ` ends a line.

const SPIN: &str =
    "$L1: | atom.global.cas.b32 %r1, [%rd1], 0, 1; | setp.ne.s32 %p1, %r1, 0; | @%p1 bra $L1;";
const VOTE: &str = "activemask.b32 %r9;";
const EXCHANGE: &str = "st.volatile.shared.u32 [%r2], %r3; | ld.volatile.shared.u32 %r4, [%r5];";

fn listing(called: &str, kernel: &str) -> String {
    let text = format!(".func f() | {called} | ret;\n.visible .entry k() | {kernel} | ret;");
    let text = text.replace("SPIN", SPIN).replace("VOTE", VOTE).replace("EXCHANGE", EXCHANGE);
    text.replace(" | ", "\n\t")
}

/// Whether hiprtc refuses it, and whether hip-build guards it.
fn verdicts(called: &str, kernel: &str) -> [bool; 2] {
    let ptx = listing(called, kernel);
    [hip_ptx::splits_a_wave(&ptx), hip_ptx::lines_to_guard(&ptx).is_some()]
}

#[test]
fn any_path_from_a_waiting_loop_counts() {
    for need in ["VOTE", "EXCHANGE"] {
        for (called, kernel) in [
            ("", "SPIN | NEED"),
            ("", "$L2: | NEED | SPIN | @%p2 bra $L2;"),
            ("", "SPIN | @%p2 bra $L2; | bar.sync 0; | $L2: | NEED"),
            ("", "SPIN | NEED | atom.global.exch.b32 %r6, [%rd2], 0;"),
            ("", "SPIN | atom.global.exch.b32 %r6, [%rd1], 0; | NEED"),
            ("", "$L2: | ld.volatile.global.u32 %r1, [%rd1]; | @%p1 bra $L2; | NEED"),
            ("NEED", "SPIN | call.uni f;"),
            ("SPIN", "call.uni (retval0), | f, | ( | NEED"),
            ("SPIN", "call %rd5, (); | NEED"),
            ("", "$L3: | SPIN | atom.global.exch.b32 %r6, [%rd1], 0; | @%p2 bra $L3; | NEED"),
            ("", "SPIN | brx.idx %r7, $Lt; | ret; | $L2: | NEED"),
        ] {
            let [called, kernel] = [called, kernel].map(|it| it.replace("NEED", need));
            assert_eq!(verdicts(&called, &kernel), [true; 2], "{called} :: {kernel}");
        }
    }
}

#[test]
fn other_loops_and_joined_waves_are_left_alone() {
    for kernel in [
        "EXCHANGE | SPIN",
        "SPIN | bar.sync 0; | EXCHANGE",
        "SPIN | ld.global.u32 %r3, [%rd2];",
        "@%p2 bra $L2; | SPIN | ret; | $L2: | EXCHANGE",
        "$L1: | atom.global.add.u32 %r1, [%rd1], 1; | @%p1 bra $L1; | VOTE",
        "$L1: | ld.volatile.global.u32 %r1, [%rd1]; | bar.sync 0; | @%p1 bra $L1; | VOTE",
        "@%p1 bra $L1; | ld.volatile.global.u32 %r1, [%rd1]; | $L1: | VOTE",
    ] {
        assert_eq!(verdicts("", kernel), [false; 2], "{kernel}");
    }
}

#[test]
fn a_call_does_only_what_its_own_function_does() {
    let looped =
        |callee| verdicts("SPIN", &format!("$L2: | call {callee}; | @%p2 bra $L2; | EXCHANGE"));
    assert_eq!((looped("f"), looped("vprintf")), ([true; 2], [false; 2]));
}

#[test]
fn what_is_commonly_right_is_guarded_but_not_refused() {
    for kernel in [
        "SPIN | ld.shared.u32 %r3, [%r2];",
        "SPIN | bar.warp.sync -1; | VOTE",
        "SPIN | EXCHANGE | mov.u64 %rd2, %rd1; | atom.global.exch.b32 %r6, [%rd2], 0;",
        "$L1: | EXCHANGE | @%p1 bra $L1; | EXCHANGE",
    ] {
        assert_eq!(verdicts("", kernel), [false, true], "{kernel}");
    }
}

#[test]
fn a_wait_has_the_lines_of_the_calls_that_led_to_it() {
    let place = ".loc 1 3 5, function_name $L__s, inlined_at 2 40 7";
    let files = ".file\t1 \"/cuda/atomic.h\" | .file\t2 \"/my k.cpp\"";
    let ptx = listing("", &format!("{place} | SPIN | VOTE | {files}"));
    let waits = hip_ptx::lines_to_guard(&ptx).unwrap().waits;
    assert_eq!(Vec::from_iter(waits), [("\"/cuda/atomic.h\"", 3), ("\"/my k.cpp\"", 40)]);
}
