//! The rule by which `rowsum` accepts a sum: it must pass all that is right and nothing else.

#[allow(dead_code, reason = "the example uses the rest")]
#[path = "../../examples/rowsum/total.rs"]
mod total;

use total::Sum;

fn accepts<S: Sum>(terms: &[S], sum: S) -> bool {
    let mut total = S::Total::default();
    terms.iter().for_each(|&term| total += term);
    sum.judge(total).1
}

#[test]
fn the_tolerance_is_the_documented_one() {
    assert!(accepts(&[5e5_f32, -5e5], 0.99));
    assert!(!accepts(&[5e5_f32, -5e5], 1.01));
    assert!(accepts(&[5e12_f64, -5e12], -0.99));
    assert!(!accepts(&[5e12_f64, -5e12], -1.01));
    assert!(!accepts(&[], f32::MIN_POSITIVE));
    assert!(accepts(&[i64::MAX, 1], i64::MIN));
    assert!(!accepts(&[i64::MAX - 1, 0], i64::MAX));
}

#[test]
fn the_reference_is_better_than_a_plain_loop() {
    let tenths = vec![0.1_f64; 1_000_000];
    assert!(accepts(&tenths, 1e5));
    assert!(!accepts(&tenths, tenths.iter().sum()));
}

#[test]
fn nan_and_infinity_pass_only_where_the_exact_sum_is_one() {
    let (nan, inf, max) = (f64::NAN, f64::INFINITY, f64::MAX);
    let candidates = [0.0, max, inf, -inf, nan];
    let cases: [(&[f64], _); 8] = [
        (&[1.0, -1.0], [true, false, false, false, false]),
        (&[1.0, nan], [false, false, false, false, true]),
        (&[1.0, inf], [false, false, true, false, false]),
        (&[inf, -inf], [false, false, false, false, true]),
        (&[max, max], [false, false, true, false, false]),
        (&[max, max, -max / 2.0, -max / 2.0], [false, true, true, false, false]),
        (&[max, max, -max, -max], [true, false, false, false, false]),
        (&[max, max, -inf], [false, false, false, true, false]),
    ];
    for (terms, expected) in cases {
        assert_eq!(candidates.map(|sum| accepts(terms, sum)), expected, "{terms:?}");
    }
}
