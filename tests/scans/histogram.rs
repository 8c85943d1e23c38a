use fastrand::Rng;
use hip_kernels::{Index, count_labels, histogram};
use hip_rt::Result;

use crate::element::Element;
use crate::{assert_refused, each_type, stream, tuning};

#[test]
fn values_at_and_beside_the_edges_fall_as_a_search_of_the_edges_says() -> Result<()> {
    fn check<T: Element>() -> Result<()> {
        let (stream, mut rng) = (stream()?, Rng::with_seed(3));
        for (bins, len) in [(1, 100), (7, 0), (10, 3), (256, 20_000), (5000, 9000), (13_000, 9000)]
        {
            let low = rng.f64() * 200.0 - 100.0;
            let high = low + 0.1 + rng.f64() * 300.0;
            let edge = |i: usize| i as f64 * ((high - low) / bins as f64) + low;
            let edges = Vec::from_iter((0..bins).map(edge));
            let values = Vec::from_iter((0..len).map(|_| match rng.u8(..8) {
                0 => T::any(&mut rng),
                1 => T::from_f64(high),
                2 => T::from_f64(low + (high - low) * rng.f64()),
                _ => {
                    let bits = edge(rng.usize(..=bins)).to_bits();
                    T::from_f64(f64::from_bits(bits.wrapping_add_signed(rng.i64(-1..=1))))
                }
            }));
            let (skipped, mut expected) = (rng.usize(..=len.min(7)), vec![0; bins]);
            for x in values[skipped..].iter().map(|value| value.to_f64()) {
                if (low..=high).contains(&x) {
                    expected[edges.partition_point(|&edge| edge <= x) - 1] += 1;
                }
            }
            let (values, mut counts) = (stream.upload(&values)?, stream.upload(&vec![9; bins])?);
            tuning(&mut rng)?
                .during(|| histogram(&*values.slice(skipped..)?, low..=high, &mut counts))?;
            assert!(counts.to_vec()? == expected, "{len} values, {bins} bins in {low}..={high}");
        }
        Ok(())
    }
    each_type!(check)
}

#[test]
fn labels_out_of_range_are_not_counted() -> Result<()> {
    fn check<L: Index>(labels: [L; 6]) -> Result<()> {
        let stream = stream()?;
        let mut counts = stream.upload(&[9; 3])?;
        count_labels(&stream.upload(&labels)?, &mut counts)?;
        count_labels(&stream.upload(&labels)?, &mut stream.zeros(0)?)?;
        assert_eq!(counts.to_vec()?, [1, 0, 2]);
        Ok(())
    }
    check([2, 0, 2, 3, -1, i32::MIN])?;
    check([2, 0, 2, 3, 1 << 31, u32::MAX])?;
    check([2, 0, 2, 3, 1 << 32, -1_i64])?;
    check([2, 0, 2, 3, 1 << 32, u64::MAX])
}

#[test]
fn impossible_bins_are_refused() -> Result<()> {
    let stream = stream()?;
    let (values, mut counts) = (stream.zeros::<f32>(4)?, stream.zeros(100)?);
    let ranges =
        [(1.0, 1.0), (2.0, 1.0), (f64::NAN, 1.0), (0.0, f64::INFINITY), (f64::MIN, f64::MAX)];
    for (low, high) in ranges {
        assert_refused(histogram(&values, low..=high, &mut counts), "finite and increasing");
    }
    assert_refused(histogram(&values, 1e15..=1e15 + 1.0, &mut counts), "too narrow");
    assert_refused(histogram(&values, 0.0..=1.0, &mut stream.zeros(0)?), "there must be a bin");
    Ok(())
}
