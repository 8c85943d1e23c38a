//! `rowsum` on its own random matrix.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::npy::{self, Files};
use crate::run::{closed_pipe, example, fails, json, succeeds};

fn rowsum(rows: usize, cols: usize) -> Command {
    let mut command = example("rowsum");
    command.args(["--rows", &rows.to_string(), "--cols", &cols.to_string()]);
    command
}

#[test]
fn reports_sums_times_and_the_write_back() {
    let files = Files::with_input(b"");
    let report = json(rowsum(37, 1001).arg("--output").arg(&files.output));
    assert_eq!((&report["rows"], &report["cols"]), (&37.into(), &1001.into()));
    assert_eq!(report["platform"], hip_rt::PLATFORM);
    assert_eq!(report["verified"], true);
    assert!(report["device"].is_string());
    for time in ["fill_us", "sum_us", "in_place_us", "plain_loop_us"] {
        assert!(report[time].as_f64().unwrap() > 0.0, "{time}");
    }
    let sums = npy::sums::<f32>("<f4", &files.output);
    assert_eq!(sums.len(), 37);
    // Five standard deviations either side of the mean of 1,001 uniform numbers.
    assert!(sums.iter().all(|sum| (454.0..547.0).contains(sum)), "{sums:?}");
    assert_eq!(report["first_sums"], Value::from(&sums[..5]));
    assert_eq!(report["first_elements"], report["first_sums"]);

    let text = succeeds(&mut rowsum(37, 1001));
    assert_eq!(text.matches("GB/s").count(), 4, "{text}");
    assert_eq!(text.matches(&format!("{:?}", sums[4])).count(), 2, "{text}");
}

#[test]
fn the_seed_alone_decides_the_matrix() {
    let first_sums = |seed| json(rowsum(6, 50).args(["--seed", seed]))["first_sums"].take();
    assert_eq!(first_sums("7"), first_sums("7"));
    assert_ne!(first_sums("7"), first_sums("8"));
}

#[test]
fn pieces_hold_the_same_random_matrix() {
    let whole = json(&mut rowsum(5, 300));
    for memory in ["2400", "1000"] {
        let pieces = json(rowsum(5, 300).args(["--memory", memory]));
        assert!(pieces["pieces"].as_u64().unwrap() >= 5);
        for row in 0..5 {
            let sum = |report: &Value| report["first_sums"][row].as_f64().unwrap();
            assert!((sum(&whole) - sum(&pieces)).abs() < 2e-6 * sum(&whole));
        }
    }
}

#[test]
fn a_tall_matrix_is_one_piece_that_is_checked_to_its_end() {
    let rows = (1 << 20) + 2;
    assert_eq!(json(&mut rowsum(rows, 1))["pieces"], 1);
    let last = (rows - 1).to_string();
    fails(rowsum(rows, 1).args(["--spoil", &last]), &format!("row {last}"));
}

#[test]
fn empty_matrices_have_empty_or_zero_sums() {
    assert_eq!(json(&mut rowsum(3, 0))["first_sums"], Value::from([0.0; 3]));
    assert_eq!(json(&mut rowsum(0, 5))["first_sums"], Value::from([0.0; 0]));
}

#[test]
fn a_wrong_sum_fails_the_run_and_saves_nothing() {
    let files = Files::with_input(b"");
    fs::write(&files.output, "old").unwrap();
    let mut command = rowsum(20, 30);
    command.args(["--json", "--spoil", "19", "--output"]).arg(&files.output);
    let report: Value = serde_json::from_str(&fails(&mut command, "row 19")).unwrap();
    assert_eq!(report["verified"], false);
    assert_eq!(fs::read(&files.output).unwrap(), b"old");
}

#[test]
fn a_matrix_too_big_for_the_device_is_refused() {
    fails(&mut rowsum(1 << 20, 1 << 20), "too big");
    fails(&mut rowsum(1 << 32, 1 << 32), "too big");
    fails(&mut rowsum(1 << 62, 0), "too big");
    fails(rowsum(1 << 32, 0).args(["--memory", "1MiB"]), "the limit is 2^24 empty rows");
}

#[test]
fn bad_arguments_are_named() {
    fails(example("rowsum").args(["--rows", "-3"]), "--rows");
    fails(rowsum(2, 2).args(["--input", "a.npy"]), "cannot be used with");
    fails(rowsum(2, 2).args(["--spoil", "2"]), "--spoil");
    fails(rowsum(2, 2).args(["--memory", "0"]), "--memory");
}

#[test]
fn progress_lines_go_to_standard_error() {
    let output = rowsum(20, 30).args(["--progress", "--memory", "1200"]).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.contains("50%") && stderr.contains("100%"), "{stderr}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    succeeds(rowsum(5, 5).stdout(closed_pipe()));
}

#[test]
fn a_full_standard_output_is_an_error() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    fails(rowsum(5, 5).stdout(full), "standard output");
}
