//! `rowsum --input` on every kind of matrix, and on what is none.

use std::fmt::Debug;
use std::fs;

use bytemuck::Pod;
use hip_rt::half::f16;
use serde_json::{Value, json};

use crate::npy::{self, Files};
use crate::run::{example, fails, json};

/// Sums a file, and returns the saved sums and the report.
#[track_caller]
fn sum<S: Pod>(file: &[u8], sum_descr: &str, more: &[&str]) -> (Vec<S>, Value) {
    let files = Files::with_input(file);
    let report = json(example("rowsum").args(files.args()).args(more));
    assert_eq!(report["verified"], true);
    (npy::sums(sum_descr, &files.output), report)
}

/// Checks one type, little-endian in C order and big-endian in Fortran order.
#[track_caller]
fn check<T: Pod, S: Pod + PartialEq + Debug>(
    code: &str,
    rows: [[T; 3]; 2],
    sum_descr: &str,
    expected: [S; 2],
) -> Value {
    let [_, report] = [("<", false), (">", true)].map(|(order, fortran)| {
        let (sums, report) =
            sum::<S>(&npy::matrix(&format!("{order}{code}"), fortran, &rows), sum_descr, &[]);
        assert_eq!(sums, expected, "{order}{code}");
        report
    });
    report
}

#[test]
fn signed_integers_and_bools_sum_to_int64() {
    check("b1", [[1_u8, 0, 1], [0, 0, 2]], "<i8", [2_i64, 1]);
    check("i1", [[i8::MAX; 3], [i8::MIN, -1, 2]], "<i8", [381_i64, -127]);
    check("i2", [[i16::MAX; 3], [i16::MIN, -1, 2]], "<i8", [98_301_i64, -32_767]);
    let report =
        check("i4", [[i32::MAX; 3], [i32::MIN, -1, 0]], "<i8", [6_442_450_941_i64, -2_147_483_649]);
    assert!(report["in_place_us"].is_null());
    let report =
        check("i8", [[i64::MAX, 1, 1], [1 << 60, 1, 2]], "<i8", [i64::MIN + 1, (1 << 60) + 3]);
    assert_eq!(report["first_elements"], json!([i64::MIN + 1, (1_i64 << 60) + 3]));
}

#[test]
fn unsigned_integers_sum_to_uint64() {
    check("u1", [[u8::MAX; 3], [1, 2, 3]], "<u8", [765_u64, 6]);
    check("u2", [[u16::MAX; 3], [1, 2, 3]], "<u8", [196_605_u64, 6]);
    let report = check("u4", [[u32::MAX; 3], [1, 2, 3]], "<u8", [12_884_901_885_u64, 6]);
    assert!(report["in_place_us"].is_null());
    let report = check("u8", [[u64::MAX - 3, 1, 1], [u64::MAX, 2, 3]], "<u8", [u64::MAX - 1, 4]);
    assert_eq!(report["first_sums"], json!([u64::MAX - 1, 4]));
}

#[test]
fn floats_keep_their_type_but_halves_widen() {
    let halves = [[f16::MAX; 3], [0.5, -2.0, 0.25].map(f16::from_f32)];
    check("f2", halves, "<f4", [196_512_f32, -1.25]);
    let report = check("f4", [[1_f32, 2.0, 3.5], [-4.0, 0.0, 0.25]], "<f4", [6.5_f32, -3.75]);
    assert_eq!(report["first_elements"], json!([6.5, -3.75]));
    assert!(report["open_to_sums_us"].as_f64().unwrap() > 0.0);
    check("f8", [[1e15, 2.0, 0.5], [-1e300, 0.0, 0.0]], "<f8", [1e15 + 2.5, -1e300]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn long_doubles_are_rounded_to_float64_or_refused() {
    // The six bytes after an x87 number hold anything.
    let x87 = |sign: u128, power: i32, top: u128| {
        0xabc << 90 | sign << 79 | ((16383 + power) as u128) << 64 | top << 60
    };
    let rows = [[x87(0, 0, 0b1100), x87(1, 2, 0b1010), 0], [x87(0, -1074, 0b1000), 0, 0]];
    check("f16", rows, "<f8", [1.5 - 5.0, 5e-324]);
    let rows = [[x87(0, 1023, 0b1000), 0, 0], [x87(1, 16384, 0b1000), 0, 0]];
    check("f16", rows, "<f8", [2_f64.powi(1023), f64::NEG_INFINITY]);
    for power in [1024, -2000] {
        refused(&npy::matrix("<f16", false, &[[x87(0, power, 0b1000)]]), "range of float64");
    }
}

#[test]
fn reads_each_format_version_and_old_and_long_files() {
    for (version, shape) in [(1, "(2, 2)"), (2, "(2, 2)"), (3, "(2, 2)"), (1, "(2L, 2L)")] {
        let file = npy::file(version, "'|u1'", false, shape, &[1, 2, 3, 4, 99]);
        assert_eq!(sum::<u64>(&file, "<u8", &[]).0, [3, 7]);
    }
}

#[test]
fn empty_matrices_have_empty_or_zero_sums() {
    for fortran in [false, true] {
        let sums = |shape| sum::<f64>(&npy::file(1, "'<f8'", fortran, shape, &[]), "<f8", &[]).0;
        assert_eq!(sums("(3, 0)"), [0.0; 3]);
        assert_eq!(sums("(0, 4611686018427387904)"), [0.0; 0]);
    }
}

#[test]
fn pieces_of_any_shape_give_the_same_sums() {
    // Whole rows, parts of rows, and parts of columns that are near each other or far apart.
    for (rows, cols, memory) in [(23, 10, "560"), (2, 301, "800"), (30, 4, "96"), (1100, 3, "4000")]
    {
        let (matrix, expected) = npy::whole_numbers(rows, cols);
        for fortran in [false, true] {
            let (sums, report) =
                sum::<f32>(&npy::matrix("<f4", fortran, &matrix), "<f4", &["--memory", memory]);
            assert_eq!(sums, expected, "{rows} x {cols}, Fortran order {fortran}");
            assert!(report["pieces"].as_u64().unwrap() > 2);
        }
    }
}

#[test]
fn a_file_needs_no_room_for_all_of_it_on_the_device() {
    let (matrix, expected) = npy::whole_numbers(100, 1000);
    let files = Files::with_input(&npy::matrix("<f4", false, &matrix));
    // On cpu, this makes the device half the size of the file.
    json(example("rowsum").args(files.args()).env("HIP_CPU_MEMORY", "200K"));
    assert_eq!(npy::sums::<f32>("<f4", &files.output), expected);
}

#[test]
fn a_tall_matrix_is_summed_in_bands() {
    let rows = (1 << 20) + 3;
    let data: Vec<u8> = (0..2 * rows).map(|index| (index % 251) as u8).collect();
    let (sums, report) =
        sum::<u64>(&npy::file(1, "'|u1'", true, &format!("({rows}, 2)"), &data), "<u8", &[]);
    assert!(
        sums.into_iter()
            .eq((0..rows).map(|row| u64::from(data[row]) + u64::from(data[rows + row])))
    );
    assert_eq!(report["pieces"], 2);
}

#[test]
fn nan_and_infinity_are_verified_and_valid_json() {
    let (inf, max) = (f32::INFINITY, f32::MAX);
    let rows =
        [[1.0, f32::NAN, 2.0], [inf, 1.0, 2.0], [1.0, 2.0, -inf], [inf, 0.0, -inf], [max; 3]];
    let file = npy::matrix("<f4", false, &rows);
    for memory in ["1MB", "16"] {
        let (_, report) = sum::<f32>(&file, "<f4", &["--memory", memory]);
        assert_eq!(
            report["first_sums"],
            json!(["NaN", "Infinity", "-Infinity", "NaN", "Infinity"])
        );
    }
    let files = Files::with_input(&file);
    for row in ["0", "1", "4"] {
        fails(example("rowsum").args(files.args()).args(["--spoil", row]), &format!("row {row}"));
    }
}

#[test]
fn a_piece_may_overflow_where_its_row_does_not() {
    let big = 2_f32.powi(127);
    let rows =
        [[big, big, -big, -big, 1.0, 1.0, 1.0, 1.0], [big, big, big, big, -big, -big, -big, 0.0]];
    let file = npy::matrix("<f4", false, &rows);
    assert_eq!(sum::<f32>(&file, "<f4", &["--memory", "16"]).0, [4.0, big]);

    let big = 2_f64.powi(1023);
    let file =
        npy::matrix("<f8", false, &[[big, big, -big, 0.0], [big, big, f64::NEG_INFINITY, 0.0]]);
    assert_eq!(sum::<f64>(&file, "<f8", &["--memory", "32"]).0, [big, f64::NEG_INFINITY]);
}

#[track_caller]
fn refused(file: &[u8], cause: &str) {
    let files = Files::with_input(file);
    fs::write(&files.output, "old").unwrap();
    let stdout = fails(example("rowsum").args(files.args()), cause);
    assert_eq!((stdout.as_str(), files.count()), ("", 2));
    assert_eq!(fs::read(&files.output).unwrap(), b"old");
}

#[test]
fn other_arrays_are_refused_with_the_cause() {
    for (descr, shape, cause) in [
        ("'<f4'", "()", "0-D"),
        ("'<f4'", "(4,)", "1-D"),
        ("'<f4'", "(1, 2, 2)", "3-D"),
        ("'<c8'", "(2, 2)", "complex"),
        ("'|O'", "(2, 2)", "objects"),
        ("'<U3'", "(2, 2)", "text"),
        ("'<M8[ns]'", "(2, 2)", "dates"),
        ("'<i3'", "(2, 2)", "unknown type"),
        ("[('x', '<f4')]", "(2, 2)", "records"),
        ("[('x', [('y', '<f4')])]", "(2, 2)", "records"),
        ("'<f4'", "(-2, 2)", "damaged"),
        ("'<f4'", "(2, 2", "damaged"),
        ("'<f4'", "(100000, 100000)", "truncated"),
        ("'<f4'", "(4294967296, 4294967296)", "truncated"),
        ("'<f4'", "(4611686018427387904, 0)", "empty rows"),
        ("'<f8'", "(4294967295, 0)", "the limit is 2^24 empty rows"),
    ] {
        refused(&npy::file(1, descr, false, shape, &[0; 64]), cause);
    }
}

#[test]
fn a_damaged_header_gets_one_short_line_of_plain_text() {
    let noise = "\x1b[31m\n".repeat(9000);
    for (descr, shape) in [("'<f4'", noise.as_str()), (&format!("'{noise}'"), "(1, 1)")] {
        let files = Files::with_input(&npy::file(2, descr, false, shape, &[0; 4]));
        let output = example("rowsum").args(files.args()).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.starts_with("error: cannot read") && error.len() < 300, "{error:?}");
        assert!(error.contains("(at examples/rowsum/"), "{error:?}");
        assert!(!error.trim_end().contains(char::is_control), "{error:?}");
    }
}

#[test]
fn other_files_are_refused_with_the_cause() {
    refused(b"", "empty");
    refused(b"1,2\n3,4\n", "not an .npy file");
    refused(b"PK\x03\x04 and so on", ".npz");
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "header claims");
    refused(&npy::file(4, "'<f4'", false, "(1, 1)", &[0; 4]), "version is 4.0");
    let whole = npy::matrix("<f4", false, &[[1_f32, 2.0]]);
    for length in [7, 9, 30, whole.len() - 1] {
        refused(&whole[..length], "truncated");
    }
    let files = Files::with_input(b"");
    fails(example("rowsum").arg("--input").arg(&files.output), "No such file");
    fails(example("rowsum").arg("--input").arg(files.folder.path()), "directory");
    fails(example("rowsum").args(["--input", "/dev/null"]), "pipe or a device");
}
