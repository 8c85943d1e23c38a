//! Keeps ranks that disagree on a call from meeting in the library, where one could write past the
//! end of the other's array.
//!
//! Ranks compare a [`Header`] before a call, which makes each wait for the others' hosts. A loop
//! avoids that wait: all ranks predict the next call from the history that they share, and one
//! whose call is the predicted one goes ahead. Of two different calls at most one is predicted, so
//! the other is held back in a comparison that cannot succeed.

use std::collections::HashMap;

use hip_rt::Cause;
use hip_rt::bytemuck::{Pod, Zeroable};

/// The number of calls from which the next is predicted.
const CONTEXT: usize = 4;
/// A history forgets all when it has this many predictions.
const PREDICTIONS: usize = 4096;

/// What ranks compare. Its size is fixed, so the comparison is safe whatever they disagree on.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Header {
    /// How many calls came before.
    number: u64,
    /// Of the whole description.
    hash: u64,
    /// The start of the description, padded with zeros.
    text: [u8; 112],
}

// SAFETY: its fields are integers, with no padding.
unsafe impl Zeroable for Header {}
// SAFETY: as above.
unsafe impl Pod for Header {}

impl Header {
    pub fn new(number: u64, description: &str) -> Self {
        // FNV-1a, since ranks may be built by compilers whose own hashers differ.
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = description.bytes().fold(0xcbf2_9ce4_8422_2325, mix);
        let mut text = [0; 112];
        text.iter_mut().zip(description.bytes()).for_each(|(to, byte)| *to = byte);
        Self { number, hash, text }
    }

    pub fn must_match(&self, rank: usize, other: &Self, peer: usize) -> Result<(), Cause> {
        if self == other {
            return Ok(());
        }
        let [ours, theirs] = [self, other].map(|header| {
            let text = String::from_utf8_lossy(&header.text);
            let text = text.trim_end_matches('\0');
            let cut = if text.len() == header.text.len() { "..." } else { "" };
            match self.number == other.number {
                true => format!("{text}{cut}"),
                false => format!("{text}{cut} as its call {}", header.number + 1),
            }
        });
        Err(disagreement(rank, &ours, peer, &theirs))
    }
}

pub(crate) fn disagreement(rank: usize, ours: &str, peer: usize, theirs: &str) -> Cause {
    Cause::Invalid(format!(
        "the ranks disagree: rank {rank} calls {ours}, but rank {peer} calls {theirs}"
    ))
}

/// The calls that a set of ranks has made together: all ranks, or a pair. A pair's has its
/// exchanges, and the collectives since the first of them.
#[derive(Default)]
pub(crate) struct History {
    calls: u64,
    recent: [u64; CONTEXT],
    followers: HashMap<[u64; CONTEXT], u64>,
}

impl History {
    /// Records a call, and gives its header and whether it was predicted.
    pub fn record(&mut self, description: &str) -> (Header, bool) {
        let header = Header::new(self.calls, description);
        if self.followers.len() == PREDICTIONS {
            self.followers.clear();
        }
        let predicted = self.followers.insert(self.recent, header.hash) == Some(header.hash);
        self.calls += 1;
        self.recent.rotate_left(1);
        self.recent[CONTEXT - 1] = header.hash;
        (header, predicted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(calls: &[&str]) -> History {
        let mut history = History::default();
        calls.iter().for_each(|call| _ = history.record(call));
        history
    }

    #[test]
    fn a_loop_is_predicted_from_its_third_round() {
        let round = ["a", "a", "a", "b", "a", "c"];
        let mut history = after(&round.repeat(2));
        assert!(round.repeat(3).iter().all(|call| history.record(call).1));
        assert!(!history.record("c").1);
    }

    #[test]
    fn at_most_one_call_is_predicted_after_any_history() {
        let (mut random, names) = (fastrand::Rng::with_seed(1), ["a", "b", "c"]);
        let mut with_prediction = 0;
        for len in 0..200 {
            let calls: Vec<_> = (0..len).map(|_| names[random.usize(..3)]).collect();
            let predicted = names.iter().filter(|call| after(&calls).record(call).1).count();
            assert!(predicted <= 1, "{calls:?}");
            with_prediction += predicted;
        }
        assert!(with_prediction > 50);
    }

    #[test]
    fn a_history_is_bounded() {
        let mut history = History::default();
        (0..3 * PREDICTIONS).for_each(|call| _ = history.record(&call.to_string()));
        assert!(history.followers.len() <= PREDICTIONS);
    }

    #[test]
    fn headers_differ_in_number_and_beyond_their_text() {
        let long = "x".repeat(200);
        let header = Header::new(0, &long);
        assert!(header.must_match(0, &Header::new(0, &long), 1).is_ok());
        assert!(header.must_match(0, &Header::new(0, &format!("{long}y")), 1).is_err());
        let error = Header::new(0, "a").must_match(0, &Header::new(1, "a"), 1).unwrap_err();
        assert!(error.to_string().ends_with("a as its call 1, but rank 1 calls a as its call 2"));
    }
}
