//! Captures, overlaps and arrays of another stream.

use hip_kernels::{Scan, count_labels, gather, scan, sums_by_label, transpose};
use hip_rt::{Buffer, Cause, Result, Stream};

use crate::stream;

/// Enough for a scan of several tiles.
const LEN: usize = 12_000;

/// An output of each function.
struct Results {
    running: Buffer<i64>,
    turned: Buffer<i32>,
    chosen: Buffer<i32>,
    bins: Buffer<u64>,
    sums: Buffer<i64>,
    counts: Buffer<u64>,
}

impl Results {
    fn new(stream: &Stream) -> Result<Self> {
        Ok(Self {
            running: stream.upload(&[-1; LEN])?,
            turned: stream.upload(&[-1; LEN])?,
            chosen: stream.upload(&[-1; LEN])?,
            bins: stream.upload(&[9; 4])?,
            sums: stream.upload(&[-1; 4])?,
            counts: stream.upload(&[9; 4])?,
        })
    }

    fn queue(&mut self, x: &Buffer<i32>) -> Result<[Result<()>; 5]> {
        let (column, mut sums) = (x.matrix(LEN, 1)?, self.sums.matrix_mut(4, 1)?);
        Ok([
            scan(x, Scan::Inclusive, &mut self.running),
            transpose(&*x.matrix(LEN / 3, 3)?, &mut *self.turned.matrix_mut(3, LEN / 3)?),
            gather(x, x, -1, &mut self.chosen),
            count_labels(x, &mut self.bins),
            sums_by_label(&column, x, &mut sums, &mut self.counts),
        ])
    }

    /// The last element of each.
    fn ends(&self) -> Result<[i64; 6]> {
        Ok([
            self.running.to_vec()?[LEN - 1],
            self.turned.to_vec()?[LEN - 1].into(),
            self.chosen.to_vec()?[LEN - 1].into(),
            self.bins.to_vec()?[3] as i64,
            self.sums.to_vec()?[3],
            self.counts.to_vec()?[3] as i64,
        ])
    }
}

#[test]
fn both_sides_of_a_captured_overlap_follow_their_input_at_each_replay() -> Result<()> {
    let stream = stream()?;
    let mut x = stream.zeros::<i32>(LEN)?;
    let (mut left, mut right) = (Results::new(&stream)?, Results::new(&stream)?);
    let side = |results: &mut Results| results.queue(&x)?.into_iter().collect::<Result<()>>();
    let graph = stream
        .capture(|stream| stream.overlap(|_| side(&mut left), |_| side(&mut right)).map(drop))?;
    let n = LEN as i64;
    for (value, ends) in [(3, [3 * n, 3, 3, n, 3 * n, n]), (2, [2 * n, 2, 2, 0, 0, 0])] {
        x.fill(value)?;
        graph.replay()?;
        assert_eq!([left.ends()?, right.ends()?], [ends; 2]);
    }
    Ok(())
}

#[test]
fn an_input_of_another_stream_is_refused_and_changes_nothing() -> Result<()> {
    let mut results = Results::new(&stream()?)?;
    for result in results.queue(&stream()?.zeros(LEN)?)? {
        assert!(matches!(result.unwrap_err().cause(), Cause::WrongStream));
    }
    assert_eq!(results.ends()?, [-1, -1, -1, 9, -1, 9]);
    Ok(())
}
