//! Copies between two regions that the device can reach.

use super::region::{Access, Region};
use super::submit::{Mode, Refusal, submit, submit_all};

/// Queues a copy on the stream of `to`. The two have one shape, and share no byte.
pub fn copy(to: &Region, from: &Region) -> Result<(), Refusal> {
    let uses = [to.used(Access::Write), from.used(Access::Read)];
    // SAFETY: both regions are submitted.
    Ok(submit(to.stream(), Mode::Capturable, uses, |target| unsafe {
        target.queue().copy(to.end(), from.end())
    })??)
}

/// Queues a copy between lines of one length and of any two streams, in the order of both.
pub fn copy_between_streams(to: &Region, from: &Region) -> Result<(), Refusal> {
    let (writer, reader) = (to.stream(), from.stream());
    if writer == reader
        || (from.allocation().is_shared() && writer.device.ordinal == reader.device.ordinal)
    {
        return copy(to, from);
    }
    if to.allocation().host().or(from.allocation().host()).is_some() {
        reader.device.must_be(writer.device)?;
    }
    let parts = [(writer, [to.used(Access::Write)]), (reader, [from.used(Access::Read)])];
    Ok(submit_all(Mode::Live, parts, |targets| {
        let (writer, reader) = (targets[0], targets[1].raw());
        writer.raw().follow(reader)?;
        // SAFETY: both regions are submitted, and the copy is ordered on both streams.
        let copied =
            unsafe { writer.queue().copy_from_peer(to.end(), from.end(), reader.device.ordinal) };
        copied.and(reader.follow(writer.raw()))
    })??)
}
