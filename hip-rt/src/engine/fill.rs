//! Fills without a kernel: the start of the first row is set, and copied to the rest.

use std::iter;
use std::ops::Range;
use std::sync::Arc;

use super::host_memory::HostMemory;
use super::lock;
use super::region::{Access, Region};
use super::submit::{Mode, Target, submit};
use crate::raw::Result;
use crate::raw::copy::End;
use crate::raw::memory::Kind;

/// The bytes of repeats that the host writes, at least and at most. Between them it is a power of
/// two, so that the cache has a block of the size.
const SOURCE_BYTES: (usize, usize) = (4 << 10, 64 << 10);
/// A source is only read, so a raw stream keeps this many to use again without a wait.
const KEPT_SOURCES: usize = 4;

/// Queues filling each row with repeats of `pattern`, of which it must hold a whole number.
pub fn fill(region: &Region, pattern: &[u8], mode: Mode) -> Result {
    let whole = region.end().with(region.span.as_line().unwrap_or(region.span));
    submit(region.stream(), mode, [region.used(Access::Write)], |target| {
        let (queue, span) = (target.queue(), whole.span);
        if span.bytes() == 0 {
            return Ok(());
        }
        let in_first_row = |bytes| whole.with(span.block(0..1, bytes));
        let rows = |rows| whole.with(span.row_block(rows));
        // SAFETY: each span is a part of the submitted region, and those of a copy are apart.
        unsafe {
            if !queue.try_memset(rows(0..1), pattern)? {
                let done = copy_from_host(target, rows(0..1), pattern)?;
                for next in doublings(done, span.width) {
                    queue.copy(in_first_row(next.clone()), in_first_row(0..next.len()))?;
                }
            }
            doublings(1, span.rows)
                .try_for_each(|next| queue.copy(rows(next.clone()), rows(0..next.len())))
        }
    })?
}

/// Fills the start of a line from pinned memory, and gives the bytes done.
///
/// # Safety
///
/// The line is the submission's to write.
unsafe fn copy_from_host(target: &Target<'_>, line: End, pattern: &[u8]) -> Result<usize> {
    let (least, most) = SOURCE_BYTES;
    let room = line.span.width.next_power_of_two().clamp(least, most).max(pattern.len());
    let filled = room / pattern.len() * pattern.len();
    let start = line.span.block(0..1, 0..filled.min(line.span.width));
    let copy = |source| {
        // SAFETY: the caller's promise, and the source is kept until the copy has run.
        unsafe { target.queue().copy(line.with(start), End::host(start.packed_at(source))) }
    };
    let new_source = || -> Result<HostMemory> {
        let source = HostMemory::uninit(target.stream.device, Kind::Host, room)?;
        let first = source.address().cast::<u8>();
        // SAFETY: the memory is ours, and each copy stays within `filled` bytes of it.
        unsafe {
            first.copy_from_nonoverlapping(pattern.as_ptr(), pattern.len());
            for next in doublings(pattern.len(), filled) {
                first.add(next.start).copy_from_nonoverlapping(first, next.len());
            }
        }
        Ok(source)
    };

    let key = (pattern.to_vec(), room);
    if target.is_capturing() {
        let known = target.record(|kept| kept.patterns.get(&key).map(HostMemory::address))?;
        if let Some(source) = known.flatten() {
            copy(source)?;
        } else {
            let source = new_source()?;
            let address = source.address();
            target.record(|kept| kept.patterns.insert(key, source))?;
            copy(address)?;
        }
    } else {
        let mut kept = lock(&target.raw().fill_sources);
        let known = kept.iter().position(|(other, _)| *other == key).and_then(|at| kept.remove(at));
        drop(kept);
        let source = known.map_or_else(new_source, |(_, source)| Ok(source))?;
        let copied = copy(source.address());
        source.move_fence(&Arc::new(target.raw().record_or_finish()?));
        if room <= most {
            let mut kept = lock(&target.raw().fill_sources);
            kept.push_front((key, source));
            kept.truncate(KEPT_SOURCES);
        }
        copied?;
    }
    Ok(start.width)
}

/// The ranges that grow `0..done` to `0..total`, each no longer than all before it.
fn doublings(done: usize, total: usize) -> impl Iterator<Item = Range<usize>> {
    let after = move |done: usize| (done < total).then(|| done..total.min(2 * done));
    iter::successors(after(done), move |last| after(last.end))
}
