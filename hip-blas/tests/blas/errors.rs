use hip_blas::{Batch, BatchMut, Complex, Diagonal, Side, Transpose, Triangle};
use hip_blas::{gemm, gemm_batched, syrk, trsm};
use hip_rt::{Cause, Result};

use crate::stream;

/// The error must also name the line that this is called from.
#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    let here = std::panic::Location::caller();
    assert_eq!((error.location().file(), error.location().line()), (here.file(), here.line()));
}

#[test]
fn shapes_that_disagree() {
    let stream = stream();
    let [a, mut c] =
        [(2, 3), (2, 2)].map(|(rows, cols)| stream.zeros_2d::<f32>(rows, cols).unwrap());
    c.fill(7.0).unwrap();
    let (lower, unit) = (Triangle::Lower, Diagonal::Unit);
    refused(gemm(1.0, &a, &a, 0.0, &mut c), "cannot multiply 2 x 3 by 2 x 3 into 2 x 2");
    refused(gemm(1.0, a.t(), &a, 0.0, &mut c), "cannot multiply 3 x 2 by 2 x 3 into 2 x 2");
    refused(syrk(lower, 1.0, a.t(), 0.0, &mut c), "3 x 2 by its transpose into 2 x 2");
    refused(trsm(Side::Right, lower, unit, 0.0, &a, &mut c), "must be 2 x 2, not 2 x 3");
    assert_eq!(c.to_vec().unwrap(), [7.0; 4]);
}

#[test]
fn batches_that_do_not_fit() {
    let stream = stream();
    let [a, mut c] = [12, 12].map(|len| stream.zeros::<f32>(len).unwrap());
    refused(Batch::new(&a, [2, 2, 2]), "12 elements are not a batch of the shape [2, 2, 2]");
    refused(Batch::new(&a, [usize::MAX, 4, 3]), "are not a batch");
    refused(Batch::strided(&a, [2, 2, 3], [7, 3]), "does not fit in 12 elements");
    refused(Batch::strided(&a, [2, 2, 3], [6, 2]), "does not fit");
    refused(Batch::strided(&a, [3, 2, 3], [1 << 63, 3]), "does not fit");
    for strides in [[0, 2], [3, 2], [1, 6], [2, 3]] {
        refused(BatchMut::strided(&mut c, [2, 2, 2], strides), "cannot overlap");
    }
    let two = Batch::new(&a, [2, 2, 3]).unwrap();
    let three = BatchMut::new(&mut c, [3, 2, 2]).unwrap();
    refused(gemm_batched(1.0, two, two.t(), 0.0, three), "2 by 2 matrices into 3");
}

#[test]
fn complex_numbers_have_rules_of_their_own() {
    let stream = stream();
    let parts = stream.zeros::<f64>(3).unwrap();
    let shifted = parts.slice(1..).unwrap();
    let shifted = shifted.cast::<Complex<f64>>().unwrap();
    let (a, one) = (shifted.matrix(1, 1).unwrap(), Complex::from(1.0));
    let mut c = stream.zeros_2d::<Complex<f64>>(1, 1).unwrap();
    refused(gemm(one, &a, &a, one, &mut c), "not at a multiple of 16");
    refused(syrk(Triangle::Upper, one, a.h(), one, &mut c), "conjugates nothing");
}

#[test]
fn a_factor_of_another_stream() {
    let [a, mut c] = [stream(), stream()].map(|stream| stream.zeros_2d::<f32>(2, 2).unwrap());
    let own = c.try_clone().unwrap();
    for alpha in [1.0, 0.0] {
        let error = gemm(alpha, &own, &a, 0.0, &mut c).unwrap_err();
        assert!(matches!(error.cause(), Cause::WrongStream), "{error}");
        assert_eq!(error.argument(), Some("b"));
    }
    gemm(1.0, &own, &a.into_shared().unwrap(), 0.0, &mut c).unwrap();
}

#[test]
fn the_library_has_every_function() {
    let file = hip_blas::library().unwrap();
    assert_eq!(file.is_some_and(|file| file.is_file()), hip_rt::PLATFORM != "cpu");
}
