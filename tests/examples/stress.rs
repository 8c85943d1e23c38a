use std::process::Command;

use crate::run::{closed_pipe, example, fails, json, succeeds};

const TESTS: [&str; 5] = ["registers", "pressure", "l1", "shared", "memory"];

fn stress(seconds: &str) -> Command {
    let mut command = example("stress");
    command.args(["--memory", "1", "--seconds", seconds]);
    command
}

#[test]
fn every_test_passes_and_has_a_rate() {
    let report = json(&mut stress("1"));
    assert_eq!(report["verified"], true);
    let tests = report["tests"].as_array().unwrap();
    assert_eq!(Vec::from_iter(tests.iter().map(|test| &test["name"])), TESTS);
    for test in tests {
        assert!(test["rate"].as_f64().unwrap() > 0.0 && test["rounds"] != 0, "{test}");
    }
}

#[test]
fn each_test_finds_one_flipped_bit() {
    for test in TESTS {
        let output = stress("0").args(["--inject-fault", test]).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]), "{error}");
        assert!(error.contains(&format!("the {test} test failed")), "{error}");
        let after =
            |label| error.split_once(label).unwrap().1.split([' ', ',', '\n']).next().unwrap();
        let value = |label| u64::from_str_radix(after(label), 16).unwrap();
        assert_eq!((value("holds 0x") ^ value("expected 0x")).count_ones(), 1, "{error}");
        let index: usize = after(": index ").parse().unwrap();
        assert!(test != "memory" || index == (1 << 20) / 8 - 1, "{error}");
    }
}

#[test]
fn a_time_that_is_none_is_refused() {
    for seconds in ["soon", "nan", "inf"] {
        fails(&mut stress(seconds), "--seconds");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    succeeds(stress("0").stdout(closed_pipe()));
}
