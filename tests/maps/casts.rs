//! Every pair of types, against `as` and an exact search.

use std::any::type_name;

use fastrand::Rng;
use hip_kernels::{CastTo, cast};
use hip_rt::Result;
use hip_rt::half::{bf16, f16};

use crate::number::{Exact, Number, assert_same, values};
use crate::stream;

/// The integers' limits, and ties of each float with what is barely off them. Rounding twice takes
/// those for ties.
fn hard<T: Number>() -> Vec<T> {
    let mut all = Vec::new();
    for (sign, digits) in [1, -1].into_iter().flat_map(|sign| [8, 11, 24, 53].map(|it| (sign, it)))
    {
        for (power, odd) in (-30..65).flat_map(|power| [(power, 1), (power, 3)]) {
            let tie = (1_i64 << digits) + odd;
            let float = (sign * tie) as f64 * 2_f64.powi(power - digits);
            let round = sign as f64 * 2_f64.powi(power);
            let near =
                |value: f64| [-1, 0, 1].map(|step| value.to_bits().wrapping_add_signed(step));
            all.extend(
                [float, round].into_iter().flat_map(near).map(|it| T::of(f64::from_bits(it))),
            );
            if (digits..63).contains(&power) {
                let integer = |step: i64| Exact::Integer(sign * ((tie << (power - digits)) + step));
                all.extend([-1, 0, 1].map(|step| T::from_exact(integer(step))));
            }
        }
    }
    all.extend([65519.0, 65520.0, 3.3961e38, 3.3962e38, 1e300, 1e-300].map(T::of));
    all
}

fn check<T: Number + CastTo<U>, U: Number>(from: &[T]) -> Result<()> {
    let stream = stream()?;
    let (source, mut out) = (stream.upload(from)?, stream.zeros::<U>(from.len())?);
    let expected = Vec::from_iter(from.iter().map(|value| U::from_exact(value.exact())));
    // The second time, no pack of the source is aligned.
    for start in [0, 1] {
        cast(&source.slice(start..)?, &mut *out.slice_mut(..from.len() - start)?)?;
        let case = |i: usize| format!("{:?} as {}", from[start + i], type_name::<U>());
        assert_same(&out.to_vec()?[..from.len() - start], &expected[start..], case);
    }
    Ok(())
}

macro_rules! tests {
    ($($test:ident: $from:ty => $($to:ty),*;)*) => {$(
        #[test]
        fn $test() -> Result<()> {
            let from = [hard::<$from>(), values(&mut Rng::with_seed(3), 2000)].concat();
            $(check::<$from, $to>(&from)?;)*
            Ok(())
        }
    )*};
}

tests! {
    from_f32: f32 => f64, i32, i64, f16, bf16;
    from_f64: f64 => f32, i32, i64, f16, bf16;
    from_i32: i32 => f32, f64, i64, f16, bf16;
    from_i64: i64 => f32, f64, i32, f16, bf16;
    from_f16: f16 => f32, f64, i32, i64, bf16;
    from_bf16: bf16 => f32, f64, i32, i64, f16;
}
