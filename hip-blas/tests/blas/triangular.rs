use fastrand::Rng;
use hip_blas::{Complex, Diagonal, Scalar, Side, Triangle, syrk, trsm};

use crate::reference::{NAN, Op, Pair, Value, Wide, assert_close, places, random};
use crate::stream;

const TRIANGLES: [Triangle; 2] = [Triangle::Upper, Triangle::Lower];

fn holds(triangle: Triangle, row: usize, col: usize) -> bool {
    if triangle == Triangle::Upper { col >= row } else { col <= row }
}

fn updates<T: Value + Scalar>() {
    let (stream, rng) = (stream(), &mut Rng::with_seed(5));
    for [n, k] in [[0, 3], [3, 0], [1, 1], [1, 6], [7, 1], [9, 13], [67, 3]] {
        for (triangle, op) in TRIANGLES.into_iter().flat_map(|t| [(t, Op::Plain), (t, Op::T)]) {
            let a = Pair::<T>::random(&stream, rng, op.stored(n, k));
            let mut c = Pair::<T>::random(&stream, rng, [n, n]);
            let (alpha, beta) = (random::<T>(rng), random::<T>(rng));
            syrk(triangle, alpha, op.of(&a.view()), beta, &mut c.view_mut()).unwrap();

            let case = format!("{n} x {k}, {triangle:?}, {op:?}");
            for ((i, j), found) in places([n, n]).zip(c.result()) {
                let old = c.at(Op::Plain, i, j);
                if holds(triangle, i, j) {
                    let sum: Wide = (0..k).map(|l| a.at(op, i, l) * a.at(op, j, l)).sum();
                    assert_close::<T, T>(found, alpha.wide() * sum + beta.wide() * old, k, &case);
                } else {
                    assert_eq!(found, old, "{case}: the other triangle");
                }
            }
        }
    }
}

#[test]
fn syrk_updates_one_triangle() {
    updates::<f32>();
    updates::<f64>();
    updates::<Complex<f32>>();
    updates::<Wide>();
}

/// Multiplies the solution back. What must not be read holds NaNs.
fn solve<T: Value + Scalar>(
    stream: &hip_rt::Stream,
    rng: &mut Rng,
    [m, n]: [usize; 2],
    case @ (side, triangle, diagonal, op): (Side, Triangle, Diagonal, Op),
) {
    let order = if side == Side::Left { m } else { n };
    let a = Pair::new(stream, rng, [order, order], |rng, i, j| {
        T::narrow(match i == j {
            true if diagonal == Diagonal::NonUnit => random::<T>(rng).wide() + 3.0,
            false if holds(triangle, i, j) => random::<T>(rng).wide() / order as f64,
            _ => NAN,
        })
    });
    let (mut b, alpha) = (Pair::<T>::random(stream, rng, [m, n]), random::<T>(rng));
    trsm(side, triangle, diagonal, alpha, op.of(&a.view()), &mut b.view_mut()).unwrap();

    let (x, case) = (b.result(), format!("{m} x {n}, {case:?}"));
    let factor = |i, j| match a.at(op, i, j) {
        unread if unread.is_nan() => Wide::from(f64::from(i == j)),
        stored => stored,
    };
    for (i, j) in places([m, n]) {
        let term = |l: usize| match side {
            Side::Left => factor(i, l) * x[l * n + j],
            Side::Right => x[i * n + l] * factor(l, j),
        };
        let expected = alpha.wide() * b.at(Op::Plain, i, j);
        assert_close::<T, T>((0..order).map(term).sum(), expected, order, &case);
    }
}

#[test]
fn trsm_solves_every_case() {
    let (stream, rng) = (stream(), &mut Rng::with_seed(6));
    for shape in [[0, 3], [3, 0], [1, 1], [5, 1], [2, 7], [19, 6]] {
        for (side, triangle) in
            TRIANGLES.into_iter().flat_map(|t| [(Side::Left, t), (Side::Right, t)])
        {
            for (diagonal, op) in
                Op::ALL.into_iter().flat_map(|op| [(Diagonal::Unit, op), (Diagonal::NonUnit, op)])
            {
                let case = (side, triangle, diagonal, op);
                solve::<f32>(&stream, rng, shape, case);
                solve::<f64>(&stream, rng, shape, case);
                solve::<Complex<f32>>(&stream, rng, shape, case);
                solve::<Wide>(&stream, rng, shape, case);
            }
        }
    }
    let blocked = (Side::Left, Triangle::Lower, Diagonal::NonUnit, Op::T);
    solve::<f64>(&stream, rng, [300, 3], blocked);
}

#[test]
fn a_zero_factor_ignores_nans() {
    let (stream, rng) = (stream(), &mut Rng::with_seed(7));
    let mut filled = |value: f64| Pair::new(&stream, rng, [2, 2], |_, _, _| value);
    let (twos, nans, mut c) = (filled(2.0), filled(f64::NAN), filled(f64::NAN));
    syrk(Triangle::Lower, 1.0, &twos.view(), 0.0, &mut c.view_mut()).unwrap();
    syrk(Triangle::Upper, 0.0, &nans.view(), 0.0, &mut c.view_mut()).unwrap();
    assert_eq!(c.result(), [0.0, 0.0, 8.0, 0.0].map(Wide::from));

    let mut b = filled(f64::NAN);
    trsm(Side::Left, Triangle::Lower, Diagonal::NonUnit, 0.0, &nans.view(), &mut b.view_mut())
        .unwrap();
    assert_eq!(b.result(), [Wide::from(0.0); 4]);
}
