//! Means, variances and norms against exact integer arithmetic.

use fastrand::Rng;
use hip_kernels::{
    column_means, column_norms, column_variances, mean, norm, row_means, row_norms, row_variances,
    variance,
};
use hip_rt::{DeviceSlice, Result};

use crate::case::{Case, rng_for};
use crate::element::{Element, Number};
use crate::{for_types, stream};

fn tolerance<T: Element>() -> f64 {
    if size_of::<T::Real>() == 4 { 1e-6 } else { 1e-13 }
}

/// Whole numbers that the type holds, often far from zero and close together.
fn whole_numbers<T: Element>(rng: &mut Rng, len: usize) -> Vec<i128> {
    let centre = [0.0, 1e3, 1e6, -1e9_f64][rng.usize(..4)];
    let centre = centre.clamp(T::EXTREMES[1].to_f64() / 2.0, T::EXTREMES[0].to_f64() / 2.0);
    let spread = [0, 1, 2, 1000][rng.usize(..4)];
    let mut any = || T::from_f64(centre + f64::from(rng.i32(-spread..=spread))).to_f64() as i128;
    Vec::from_iter((0..len).map(|_| any()))
}

for_types!(statistics_are_within_their_bounds);
fn statistics_are_within_their_bounds<T: Element>() -> Result<()> {
    let mut rng = rng_for::<T>(2);
    for _ in 0..70 {
        let (case, ddof) = (Case::any(&mut rng)?, rng.usize(..2));
        let numbers = whole_numbers::<T>(&mut rng, case.len());
        let memory = case.memory(&Vec::from_iter(numbers.iter().map(|&n| T::from_f64(n as f64))));
        let means = case.results(&memory, row_means, column_means, |x, out| mean(x, out))?;
        let norms = case.results(&memory, row_norms, column_norms, |x, out| norm(x, out))?;
        let variances = case.results(
            &memory,
            |x, out| row_variances(x, ddof, out),
            |x, out| column_variances(x, ddof, out),
            |x, out| variance(x, ddof, out),
        )?;
        for line in 0..case.lines() {
            let terms = case.places(line).map(|(row, column)| numbers[row * case.cols + column]);
            let [n, sum, magnitude, squares] =
                terms.fold([0; 4], |[n, sum, magnitude, squares], x| {
                    [n + 1, sum + x, magnitude + x.abs(), squares + x * x]
                });
            let exact_norm = (squares as f64).sqrt();
            let spread = (n * squares - sum * sum) as f64 / (n * (n - ddof as i128)) as f64;
            let checks = [
                ("mean", means[line], sum as f64 / n as f64, magnitude as f64 / n as f64),
                ("norm", norms[line], exact_norm, exact_norm),
                ("variance", variances[line], spread, spread),
            ];
            for (what, got, exact, scale) in checks {
                let got = got.to_f64();
                let is_right = (got - exact).abs() <= tolerance::<T>() * scale
                    || (got.is_nan() && exact.is_nan());
                assert!(is_right, "{what} {got} for {exact} in line {line} of {case:?}");
            }
        }
    }
    Ok(())
}

fn of<T: Element>(
    values: &[f64],
    reduce: impl FnOnce(&DeviceSlice<T>, &mut DeviceSlice<T::Real>) -> Result<()>,
) -> Result<f64> {
    let stream = stream()?;
    let x = stream.upload(&Vec::from_iter(values.iter().map(|&value| T::from_f64(value))))?;
    let mut out = stream.upload(&[T::Real::from_f64(-7.0)])?;
    reduce(&x, &mut out)?;
    Ok(out.to_vec()?[0].to_f64())
}

fn assert_close<T: Element>(got: f64, exact: f64) {
    assert!((got - exact).abs() <= tolerance::<T>() * exact.abs(), "{got:e} for {exact:e}");
}

for_types!(neither_a_large_mean_nor_an_outlier_costs_a_variance_digits: f32, f64);
fn neither_a_large_mean_nor_an_outlier_costs_a_variance_digits<T: Element>() -> Result<()> {
    const LEN: usize = 1_000_001;
    let mut rng = Rng::with_seed(3);
    let sixteenths = Vec::from_iter((0..LEN).map(|_| 16_000_000 + rng.i128(-27..=27)));
    for outlier in [None, Some(0), Some(LEN / 2), Some(LEN - 1)] {
        let mut numbers = sixteenths.clone();
        outlier.inspect(|&place| numbers[place] = 1);
        let (sum, squares) = numbers.iter().fold((0, 0), |(s, q), x| (s + x, q + x * x));
        let exact = (LEN as i128 * squares - sum * sum) as f64 / (16.0 * LEN as f64).powi(2);
        let values = Vec::from_iter(numbers.iter().map(|&n| n as f64 / 16.0));
        assert_close::<T>(of::<T>(&values, |x, out| variance(x, 0, out))?, exact);
    }
    Ok(())
}

#[test]
fn the_variance_of_large_integers_keeps_their_last_digits() -> Result<()> {
    let (stream, large) = (stream()?, 1_i64 << 60);
    let mut out = stream.zeros::<f64>(1)?;
    variance(&stream.upload(&[large + 2, large, large + 4, large + 2])?, 0, &mut out)?;
    assert_eq!(out.get(0)?, 2.0);
    variance(&stream.upload(&[i64::MAX, i64::MIN])?, 0, &mut out)?;
    assert_eq!(out.get(0)?, 2.0_f64.powi(126));
    Ok(())
}

for_types!(a_norm_that_fits_is_right_at_any_scale: f32, f64, bf16);
fn a_norm_that_fits_is_right_at_any_scale<T: Element>() -> Result<()> {
    let (mut scale, largest) = (T::EXTREMES[3].to_f64(), T::EXTREMES[0].to_f64());
    // 3, 4, 12 and 84 have the norm 85. They lie in different threads, among zeros.
    let mut values = vec![0.0; 3000];
    while scale * 85.0 <= largest {
        for (place, term) in [(0, 3.0), (1001, -84.0), (2002, 12.0), (2999, 4.0)] {
            values[place] = term * scale;
        }
        assert_close::<T>(of::<T>(&values, |x, out| norm(x, out))?, 85.0 * scale);
        scale *= 8.0;
    }
    values[5] = largest / 2.0;
    values[..5].fill(T::EXTREMES[3].to_f64());
    values[6..].fill(1.0);
    assert_close::<T>(of::<T>(&values, |x, out| norm(x, out))?, largest / 2.0);
    Ok(())
}

for_types!(a_mean_neither_overflows_nor_wraps);
fn a_mean_neither_overflows_nor_wraps<T: Element>() -> Result<()> {
    let largest = T::EXTREMES[0].to_f64();
    assert_close::<T>(of::<T>(&[largest; 4096], |x, out| mean(x, out))?, largest);
    Ok(())
}

for_types!(special_values_give_what_numpy_does: f32, f64);
fn special_values_give_what_numpy_does<T: Element>() -> Result<()> {
    let (infinity, nan, huge) = (f64::INFINITY, f64::NAN, T::EXTREMES[0].to_f64() / 4.0);
    let cases: [(&[f64], [f64; 3]); 6] = [
        (&[], [nan, nan, 0.0]),
        (&[-2.0], [-2.0, nan, 2.0]),
        (&[1.0, infinity], [infinity, nan, infinity]),
        (&[-infinity, 1.0], [-infinity, nan, infinity]),
        (&[infinity, nan, 1.0], [nan, nan, nan]),
        (&[0.0, huge], [huge / 2.0, infinity, huge]),
    ];
    for (values, expected) in cases {
        let got = [
            of::<T>(values, |x, out| mean(x, out))?,
            of::<T>(values, |x, out| variance(x, 1, out))?,
            of::<T>(values, |x, out| norm(x, out))?,
        ];
        assert_eq!(format!("{got:?}"), format!("{expected:?}"), "{values:?}");
    }
    Ok(())
}
