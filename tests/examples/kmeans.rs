use std::fs;
use std::process::Command;

use bytemuck::Pod;

use crate::npy::{self, Files};
use crate::run::{example, fails, json, succeeds};

/// Four clouds that overlap. Every coordinate is exact in `f32`, with an offset of 30,000 too.
fn points(offset: f64) -> Vec<[f64; 3]> {
    let coordinate = |row: usize, col: usize| {
        let i = 3 * row + col;
        let noise = ((i * i * 7919 + i * 104_729) % 1021) as f64 / 256.0;
        noise + (row % 4) as f64 * [2.0, -1.0, 0.0][col] + offset
    };
    (0..500).map(|row| [0, 1, 2].map(|col| coordinate(row, col))).collect()
}

fn with_centres<T: Pod>(descr: &str, points: &[[T; 3]], centres: &[[T; 3]]) -> (Files, Command) {
    let files = Files::with_input(&npy::matrix(descr, false, points));
    let init = files.folder.path().join("centres.npy");
    fs::write(&init, npy::matrix(descr, false, centres)).unwrap();
    let mut command = example("kmeans");
    command.args(files.args()).arg("--init").arg(init);
    (files, command)
}

/// The expected values are from scikit-learn 1.9.1's `KMeans(6, init=centres, n_init=1, tol=0)`:
/// the iterations, the inertia, and the sum of each label times its index.
fn agrees<T: Pod>(descr: &str, offset: f64, narrow: fn(f64) -> T, tolerance: f64) {
    for (most, stray, (iterations, inertia, checksum)) in [
        ("300", 0.0, (26, 1253.4533481183782, 333_577)),
        ("2", 0.0, (2, 1306.177933703077, 330_480)),
        // A centre that no point is nearest to.
        ("300", 100.0, (16, 1268.5417971494594, 328_609)),
    ] {
        let points = points(offset);
        let mut centres = points[..6].to_vec();
        centres[2] = centres[2].map(|coordinate| coordinate + stray);
        let [points, centres] =
            [points, centres].map(|rows| Vec::from_iter(rows.iter().map(|row| row.map(narrow))));
        let (files, mut command) = with_centres(descr, &points, &centres);
        let report = json(command.args(["--k", "6", "--iterations", most]));
        assert_eq!(report["iterations"], iterations, "{report}");
        assert!(
            (report["inertia"].as_f64().unwrap() / inertia - 1.0).abs() < tolerance,
            "{report}"
        );
        let labels = npy::sums::<i64>("<i8", &files.output);
        assert_eq!(
            labels.iter().zip(0..).map(|(label, index)| label * index).sum::<i64>(),
            checksum
        );
    }
}

#[test]
fn f32_agrees_with_scikit_learn_far_from_the_origin() {
    agrees("<f4", 30_000.0, |value| value as f32, 1e-6);
}

#[test]
fn f64_agrees_with_scikit_learn() {
    agrees("<f8", 0.0, |value| value, 1e-12);
}

#[test]
fn it_makes_clusters_of_its_own() {
    let report = json(example("kmeans").args(["--k", "1"]));
    assert_eq!(report["iterations"], 2);
    // Each of the 64 coordinates is uniform over an interval of 1.
    let variance = report["inertia"].as_f64().unwrap() / 64.0 / report["rows"].as_f64().unwrap();
    assert!((variance * 12.0 - 1.0).abs() < 0.02, "{report}");
}

#[test]
fn more_clusters_than_distinct_points() {
    let files = Files::with_input(&npy::matrix("<i4", true, &[[1, 1], [5, 5], [1, 1], [5, 5]]));
    let text = succeeds(example("kmeans").args(files.args()).args(["--k", "4"]));
    assert!(text.contains("converged") && text.ends_with("inertia 0\n"), "{text}");
    let labels = npy::sums::<i64>("<i8", &files.output);
    assert!(labels[..2] == labels[2..] && labels[0] != labels[1], "{labels:?}");
}

#[test]
fn bad_input_is_refused_and_leaves_no_output() {
    let (good, mut bad) = (points(0.0), points(0.0));
    bad[7][1] = f64::NAN;
    for (points, centres, k, cause) in [
        (&good[..], &good[..2], "3", "--init has the shape (2, 3), and must have (3, 3)"),
        (&good[..2], &good[..3], "3", "cannot make 3 clusters of 2 x 3 points"),
        (&good[..], &good[..2], "0", "--k"),
        (&bad[..], &good[..2], "2", "the points hold a NaN"),
        (&good[..], &bad[6..8], "2", "the centres hold a NaN"),
    ] {
        let (files, mut command) = with_centres("<f8", points, centres);
        fails(command.args(["--k", k]), cause);
        assert!(!files.output.exists());
    }
}
