//! Minima, maxima and their indices against NumPy's rules.

use std::cmp::Ordering;

use hip_kernels::{
    argmax, argmin, column_argmax, column_argmin, column_max, column_min, max, min, row_argmax,
    row_argmin, row_max, row_min,
};
use hip_rt::{Cause, Result};

use crate::case::{Case, rng_for};
use crate::element::{Element, same_bits, values};
use crate::{for_types, stream};

/// The first NaN, or else the first term that no other is `beyond`.
fn first_extreme<T: Element>(terms: &[T], beyond: Ordering) -> usize {
    let first_nan = terms.iter().position(|term| term.to_f64().is_nan());
    let better = |best: usize, i: usize| match terms[i].partial_cmp(&terms[best]) {
        Some(order) if order == beyond => i,
        _ => best,
    };
    first_nan.unwrap_or_else(|| (0..terms.len()).fold(0, better))
}

for_types!(the_first_extreme_wins);
fn the_first_extreme_wins<T: Element>() -> Result<()> {
    const INFINITY: f64 = f64::INFINITY;
    const TIES: [&[f64]; 6] =
        [&[0.0, -0.0], &[INFINITY], &[-INFINITY], &[-1.0, 2.0, 2.0], &[5.0], &[f64::NAN, 1.0]];
    let mut rng = rng_for::<T>(1);
    for round in 0..100 {
        let case = Case::any(&mut rng)?;
        let mut values = values::<T>(&mut rng, case.len());
        if rng.bool() {
            let (ties, rarity) = (TIES[rng.usize(..TIES.len())], 1 << rng.usize(..12));
            let mut tie = || ties[if rng.usize(..rarity) == 0 { 0 } else { ties.len() - 1 }];
            values.fill_with(|| T::from_f64(tie()));
        }
        let memory = case.memory(&values);
        let (beyond, indices, extremes) = match round % 2 {
            0 => (
                Ordering::Greater,
                case.results(&memory, row_argmax, column_argmax, |x, out| argmax(x, out))?,
                case.results(&memory, row_max, column_max, |x, out| max(x, out))?,
            ),
            _ => (
                Ordering::Less,
                case.results(&memory, row_argmin, column_argmin, |x, out| argmin(x, out))?,
                case.results(&memory, row_min, column_min, |x, out| min(x, out))?,
            ),
        };
        for (line, (index, extreme)) in indices.into_iter().zip(extremes).enumerate() {
            let terms = Vec::from_iter(case.line(line).map(|index| memory[index]));
            let right = first_extreme(&terms, beyond);
            assert_eq!(index, right as i64, "{beyond:?} in line {line} of {case:?}");
            let both_nan = extreme.to_f64().is_nan() && terms[right].to_f64().is_nan();
            let is_right = both_nan || same_bits(&[extreme], &[terms[right]]);
            assert!(is_right, "{extreme:?} for {:?} in line {line} of {case:?}", terms[right]);
        }
    }
    Ok(())
}

#[test]
fn the_extreme_of_nothing_is_an_error() -> Result<()> {
    let stream = stream()?;
    let (nothing, mut out) = (stream.zeros::<f32>(0)?, stream.upload(&[7.0; 3])?);
    let errors = [
        row_max(&*nothing.matrix(3, 0)?, &mut out),
        column_min(&*nothing.matrix(0, 3)?, &mut out),
        argmax(&nothing, &mut stream.zeros::<i64>(1)?),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert!(matches!(error.cause(), Cause::Shape(text) if text.ends_with("of no elements")));
    }
    assert_eq!(out.to_vec()?, [7.0; 3]);
    // No rows have no maxima.
    row_max(&*nothing.matrix(0, 3)?, &mut *out.slice_mut(..0)?)
}

#[test]
fn a_graph_finds_the_extreme_of_each_replay() -> Result<()> {
    let stream = stream()?;
    let (mut x, mut place) = (stream.zeros::<f32>(3_000_000)?, stream.zeros(1)?);
    let graph = stream.capture(|_| argmax(&x, &mut place))?;
    for (value, index) in [(1.0, 2_999_999), (2.0, 17), (3.0, 1_500_000)] {
        x.slice_mut(index..=index)?.fill(value)?;
        graph.replay()?;
        assert_eq!(place.to_vec()?, [index as i64]);
    }
    Ok(())
}
