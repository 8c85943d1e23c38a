//! Each operation's rounding and special values.

use fastrand::Rng;
use hip_kernels::Broadcast;
use hip_kernels::arithmetic::{self, Float, axpy, scale};
use hip_rt::half::{bf16, f16};
use hip_rt::{DeviceSlice, Result};

use crate::number::{Exact, Number, assert_same, values};
use crate::stream;

const LEN: usize = 3001;

/// An `f64` has enough digits that rounding its result again, to any narrower float, is rounding
/// once.
fn reference<T: Number>(
    a: T,
    b: T,
    floats: fn(f64, f64) -> f64,
    integers: fn(i64, i64) -> i64,
) -> T {
    T::from_exact(match (a.exact(), b.exact()) {
        (Exact::Integer(a), Exact::Integer(b)) => Exact::Integer(integers(a, b)),
        _ => Exact::Float(floats(a.to_f64(), b.to_f64())),
    })
}

type Slice<T> = DeviceSlice<T>;

fn check<T: Number>(
    into: impl Fn(&Slice<T>, &Slice<T>, &mut Slice<T>) -> Result<()>,
    in_place: impl Fn(&mut Slice<T>, &Slice<T>) -> Result<()>,
    expected: impl Fn(T, T) -> T,
) -> Result<()> {
    let (stream, rng) = (stream()?, &mut Rng::with_seed(1));
    let (a, b) = (values::<T>(rng, LEN), values::<T>(rng, LEN));
    let (mut x, y, mut out) = (stream.upload(&a)?, stream.upload(&b)?, stream.zeros(LEN)?);
    into(&x, &y, &mut out)?;
    in_place(&mut x, &y)?;
    let expected = Vec::from_iter(a.iter().zip(&b).map(|(&a, &b)| expected(a, b)));
    for got in [out, x] {
        assert_same(&got.to_vec()?, &expected, |i| format!("{:?} and {:?}", a[i], b[i]));
    }
    Ok(())
}

macro_rules! check {
    ($into:ident, $in_place:ident, $sign:tt, $integers:expr) => {
        check::<T>(
            |a, b, out| arithmetic::$into(a, b, out),
            |a, b| arithmetic::$in_place(a, b),
            |a, b| reference(a, b, |a, b| a $sign b, $integers),
        )
    };
}

fn ring<T: Number + arithmetic::Number>(multiply_add: fn(T, T, T) -> T) -> Result<()> {
    check!(add, add_in_place, +, i64::wrapping_add)?;
    check!(subtract, subtract_in_place, -, i64::wrapping_sub)?;
    check!(multiply, multiply_in_place, *, i64::wrapping_mul)?;

    let (stream, rng) = (stream()?, &mut Rng::with_seed(2));
    let [a, x, y] = [(); 3].map(|()| values::<T>(rng, LEN));
    let mut out = stream.upload(&y)?;
    axpy(&stream.upload(&a)?, &stream.upload(&x)?, &mut out)?;
    let expected = Vec::from_iter((0..LEN).map(|i| multiply_add(a[i], x[i], y[i])));
    assert_same(&out.to_vec()?, &expected, |i| format!("{:?} * {:?} + {:?}", a[i], x[i], y[i]));
    Ok(())
}

fn field<T: Number + Float>(multiply_add: fn(T, T, T) -> T) -> Result<()> {
    ring(multiply_add)?;
    check!(divide, divide_in_place, /, |_, _| unreachable!())
}

fn as_f32<T: Number>(a: T, x: T, y: T) -> T {
    let [a, x, y] = [a, x, y].map(|value| value.to_f64() as f32);
    T::of(a.mul_add(x, y).into())
}

#[test]
fn floats_round_as_ieee_754_says() -> Result<()> {
    field(f32::mul_add)?;
    field(f64::mul_add)?;
    field::<f16>(as_f32)?;
    field::<bf16>(as_f32)
}

#[test]
fn integers_wrap() -> Result<()> {
    ring::<i32>(|a, x, y| a.wrapping_mul(x).wrapping_add(y))?;
    ring::<i64>(|a, x, y| a.wrapping_mul(x).wrapping_add(y))
}

#[test]
fn a_graph_reads_a_device_scalar_at_each_replay() -> Result<()> {
    let stream = stream()?;
    let (x, mut y, mut a) = (stream.upload(&[1, 2])?, stream.zeros(2)?, stream.upload(&[1])?);
    let graph = stream.capture(|_| {
        axpy(a.each_element(), &x, &mut y)?;
        scale(10, &mut a)
    })?;
    drop((x, a));
    (0..3).try_for_each(|_| graph.replay())?;
    assert_eq!(y.to_vec()?, [111, 222]);
    Ok(())
}
