//! Runs a rank's plans over MPI. Data goes through pinned buffers, so MPI need not know the GPU.

use std::any::Any;
use std::mem;
use std::ops::Range;
use std::time::Duration;

use hip_rt::bytemuck::cast_slice_mut;
use hip_rt::{Cause, HostBuffer, Result, Stream};
use mpi::topology::SimpleCommunicator;

use super::peers::{self, Peers, Transfer};
use crate::arrays::{Dense, Part};
use crate::link::{Link, NOTE, Note};
use crate::plan::{Collective, Place, Plan, Route};

/// How much of a share or a message moves at once. It bounds the pinned memory, and keeps counts
/// within MPI's `int`.
const PIECE: usize = 4 << 20;

pub(crate) struct Rank {
    peers: Peers,
    stream: Stream,
    /// For what leaves and what arrives. They are kept between calls.
    buffers: Option<[HostBuffer<u8>; 2]>,
}

impl Rank {
    #[track_caller]
    pub fn new(stream: &Stream, ranks: &SimpleCommunicator, timeout: Duration) -> Result<Self> {
        Ok(Self { peers: Peers::new(ranks, timeout)?, stream: stream.clone(), buffers: None })
    }

    pub fn place(&self) -> Place {
        self.peers.place
    }

    fn take_buffers(&mut self, lengths: [usize; 2]) -> Result<[HostBuffer<u8>; 2]> {
        let old = self.buffers.take().map_or([None, None], |buffers| buffers.map(Some));
        let [outgoing, incoming] = old;
        let at_least = |old: Option<HostBuffer<u8>>, len: usize| match old {
            Some(buffer) if buffer.len() >= len => Ok(buffer),
            _ => self.stream.pinned(len.next_power_of_two()),
        };
        Ok([at_least(outgoing, lengths[0])?, at_least(incoming, lengths[1])?])
    }

    /// Passes on how MPI fared with `memory`, which it may still use after an error.
    #[track_caller]
    fn reclaim<M>(&mut self, outcome: Result<(), Cause>, memory: M) -> Result<M> {
        if let Err(cause) = outcome {
            self.peers.abandon();
            mem::forget(memory);
            return Err(cause.into());
        }
        Ok(memory)
    }

    /// Runs a collective on the bytes `piece` of each share.
    ///
    /// # Safety
    ///
    /// As for [`Link::run`].
    #[track_caller]
    unsafe fn collective(
        &mut self,
        (collective, share): (Collective, usize),
        [input, output]: [&Option<Part>; 2],
        piece: Range<usize>,
        arrays: &mut Dense<'_>,
    ) -> Result<()> {
        let (len, size) = (piece.len(), self.peers.place.size);
        let shares = [input, output].map(|part| part.as_ref().map_or(0, |p| p.bytes.len() / share));
        let [sent, received] = shares.map(|shares| shares * len);
        let [mut outgoing, mut incoming] = self.take_buffers([sent, received])?;
        if let Some(input) = input {
            let from = arrays.read(input)?.matrix(shares[0], share)?.block(.., piece.clone())?;
            outgoing.pitched_mut(shares[0], len, len)?.copy_from(&from)?;
        }
        let outcome = {
            let (mut from, mut to) = (outgoing.write()?, incoming.write()?);
            if let Some(reduction) = collective.reduction() {
                reduction.prepare(&mut from[..sent], size);
            }
            // SAFETY: the caller's promise, and the buffers have the shares.
            unsafe { self.peers.collective(collective, len, from.as_mut_ptr(), to.as_mut_ptr()) }
        };
        let mut buffers = self.reclaim(outcome, [outgoing, incoming])?;
        if let Some(output) = output {
            if let Some(reduction) = collective.reduction() {
                reduction.finish(&mut buffers[1].write()?[..received], size);
            }
            let mut to = arrays.write(output)?.into_matrix(shares[1], share)?;
            to.block_mut(.., piece)?.copy_from(&*buffers[1].pitched(shares[1], len, len)?)?;
        }
        self.buffers = Some(buffers);
        Ok(())
    }

    /// Moves the piece of each message that starts at byte `start`.
    ///
    /// # Safety
    ///
    /// As for [`Link::run`].
    #[track_caller]
    unsafe fn exchange(
        &mut self,
        messages: &[(Route, Part)],
        start: usize,
        arrays: &mut Dense<'_>,
    ) -> Result<()> {
        // Each piece, and its place in the buffer of its direction.
        let (mut pieces, mut ends) = (Vec::new(), [0, 0]);
        for (route, Part { array, bytes }) in messages.iter().filter(|m| m.1.bytes.len() > start) {
            let bytes = bytes.start + start..bytes.end.min(bytes.start + start + PIECE);
            let end = &mut ends[usize::from(!route.sends)];
            let staged = *end..*end + bytes.len();
            *end = staged.end;
            pieces.push((route, Part { array: *array, bytes }, staged));
        }
        let [mut outgoing, mut incoming] = self.take_buffers(ends)?;
        for (_, part, staged) in pieces.iter().filter(|(route, ..)| route.sends) {
            outgoing.slice_mut(staged.clone())?.copy_from(&*arrays.read(part)?)?;
        }
        let outcome = {
            let (mut from, mut to) = (outgoing.write()?, incoming.write()?);
            let (from, to) = (from.as_mut_ptr(), to.as_mut_ptr());
            let transfers = pieces.iter().map(|&(&Route { peer, sends, .. }, _, ref staged)| {
                let address = if sends { from } else { to }.wrapping_add(staged.start);
                Transfer { peer, sends, address, len: staged.len() }
            });
            // SAFETY: the caller's promise, and the pieces lie apart in the buffers.
            unsafe { self.peers.exchange(&transfers.collect::<Vec<_>>()) }
        };
        let buffers = self.reclaim(outcome, [outgoing, incoming])?;
        for (_, part, staged) in pieces.into_iter().filter(|(route, ..)| !route.sends) {
            arrays.write(&part)?.copy_from(&*buffers[1].slice(staged)?)?;
        }
        self.buffers = Some(buffers);
        Ok(())
    }
}

impl Link for Rank {
    fn admit(&self, capturing: bool) -> Result<()> {
        if capturing { self.admit_capture() } else { Ok(peers::admit()?) }
    }

    fn gather(&mut self, note: Note) -> Result<Vec<Note>> {
        let (mut ours, mut all) = (note.to_vec(), vec![[0; NOTE]; self.peers.place.size]);
        let (from, to) = (ours.as_mut_ptr(), cast_slice_mut::<_, u8>(&mut all).as_mut_ptr());
        // SAFETY: a rank's first call of MPI for any collective is this one, of this size.
        let outcome =
            unsafe { self.peers.collective(Collective::AllGather { width: 1 }, NOTE, from, to) };
        Ok(self.reclaim(outcome, (ours, all))?.1)
    }

    fn swap(&mut self, notes: &[(usize, Note)]) -> Result<Vec<Note>> {
        // What is sent to each peer, and room for its answer.
        let mut pairs: Vec<_> = notes.iter().map(|(_, note)| [*note; 2]).collect();
        let mut transfers = Vec::new();
        for (&(peer, _), [ours, theirs]) in notes.iter().zip(&mut pairs) {
            transfers.push(Transfer { peer, sends: true, address: ours.as_mut_ptr(), len: NOTE });
            transfers.push(Transfer {
                peer,
                sends: false,
                address: theirs.as_mut_ptr(),
                len: NOTE,
            });
        }
        // SAFETY: a peer's first message of any exchange is a note as well.
        let outcome = unsafe { self.peers.exchange(&transfers) };
        Ok(self.reclaim(outcome, pairs)?.into_iter().map(|[_, theirs]| theirs).collect())
    }

    unsafe fn run(&mut self, plan: &Plan, mut arrays: Dense<'_>, _: bool) -> Result<()> {
        match plan {
            &Plan::Collective { collective, share, ref input, ref output } => {
                for start in (0..share).step_by(PIECE) {
                    let (parts, piece) = ([input, output], start..share.min(start + PIECE));
                    // SAFETY: the caller's promise.
                    unsafe { self.collective((collective, share), parts, piece, &mut arrays) }?;
                }
            }
            Plan::Exchange(messages) => {
                let longest = messages.iter().map(|(_, part)| part.bytes.len()).max();
                for start in (0..longest.unwrap_or(0)).step_by(PIECE) {
                    // SAFETY: the caller's promise.
                    unsafe { self.exchange(messages, start, &mut arrays) }?;
                }
            }
        }
        Ok(())
    }

    fn admit_capture(&self) -> Result<()> {
        Err(cannot_capture().into())
    }

    fn begin_capture(&mut self) -> Result<Box<dyn Any>> {
        Err(cannot_capture().into())
    }

    fn set_timeout(&mut self, timeout: Duration) {
        self.peers.timeout = timeout;
    }
}

fn cannot_capture() -> Cause {
    Cause::Invalid("a graph cannot hold calls of the host back end, which waits for MPI".into())
}
