//! Sizes at which a 32-bit index would wrap.

use hip_kernels::{add, column_sums, fill, fill_uniform, fill_uniform_from, row_sums};
use hip_rt::half::f16;
use hip_rt::{DeviceSlice, Result};

use crate::stream;

/// Asserts that the last sum is 7 and that no other is anything but zero.
fn assert_last_is_seven(sums: &DeviceSlice<f32>, what: &str) -> Result<()> {
    let (len, mut total) = (sums.len(), sums.stream().zeros(1)?);
    assert_eq!(sums.slice(len - 1..)?.to_vec()?, [7.0], "{what}");
    row_sums(&*sums.matrix(1, len)?, &mut total)?;
    assert_eq!(total.to_vec()?, [7.0], "{what}");
    Ok(())
}

#[test]
#[ignore = "needs 23 GB of device memory"]
fn sums_reach_the_last_of_more_than_2_to_the_32_elements() -> Result<()> {
    const LEN: usize = 65_537 * 65_536;
    let stream = stream()?;
    let mut x = stream.zeros::<f32>(LEN)?;
    fill(&mut *x.slice_mut(LEN - 1..)?, 7.0)?;
    let shapes = [(65_537, 65_536), (1, (1 << 31) + 5), (1, LEN), (LEN / 3, 3), (LEN / 129, 129)];
    for (long, short) in shapes {
        let view = x.slice(LEN - long * short..)?;
        let mut sums = stream.zeros(long)?;
        fill(&mut sums, 9.0)?;
        row_sums(&*view.matrix(long, short)?, &mut sums)?;
        assert_last_is_seven(&sums, &format!("rows of {long} x {short}"))?;
        fill(&mut sums, 9.0)?;
        column_sums(&*view.matrix(short, long)?, &mut sums)?;
        assert_last_is_seven(&sums, &format!("columns of {short} x {long}"))?;
    }
    let mut sums = stream.zeros(3)?;
    column_sums(&*x.slice(LEN % 3..)?.matrix(LEN / 3, 3)?, &mut sums)?;
    assert_last_is_seven(&sums, "three tall columns")
}

#[test]
#[ignore = "needs 18 GB of device memory"]
fn fills_and_add_reach_the_last_of_more_than_2_to_the_32_elements() -> Result<()> {
    const LEN: usize = (1 << 32) + 1001;
    let stream = stream()?;
    let (mut x, mut out) = (stream.zeros::<f16>(LEN)?, stream.zeros::<f16>(LEN)?);
    fill(&mut x, f16::ONE)?;
    add(&x, &x, &mut out)?;
    let mut total = stream.zeros(1)?;
    row_sums(&*out.matrix(1, LEN)?, &mut total)?;
    assert_eq!(total.to_vec()?, [2.0 * LEN as f32]);

    let mut end = stream.zeros(2000)?;
    fill_uniform(&mut x, 3)?;
    fill_uniform_from(&mut end, 3, LEN as u64 - 2000)?;
    assert_eq!(x.slice(LEN - 2000..)?.to_vec()?, end.to_vec()?);
    Ok(())
}

#[test]
#[cfg(feature = "extremes")]
#[ignore = "needs 18 GB of device memory"]
fn an_index_may_pass_2_to_the_32() -> Result<()> {
    const ROWS: usize = (1 << 32) + 9;
    let stream = stream()?;
    let mut x = stream.zeros::<f16>(2 * ROWS)?;
    fill(&mut *x.slice_mut(2 * ROWS - 5..)?, f16::ONE)?;
    let (mut one, mut two) = (stream.zeros(1)?, stream.zeros(2)?);
    hip_kernels::argmax(&x, &mut one)?;
    assert_eq!(one.to_vec()?, [2 * ROWS as i64 - 5]);
    hip_kernels::argmax(&x.pitched(ROWS, 1, 2)?, &mut one)?;
    assert_eq!(one.to_vec()?, [ROWS as i64 - 2]);
    hip_kernels::column_argmax(&*x.matrix(ROWS, 2)?, &mut two)?;
    assert_eq!(two.to_vec()?, [ROWS as i64 - 2, ROWS as i64 - 3]);
    Ok(())
}
