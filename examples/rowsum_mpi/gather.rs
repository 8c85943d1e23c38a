//! Carries a rank's outcome to rank 0: the summary, then the sums in messages of bounded size.

use std::io::{Read, Seek};

use anyhow::Result;
use mpi::traits::{Destination, Source};

use crate::shared::outcome::Outcome;

const MESSAGE_BYTES: u64 = 4 << 20;

pub fn send(root: &impl Destination, outcome: Outcome) -> Result<()> {
    root.send(&serde_json::to_vec(&outcome)?[..]);
    if let Some(mut sums) = outcome.sums {
        sums.rewind()?;
        let mut message = Vec::new();
        while sums.by_ref().take(MESSAGE_BYTES).read_to_end(&mut message)? > 0 {
            root.send(&message[..]);
            message.clear();
        }
    }
    // An empty message marks the end.
    root.send::<[u8]>(&[]);
    Ok(())
}

/// Appends what `rank` sends to `outcome`.
pub fn receive(rank: &impl Source, outcome: &mut Outcome) -> Result<()> {
    let next = || rank.receive_vec::<u8>().0;
    outcome.merge(serde_json::from_slice(&next())?);
    let mut messages = std::iter::repeat_with(next).take_while(|message| !message.is_empty());
    messages.try_for_each(|sums| outcome.keep(&sums))
}
