use fastrand::Rng;
use hip_blas::{Batch, BatchMut, Complex, Output, Transpose, gemm, gemm_batched};
use hip_rt::half::{bf16, f16};

use crate::reference::{NAN, Op, Pair, Value, Wide, assert_close, places, random};
use crate::stream;

const SHAPES: [[usize; 3]; 9] = [
    [0, 3, 2],
    [3, 0, 2],
    [3, 2, 0],
    [1, 1, 1],
    [1, 7, 5],
    [7, 1, 5],
    [5, 7, 1],
    [17, 9, 33],
    [16, 24, 8],
];

fn products<T: Value<Scalar: Value>, C: Value + Output<T>>() {
    let (stream, rng) = (stream(), &mut Rng::with_seed(1));
    for [m, n, k] in SHAPES {
        for (op_a, op_b) in Op::ALL.into_iter().flat_map(|a| Op::ALL.map(|b| (a, b))) {
            let a = Pair::<T>::random(&stream, rng, op_a.stored(m, k));
            let b = Pair::<T>::random(&stream, rng, op_b.stored(k, n));
            let mut c = Pair::<C>::random(&stream, rng, [m, n]);
            let (alpha, beta) = (random::<T::Scalar>(rng), random::<T::Scalar>(rng));
            gemm(alpha, op_a.of(&a.view()), op_b.of(&b.view()), beta, &mut c.view_mut()).unwrap();

            let case = format!("{m} x {n} x {k}, {op_a:?}, {op_b:?}");
            for ((i, j), found) in places([m, n]).zip(c.result()) {
                let sum: Wide = (0..k).map(|l| a.at(op_a, i, l) * b.at(op_b, l, j)).sum();
                let expected = alpha.wide() * sum + beta.wide() * c.at(Op::Plain, i, j);
                assert_close::<T::Scalar, C>(found, expected, k, &case);
            }
        }
    }
}

#[test]
fn real_products() {
    products::<f32, f32>();
    products::<f64, f64>();
}

#[test]
fn complex_products() {
    products::<Complex<f32>, Complex<f32>>();
    products::<Wide, Wide>();
}

#[test]
fn products_of_16_bits() {
    products::<f16, f16>();
    products::<f16, f32>();
    products::<bf16, bf16>();
    products::<bf16, f32>();
}

#[test]
fn a_zero_factor_ignores_nans() {
    let (stream, rng) = (stream(), &mut Rng::with_seed(2));
    let mut filled = |value: f32| Pair::new(&stream, rng, [5, 5], |_, _, _| value);
    let (twos, nans) = (filled(2.0), filled(f32::NAN));
    for (alpha, factor, beta, old, expected) in [
        (1.0, &twos, 0.0, f32::NAN, 20.0),
        (0.0, &nans, 3.0, 2.0, 6.0),
        (0.0, &nans, 0.0, f32::NAN, 0.0),
    ] {
        let mut c = filled(old);
        gemm(alpha, &factor.view(), &factor.view(), beta, &mut c.view_mut()).unwrap();
        assert_eq!(c.result(), [Wide::from(expected); 25], "alpha {alpha}, beta {beta}");
    }
}

/// The shapes are ones for which a library would choose its matrix units.
#[test]
fn f32_keeps_all_its_bits() {
    let (stream, n, fine) = (stream(), 128, 1.0 + f32::EPSILON);
    let identity: Vec<_> = places([n, n]).map(|(i, j)| f32::from(i == j)).collect();
    let identity = stream.upload(&identity).unwrap().into_matrix(n, n).unwrap();
    let a = stream.upload(&vec![fine; n * n]).unwrap().into_matrix(n, n).unwrap();
    let mut c = stream.zeros_dense::<f32>(n, n).unwrap();
    gemm(1.0, &a, identity.t(), 0.0, &mut c).unwrap();
    assert!(c.to_vec().unwrap().iter().all(|&value| value == fine));
}

/// The sum climbs past the largest f16 before it comes down again.
#[test]
fn long_sums_of_f16_stay_in_f32() {
    let (stream, k) = (stream(), 8192);
    let signs = (0..k).map(|l| f16::from_f32(if l <= k / 2 { 256.0 } else { -256.0 }));
    let a = stream.upload(&signs.collect::<Vec<_>>().repeat(8)).unwrap().into_matrix(8, k).unwrap();
    let b = stream.upload(&vec![f16::from_f32(2.0); 8 * k]).unwrap().into_matrix(k, 8).unwrap();
    let mut c = stream.zeros_dense::<f16>(8, 8).unwrap();
    gemm(1.0, &a, &b, 0.0, &mut c).unwrap();
    assert_eq!(c.to_vec().unwrap(), [f16::from_f32(1024.0); 64]);
}

#[test]
fn every_run_and_stream_gives_the_same_bits() {
    let run = || {
        let (stream, rng) = (stream(), &mut Rng::with_seed(3));
        let a = Pair::<f32>::random(&stream, rng, [20_000, 6]);
        let mut c = Pair::<f32>::random(&stream, rng, [6, 6]);
        gemm(1.0, a.view().t(), &a.view(), 0.0, &mut c.view_mut()).unwrap();
        c.result()
    };
    assert_eq!([run(), run()], [run(), run()]);
}

#[test]
fn batches_with_any_strides() {
    let (stream, rng) = (stream(), &mut Rng::with_seed(4));
    let (count, m, n, k) = (3, 4, 5, 2);
    let [a, b] = [60, 60].map(|len| (0..len).map(|_| random::<Wide>(rng)).collect::<Vec<_>>());
    let [on_a, on_b] = [&a, &b].map(|values| stream.upload(values).unwrap());
    let (dense, overlapping, shared) = ([m * k, k], [1, 7], [0, k]);
    let (gapped, side_by_side) = ([m * 6 + 1, 6], [n, count * n]);
    for (in_a, in_c) in [(dense, [m * n, n]), (overlapping, gapped), (shared, side_by_side)] {
        let mut c = stream.upload(&[NAN; 80]).unwrap();
        gemm_batched(
            Wide::from(1.0),
            Batch::strided(&on_a, [count, m, k], in_a).unwrap(),
            Batch::strided(&on_b, [count, n, k], [11, k]).unwrap().h(),
            Wide::from(0.0),
            BatchMut::strided(&mut c, [count, m, n], in_c).unwrap(),
        )
        .unwrap();
        let mut c = c.to_vec().unwrap();
        for (index, (i, j)) in (0..count).flat_map(|x| places([m, n]).map(move |at| (x, at))) {
            let term =
                |l: usize| a[index * in_a[0] + i * in_a[1] + l] * b[index * 11 + j * k + l].conj();
            let found = std::mem::replace(&mut c[index * in_c[0] + i * in_c[1] + j], NAN);
            assert_close::<f64, f64>(found, (0..k).map(term).sum(), k, &format!("{in_a:?}"));
        }
        assert!(c.iter().all(|rest| rest.is_nan()), "a write outside the batch");
    }
}

#[test]
fn one_matrix_serves_a_long_batch() {
    let (stream, count) = (stream(), 70_000);
    let a: Vec<_> = (0..count).map(|index| index as f32).collect();
    let (on_a, b) = (stream.upload(&a).unwrap(), stream.upload(&[3.0f32]).unwrap());
    let mut c = stream.zeros::<f32>(count).unwrap();
    let results = BatchMut::new(&mut c, [count, 1, 1]).unwrap();
    let factors = Batch::new(&on_a, [count, 1, 1]).unwrap();
    gemm_batched(1.0, factors, &b.matrix(1, 1).unwrap(), 0.0, results).unwrap();
    assert!(c.to_vec().unwrap().into_iter().eq(a.iter().map(|value| 3.0 * value)));
}

#[test]
fn empty_batches() {
    let stream = stream();
    let (none, mut c) = (stream.zeros::<f32>(0).unwrap(), stream.upload(&[1.0f32, 2.0]).unwrap());
    let no_terms = Batch::new(&none, [2, 1, 0]).unwrap();
    let results = BatchMut::new(&mut c, [2, 1, 1]).unwrap();
    gemm_batched(1.0, no_terms, no_terms.t(), 2.0, results).unwrap();

    let no_matrices = Batch::new(&none, [0, 1, 1]).unwrap();
    let results = BatchMut::strided(&mut c, [0, 1, 1], [1, 1]).unwrap();
    gemm_batched(1.0, no_matrices, no_matrices, 2.0, results).unwrap();
    assert_eq!(c.to_vec().unwrap(), [2.0, 4.0]);
}
