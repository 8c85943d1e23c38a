//! Calls keep to their stream's order, also in overlaps, graphs and threads.

use hip_blas::{Diagonal, Side, Triangle, gemm, syrk, trsm};
use hip_rt::{Buffer, DeviceMatrix, Result, Stream};

use crate::stream;

const N: usize = 48;

fn filled(stream: &Stream, value: f32) -> Buffer<f32, 2> {
    let mut matrix = stream.zeros_2d(N, N).unwrap();
    matrix.fill(value).unwrap();
    matrix
}

/// `c += a * a`.
fn add_square(a: &DeviceMatrix<f32>, c: &mut DeviceMatrix<f32>) -> Result<()> {
    gemm(1.0, a, a, 1.0, c)
}

#[track_caller]
fn assert_all(matrix: &DeviceMatrix<f32>, expected: usize) {
    assert_eq!(matrix.to_vec().unwrap(), [expected as f32; N * N]);
}

#[test]
fn calls_follow_fills_and_outlive_their_inputs() {
    let stream = stream();
    let mut c = filled(&stream, 0.0);
    for value in 1..=5u8 {
        add_square(&filled(&stream, value.into()), &mut c).unwrap();
    }
    assert_all(&c, 55 * N);
}

#[test]
fn both_sides_of_an_overlap() {
    let stream = stream();
    let [a, mut left, mut right] = [2.0, 0.0, 1.0].map(|value| filled(&stream, value));
    for _ in 0..3 {
        stream.overlap(|_| add_square(&a, &mut left), |_| add_square(&a, &mut right)).unwrap();
    }
    assert_all(&left, 12 * N);
    assert_all(&right, 12 * N + 1);
}

/// The stream's first call is the captured one.
#[test]
fn a_graph_runs_only_when_replayed() {
    let stream = stream();
    let [mut a, mut left, mut right] = [1.0, 0.0, 0.0].map(|value| filled(&stream, value));
    let graph = stream.capture(|stream| {
        stream.overlap(|_| add_square(&a, &mut left), |_| add_square(&a, &mut right))?;
        gemm(0.0, &a, &a, 2.0, &mut right)
    });
    let graph = graph.unwrap();
    assert_all(&left, 0);
    graph.replay().unwrap();
    a.fill(2.0).unwrap();
    drop((a, stream));
    graph.replay().unwrap();
    drop(graph);
    assert_all(&left, 5 * N);
    assert_all(&right, 12 * N);
}

#[test]
fn syrk_and_trsm_in_a_graph() {
    let stream = stream();
    let [a, mut lower, mut b] = [1.0, 0.0, 0.0].map(|value| filled(&stream, value));
    let graph = stream.capture(|_| {
        syrk(Triangle::Lower, 2.0 / 3.0, &a.block(.., ..3)?, 0.0, &mut lower)?;
        trsm(Side::Left, Triangle::Lower, Diagonal::NonUnit, 1.0, &lower, &mut b)
    });
    let graph = graph.unwrap();
    for value in [2.0, 6.0] {
        b.fill(value).unwrap();
        graph.replay().unwrap();
        let x = b.to_vec().unwrap();
        assert_eq!(x[..N], [value / 2.0; N]);
        assert!(x[N..].iter().all(|&rest| rest == 0.0));
    }
}

/// Making or dropping a library's handle must not disturb a capture on another thread.
#[test]
fn streams_come_and_go_during_a_capture() {
    let stream = stream();
    let [a, mut c] = [1.0, 0.0].map(|value| filled(&stream, value));
    let elsewhere = || {
        let stream = crate::stream();
        let mut c = filled(&stream, 0.0);
        add_square(&filled(&stream, 3.0), &mut c).unwrap();
        assert_all(&c, 9 * N);
    };
    let graph = stream.capture(|_| {
        add_square(&a, &mut c)?;
        for _ in 0..2 {
            std::thread::scope(|scope| drop([(); 2].map(|()| scope.spawn(elsewhere))));
        }
        add_square(&a, &mut c)
    });
    graph.unwrap().replay().unwrap();
    assert_all(&c, 2 * N);
}
