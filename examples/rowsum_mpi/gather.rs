//! Carries a rank's results to rank 0: its report, then its sums in messages of bounded size.

use std::io::{Read, Seek, Write};

use anyhow::Result;
use mpi::traits::{Destination, Source};

use crate::rowsum::report::Report;

const MESSAGE_BYTES: u64 = 4 << 20;

pub fn send(
    root: &impl Destination,
    report: &Report,
    sums: Option<impl Read + Seek>,
) -> Result<()> {
    root.send(&serde_json::to_vec(report)?[..]);
    if let Some(mut sums) = sums {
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

/// Appends what `rank` sends to `report` and `output`.
pub fn receive(
    rank: &impl Source,
    report: &mut Report,
    mut output: Option<impl Write>,
) -> Result<()> {
    let next = || rank.receive_vec::<u8>().0;
    merge(report, serde_json::from_slice(&next())?);
    for sums in std::iter::repeat_with(next).take_while(|message| !message.is_empty()) {
        if let Some(output) = &mut output {
            output.write_all(&sums)?;
        }
    }
    Ok(())
}

/// Ranks work side by side, so the slowest sets each time.
fn merge(report: &mut Report, next: Report) {
    report.devices.extend(next.devices);
    report.pieces += next.pieces;
    report.fill = report.fill.max(next.fill);
    report.sum = report.sum.max(next.sum);
    report.in_place = report.in_place.max(next.in_place);
    report.open_to_sums = report.open_to_sums.max(next.open_to_sums);
    report.plain_loop = report.plain_loop.max(next.plain_loop);
    for (shown, more) in [
        (&mut report.first_sums, next.first_sums),
        (&mut report.first_elements, next.first_elements),
    ] {
        shown.extend(more);
        shown.truncate(5);
    }
    if let Some((count, first)) = next.failures {
        report.failures.get_or_insert((0, first)).0 += count;
    }
}
