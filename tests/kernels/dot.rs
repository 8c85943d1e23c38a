//! Sums of products, with every kind of second operand, on numbers that make them exact.

use fastrand::Rng;
use hip_kernels::{Broadcast, Operand, column_dots, dot, gemv, gemv_transposed, row_dots};
use hip_rt::{Cause, Result};

use crate::case::{Case, Over, rng_for};
use crate::element::{Element, Number};
use crate::{for_types, stream};

fn small_numbers<T: Element>(rng: &mut Rng, len: usize) -> Vec<T> {
    Vec::from_iter((0..len).map(|_| T::from_f64(rng.i8(-9..=9).into())))
}

for_types!(any_operand_pairs_up_with_a_matrix);
fn any_operand_pairs_up_with_a_matrix<T: Element>() -> Result<()> {
    let mut rng = rng_for::<T>(3);
    for _ in 0..200 {
        let case = Case::any(&mut rng)?;
        let Case { rows, cols, .. } = case;
        let (other, kind) = (case.elsewhere(&mut rng), rng.usize(..7));
        let a = small_numbers::<T>(&mut rng, case.len());
        let (len, [down, across]) = match kind {
            0 => (cols, [0, 1]),
            1 => (rows, [1, 0]),
            2 | 3 => (1, [0, 0]),
            _ => (case.len(), [cols, 1]),
        };
        let b = small_numbers::<T>(&mut rng, len);
        let memory = match kind {
            0..4 => [&vec![T::POISON; other.offset][..], &b].concat(),
            _ => other.memory(&b),
        };
        let (got, _) = case.run(&case.memory(&a), |matrix, out| {
            let buffer = matrix.stream().upload(&memory)?;
            let (vector, pitched);
            vector = buffer.slice(other.offset..)?;
            let operand = match kind {
                0 => vector.each_row(),
                1 => vector.each_column(),
                2 => vector.each_element(),
                3 => Operand::value(b[0]),
                _ => {
                    pitched = vector.pitched(rows, cols, other.pitch)?;
                    Operand::from(&pitched)
                }
            };
            match case.over {
                Over::Rows => row_dots(matrix, operand, out),
                Over::Columns => column_dots(matrix, operand, out),
                Over::All => dot(&*matrix, operand, out),
            }
        })?;
        for (line, got) in got.into_iter().enumerate() {
            let product = |(r, c): (usize, usize)| {
                a[r * cols + c].to_f64() * b[r * down + c * across].to_f64()
            };
            let exact: f64 = case.places(line).map(product).sum();
            assert_eq!(got.to_f64(), exact, "line {line} of {case:?} with {kind}, {other:?}");
        }
    }
    Ok(())
}

#[test]
fn gemv_multiplies_in_both_directions_and_widens() -> Result<()> {
    const MAX: i64 = i32::MAX as i64;
    let stream = stream()?;
    let values = stream.upload(&[1, 2, 3, 4, 5, i32::MAX])?;
    let (a, x) = (values.matrix(2, 3)?, stream.upload(&[10, -1, i32::MAX])?);
    let (mut two, mut three) = (stream.zeros(2)?, stream.zeros(3)?);
    gemv(&a, &x, &mut two)?;
    gemv_transposed(&a, &*x.slice(..2)?, &mut three)?;
    assert_eq!(two.to_vec()?, [8 + 3 * MAX, 35 + MAX * MAX]);
    assert_eq!(three.to_vec()?, [6, 15, 30 - MAX]);
    Ok(())
}

#[test]
fn operands_that_do_not_fit_are_named() -> Result<()> {
    let (stream, elsewhere) = (stream()?, stream()?);
    let (six, two) = (stream.zeros::<f32>(6)?, stream.zeros::<f32>(2)?);
    let (a, mut out) = (six.matrix(2, 3)?, stream.zeros(2)?);
    let mut one = stream.zeros(1)?;
    let refusals = [
        (gemv(&a, &two, &mut out), "`x` has 2 elements, but each row has 3"),
        (gemv_transposed(&a, &six, &mut out), "`x` has 6 elements, but each column has 2"),
        (row_dots(&a, &six.matrix(3, 2)?, &mut out), "`b` is 3 x 2, but 2 x 3 is needed"),
        (row_dots(&a, two.each_element(), &mut out), "`b` has 2 elements, but a scalar has one"),
        (dot(&six, &two, &mut one), "`b` has 2 elements, but 6 are needed"),
        (dot(2.0_f32, &two, &mut one), "`a` gives a reduction its shape, so it must be an array"),
        (dot(&two, &two, &mut out), "cannot sum 1 array into 2 elements: the lengths differ"),
    ];
    for (result, text) in refusals {
        let error = result.unwrap_err();
        assert!(matches!(error.cause(), Cause::Shape(found) if found == text), "{error}");
    }
    for len in [0, 2] {
        let foreign = elsewhere.zeros::<f32>(2)?;
        let error = dot(&two.slice(..len)?, &foreign.slice(..len)?, &mut one).unwrap_err();
        assert!(matches!(error.cause(), Cause::WrongStream), "{error}");
    }
    Ok(())
}

#[test]
fn rows_in_pieces_may_share_a_long_vector() -> Result<()> {
    const COLS: usize = 1_000_001;
    let (stream, mut rng) = (stream()?, Rng::with_seed(4));
    let (a, x) = (small_numbers::<f64>(&mut rng, 3 * COLS), small_numbers::<f64>(&mut rng, COLS));
    let mut y = stream.zeros(3)?;
    gemv(&*stream.upload(&a)?.matrix(3, COLS)?, &*stream.upload(&x)?, &mut y)?;
    let exact = a.chunks(COLS).map(|row| row.iter().zip(&x).map(|(a, x)| a * x).sum::<f64>());
    assert_eq!(y.to_vec()?, Vec::from_iter(exact));
    Ok(())
}
