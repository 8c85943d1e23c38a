//! Sums of random views of random values against the exact sums.

use fastrand::Rng;
use hip_kernels::{Summable, column_sums, column_sums_in_place, row_sums, row_sums_in_place, sum};
use hip_rt::Result;

use crate::case::{Case, Over, rng_for};
use crate::element::{Element, same_bits, values};
use crate::for_types;

for_types!(sums_are_within_the_bound_and_repeat);
fn sums_are_within_the_bound_and_repeat<T: Element>() -> Result<()> {
    let mut rng = rng_for::<T>(0);
    for _ in 0..120 {
        let case = Case::any(&mut rng)?;
        let memory = case.memory::<T>(&values(&mut rng, case.len()));
        let run = || case.results(&memory, row_sums, column_sums, |x, out| sum(x, out));
        let sums = run()?;
        for (line, &sum) in sums.iter().enumerate() {
            let terms = case.line(line).map(|index| memory[index]);
            assert!(T::is_sum(terms, sum), "{sum:?} for line {line} of {case:?}");
        }
        assert!(same_bits(&run()?, &sums), "{case:?} varies");
    }
    Ok(())
}

for_types!(in_place_writes_the_same_sums_and_nothing_else: f32, f64, i64);
fn in_place_writes_the_same_sums_and_nothing_else<T: Element + Summable<Sum = T>>() -> Result<()> {
    let mut rng = Rng::with_seed(100 + size_of::<T>() as u64);
    for _ in 0..100 {
        let case = Case::any(&mut rng)?;
        let mut memory = case.memory::<T>(&values(&mut rng, case.len()));
        let (sums, after) = match case.over {
            Over::Rows => case.run(&memory, row_sums_in_place)?,
            Over::Columns => case.run(&memory, column_sums_in_place)?,
            Over::All => continue,
        };
        let plain = case.results(&memory, row_sums, column_sums, |x, out| sum(x, out))?;
        let firsts = (0..case.lines()).filter_map(|line| case.line(line).next());
        firsts.zip(&plain).for_each(|(first, &sum)| memory[first] = sum);
        assert!(same_bits(&sums, &plain), "{case:?}");
        assert!(same_bits(&after, &memory), "{case:?}");
    }
    Ok(())
}
