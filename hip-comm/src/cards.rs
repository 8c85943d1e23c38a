use std::fmt;
use std::sync::Arc;

use hip_rt::{Cause, Result, Stream};

use crate::agreement::disagreement;
use crate::arrays::Packed;
use crate::plan::{Place, Plan, describe_pairs};
use crate::rccl::{self, Backlog, Handle, Side, Watchdog};
use crate::{Backend, Call, Options, host};

/// Several cards that one thread drives, each as a rank. It needs neither MPI nor an id.
///
/// ```
/// use hip_comm::{Call, Cards, Op, Options};
/// use hip_rt::{Device, Result};
///
/// let streams = (0..Device::count()?).map(|card| Device::new(card)?.stream());
/// let streams = streams.collect::<Result<Vec<_>>>()?;
/// let mut cards = Cards::new(&streams, Options::new())?;
///
/// let arrays = streams.iter().map(|stream| stream.upload(&[1, 2]));
/// let mut arrays = arrays.collect::<Result<Vec<_>>>()?;
/// cards.run(arrays.iter_mut().map(|array| Call::all_reduce_in_place(array, Op::Sum)))?;
/// let count = streams.len() as i32;
/// assert_eq!(arrays[0].to_vec()?, [count, 2 * count]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct Cards {
    streams: Vec<Stream>,
    /// One for each stream, or none on the host back end.
    handles: Vec<Arc<Handle>>,
    backlogs: Vec<Backlog>,
}

impl Cards {
    /// Makes rank `i` of `streams[i]`.
    ///
    /// # Errors
    ///
    /// If there is no stream. On [`Backend::Rccl`], if that is missing or two streams have one card.
    #[track_caller]
    #[doc(alias = "ncclCommInitAll")]
    pub fn new(streams: &[Stream], options: Options) -> Result<Self> {
        let (backend, timeout) = options.settle()?;
        if streams.is_empty() {
            return Err(Cause::Invalid("`Cards` needs at least one stream".into()).into());
        }
        let mut handles = Vec::new();
        if backend == Backend::Rccl {
            let watchdog = Watchdog::start(streams, timeout)?;
            for (rank, device) in streams.iter().map(Stream::device).enumerate() {
                if streams[..rank].iter().any(|earlier| earlier.device() == device) {
                    let card = device.index();
                    let problem = format!("two ranks have card {card}; only `Backend::Host` can");
                    return Err(Cause::Invalid(problem).into());
                }
            }
            handles = Handle::for_cards(&watchdog, streams)?;
        }
        let backlogs = handles.iter().map(|_| Backlog::default()).collect();
        Ok(Self { streams: streams.to_vec(), handles, backlogs })
    }

    /// The ranks' streams.
    pub fn streams(&self) -> &[Stream] {
        &self.streams
    }

    /// What moves the data.
    pub fn backend(&self) -> Backend {
        if self.handles.is_empty() { Backend::Host } else { Backend::Rccl }
    }

    /// Makes one call for each rank, in order of rank. In an exchange, a rank that takes no part
    /// has one with no messages.
    ///
    /// # Errors
    ///
    /// Calls that are wrong or that disagree are refused, and change nothing. So is a capture:
    /// one thread that replays several cards' graphs can deadlock.
    #[track_caller]
    pub fn run<'a>(&mut self, calls: impl IntoIterator<Item = Call<'a>>) -> Result<()> {
        let size = self.streams.len();
        let calls: Vec<_> = calls.into_iter().take(size + 1).collect();
        if calls.len() != size {
            let given = if calls.len() > size { "more".into() } else { calls.len().to_string() };
            return Err(Cause::Shape(format!("{size} ranks need {size} calls, not {given}")).into());
        }
        let plans = (0..).zip(&calls).map(|(rank, call)| Plan::new(call, Place { rank, size }));
        let plans = plans.collect::<Result<Vec<_>, _>>()?;
        check_agreement(&plans)?;

        let mut packed = Vec::new();
        for (stream, call) in self.streams.iter().zip(calls) {
            let (arrays, capturing) = Packed::new(stream, call.arrays)?;
            if capturing {
                return Err(Cause::Invalid("a graph cannot hold calls of `Cards`".into()).into());
            }
            packed.push(arrays);
        }
        for (backlog, stream) in self.backlogs.iter_mut().zip(&self.streams) {
            backlog.make_room(stream)?;
        }
        let dense = packed.iter_mut().map(Packed::dense);
        if self.handles.is_empty() {
            host::copies::run(&plans, &mut dense.collect::<Vec<_>>())?;
        } else {
            let sides = self.handles.iter().zip(&self.streams).zip(&plans).zip(dense);
            let sides = sides.map(|(((handle, stream), plan), arrays)| Side {
                handle,
                stream,
                plan,
                arrays,
            });
            // SAFETY: these are all the ranks, and their plans agree.
            unsafe { rccl::queue(&mut sides.collect::<Vec<_>>()) }?;
        }
        packed.into_iter().try_for_each(Packed::unpack)
    }
}

fn check_agreement(plans: &[Plan]) -> Result<(), Cause> {
    // What each rank does with each.
    let describe = |(rank, plan): (usize, &Plan)| match plan {
        Plan::Collective { collective, share, .. } => {
            vec![collective.describe(*share); plans.len()]
        }
        Plan::Exchange(messages) => {
            let mut texts = vec!["an exchange without the other".to_owned(); plans.len()];
            describe_pairs(messages, rank).into_iter().for_each(|(peer, text)| texts[peer] = text);
            texts
        }
    };
    let texts: Vec<_> = plans.iter().enumerate().map(describe).collect();
    for (rank, peer) in (0..plans.len()).flat_map(|peer| (0..peer).map(move |rank| (rank, peer))) {
        let (ours, theirs) = (&texts[rank][peer], &texts[peer][rank]);
        if ours != theirs {
            return Err(disagreement(rank, ours, peer, theirs));
        }
    }
    Ok(())
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cards on {:?}", self.streams.len(), self.backend())
    }
}
