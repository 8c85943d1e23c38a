//! `cg` against the same iteration on the host.

use std::process::Command;

use crate::run::{example, fails, json, succeeds};

fn laplacian(x: &[f64], n: usize) -> Vec<f64> {
    let at = |row: usize, col: usize| if row < n && col < n { x[row * n + col] } else { 0.0 };
    let cell = |row: usize, col: usize| {
        let [up, left] = [row, col].map(|index| index.wrapping_sub(1));
        4.0 * at(row, col) - at(up, col) - at(row + 1, col) - at(row, left) - at(row, col + 1)
    };
    (0..n * n).map(|index| cell(index / n, index % n)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The solution, and the number of iterations.
fn reference(n: usize, tolerance: f64) -> (Vec<f64>, u64) {
    let add = |a: &[f64], k: f64, b: &[f64]| Vec::from_iter((0..n * n).map(|i| a[i] + k * b[i]));
    let (mut x, mut r, mut iterations) = (vec![0.0; n * n], vec![1.0; n * n], 0);
    let mut p = r.clone();
    while dot(&r, &r).sqrt() > tolerance * n as f64 {
        let (q, rr) = (laplacian(&p, n), dot(&r, &r));
        let alpha = rr / dot(&p, &q);
        (x, r) = (add(&x, alpha, &p), add(&r, -alpha, &q));
        p = add(&r, dot(&r, &r) / rr, &p);
        iterations += 1;
    }
    (x, iterations)
}

fn check(mut command: Command, n: usize, tolerance: f64) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.npy");
    command.args(["--size", &n.to_string(), "--tolerance", &tolerance.to_string(), "--output"]);
    let report = json(command.arg(&path));

    let stream = hip_rt::Device::new(0).unwrap().stream().unwrap();
    let x = hip_npy::load_matrix::<f64>(&stream, &path).unwrap();
    assert_eq!((x.rows(), x.cols()), (n, n));
    let (x, (expected, iterations)) = (x.to_vec().unwrap(), reference(n, tolerance));
    assert_eq!(report["iterations"], iterations, "size {n}");
    assert!(x.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-8 * b), "size {n}");

    let rest: Vec<_> = laplacian(&x, n).iter().map(|product| 1.0 - product).collect();
    let residual = dot(&rest, &rest).sqrt() / n as f64;
    assert!(residual <= tolerance);
    for key in ["residual", "true_residual"] {
        assert!((report[key].as_f64().unwrap() - residual).abs() < 1e-12, "{residual}: {report}");
    }
}

#[test]
fn it_stops_at_the_iteration_at_which_the_host_does() {
    for (n, tolerance) in [(1, 1e-8), (2, 1e-8), (8, 1e-8), (37, 1e-3), (37, 1e-9), (5, 1.0)] {
        check(example("cg"), n, tolerance);
    }
}

#[test]
fn the_least_tolerance_is_reached_without_a_nan() {
    let report = json(example("cg").args(["--size", "9", "--tolerance", "1e-100"]));
    assert!(report["residual"].as_f64().unwrap() <= 1e-100, "{report}");
    assert!(report["true_residual"].as_f64().unwrap() < 1e-13, "{report}");
    assert!(succeeds(example("cg").args(["--size", "3"])).starts_with("3 iterations"));
}

#[test]
fn bad_arguments_are_named() {
    for size in ["0", "x", "99999999999"] {
        fails(example("cg").args(["--size", size]), "--size");
    }
    for tolerance in ["0", "-1", "nan", "inf"] {
        fails(example("cg").args(["--tolerance", tolerance]), "at least 1e-100");
    }
    fails(example("cg").args(["--output", "/no/such/folder/x.npy"]), "/no/such/folder");
}

#[cfg(feature = "mpi")]
mod mpi {
    #[test]
    fn any_number_of_ranks_agrees_with_the_host() {
        // The strips have 19 and 18 rows, then 4 and 3, then 1 and none.
        for (ranks, n) in [(2, 37), (3, 10), (4, 3)] {
            let mut command = crate::mpi::mpirun(ranks, "cg");
            // RCCL needs a card for each rank.
            command.env("HIP_COMM_BACKEND", "host");
            super::check(command, n, 1e-9);
        }
    }
}
