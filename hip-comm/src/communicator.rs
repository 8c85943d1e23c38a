use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use hip_rt::bytemuck::cast;
use hip_rt::{Cause, DeviceArray, Graph, Pod, Result, Stream};

use crate::agreement::{Header, History};
use crate::arrays::Packed;
use crate::link::Link;
use crate::plan::{Place, Plan, describe_pairs};
use crate::{Backend, Call, Id, Message, Number, Op, Options, rccl};

/// One rank of a job that has a process, or a thread, for each card.
///
/// It belongs to one [`Stream`], as its arrays must, and its calls take their place in that
/// stream's order. Arrays are slices or matrices; a matrix counts as its rows, one after another.
///
/// All ranks must make the same collective calls in the same order. A rank waits for its peers to
/// reach a call and compares it with theirs, unless [`Backend::Rccl`] has seen the loop before: then
/// the call is only queued. Dropping the communicator waits for its device.
///
/// # Errors
///
/// A call whose lengths, ranks or stream are wrong is refused, and changes nothing. Ranks that
/// disagree, a peer that misses the [deadline](Options::timeout) and a failure of the library end
/// the communicator: every later call fails too. If RCCL had to be aborted, so does every
/// wait for the stream, since its arrays then hold no results.
#[doc(alias = "ncclComm_t")]
pub struct Communicator {
    link: Box<dyn Link>,
    stream: Stream,
    place: Place,
    backend: Backend,
    all: History,
    pairs: HashMap<usize, History>,
    captures: u64,
    /// Why the ranks are no longer in step.
    ended: Option<String>,
}

impl Communicator {
    /// Joins the other `size - 1` ranks that have this id, on RCCL, and waits for them.
    ///
    /// # Errors
    ///
    /// If RCCL is missing or not the chosen back end, if two ranks have one card, or if a rank
    /// does not come in time.
    #[track_caller]
    #[doc(alias = "ncclCommInitRank")]
    pub fn join(
        stream: &Stream,
        id: &Id,
        rank: usize,
        size: usize,
        options: Options,
    ) -> Result<Self> {
        let ((backend, timeout), place) = (options.settle()?, Place { rank, size });
        place.check("the rank", rank)?;
        if backend == Backend::Host {
            let problem = "an id starts only RCCL or NCCL; the host back end, which is the one on \
                           `cpu`, starts from `Communicator::from_mpi` (feature `mpi`)";
            return Err(Cause::Invalid(problem.into()).into());
        }
        let link = rccl::Rank::join(stream, id.to_bytes(), place, timeout)?;
        Ok(Self::new(Box::new(link), stream, place, backend))
    }

    /// Starts on all ranks of an MPI communicator together, with its numbering. The program's own
    /// messages on `ranks` never mix with this communicator's.
    ///
    /// On [`Backend::Host`], calls must come from the thread that started MPI, unless that asked
    /// for `Threading::Multiple`.
    ///
    /// # Errors
    ///
    /// As for [`join`](Self::join), and if the ranks choose different back ends.
    #[cfg(feature = "mpi")]
    #[track_caller]
    pub fn from_mpi(
        stream: &Stream,
        ranks: &mpi::topology::SimpleCommunicator,
        options: Options,
    ) -> Result<Self> {
        let (backend, timeout) = options.settle()?;
        let link = crate::host::Rank::new(stream, ranks, timeout)?;
        let place = link.place();
        let mut staged = Self::new(Box::new(link), stream, place, Backend::Host);

        let id = match backend {
            Backend::Rccl if place.rank == 0 => Id::new().map(Id::to_bytes),
            Backend::Rccl => rccl::Library::get().map(|_| [0; 128]).map_err(Into::into),
            Backend::Host => Ok([0; 128]),
        };
        let able = if id.is_ok() { "" } else { ", which it cannot use" };
        let agreed = staged.agree(&format!("a start on the back end {backend:?}{able}"), true);
        let id = id?;
        agreed?;
        if backend == Backend::Host {
            return Ok(staged);
        }
        let id = Id::from_bytes(staged.link.gather(id)?[0]);
        Self::join(stream, &id, place.rank, place.size, options)
    }

    fn new(link: Box<dyn Link>, stream: &Stream, place: Place, backend: Backend) -> Self {
        let (all, pairs) = Default::default();
        Self { link, stream: stream.clone(), place, backend, all, pairs, captures: 0, ended: None }
    }

    /// This rank's number, from 0.
    pub fn rank(&self) -> usize {
        self.place.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.place.size
    }

    /// The stream that the calls queue on.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// What moves the data.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Changes the [deadline](Options::timeout), also for calls that are already queued.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.link.set_timeout(timeout);
    }

    /// Combines the ranks' inputs, element by element, into every rank's output of the same length.
    #[track_caller]
    #[doc(alias = "ncclAllReduce")]
    pub fn all_reduce<T: Number, const D: usize, const E: usize>(
        &mut self,
        input: &DeviceArray<T, D>,
        output: &mut DeviceArray<T, E>,
        op: Op,
    ) -> Result<()> {
        self.run(Call::all_reduce(input, output, op))
    }

    /// [`all_reduce`](Self::all_reduce) with one array as input and output.
    #[track_caller]
    pub fn all_reduce_in_place<T: Number, const D: usize>(
        &mut self,
        array: &mut DeviceArray<T, D>,
        op: Op,
    ) -> Result<()> {
        self.run(Call::all_reduce_in_place(array, op))
    }

    /// Combines the ranks' inputs into the output of `root`. The other ranks' outputs are left
    /// alone, and may be empty.
    #[track_caller]
    #[doc(alias = "ncclReduce")]
    pub fn reduce<T: Number, const D: usize, const E: usize>(
        &mut self,
        input: &DeviceArray<T, D>,
        output: &mut DeviceArray<T, E>,
        op: Op,
        root: usize,
    ) -> Result<()> {
        self.run(Call::reduce(input, output, op, root))
    }

    /// [`reduce`](Self::reduce) with one array as input and output.
    #[track_caller]
    pub fn reduce_in_place<T: Number, const D: usize>(
        &mut self,
        array: &mut DeviceArray<T, D>,
        op: Op,
        root: usize,
    ) -> Result<()> {
        self.run(Call::reduce_in_place(array, op, root))
    }

    /// Combines the ranks' inputs, splits the result into `size` equal shares, and gives each rank
    /// its share.
    #[track_caller]
    #[doc(alias = "ncclReduceScatter")]
    pub fn reduce_scatter<T: Number, const D: usize, const E: usize>(
        &mut self,
        input: &DeviceArray<T, D>,
        output: &mut DeviceArray<T, E>,
        op: Op,
    ) -> Result<()> {
        self.run(Call::reduce_scatter(input, output, op))
    }

    /// [`reduce_scatter`](Self::reduce_scatter) into this rank's share of the input.
    #[track_caller]
    pub fn reduce_scatter_in_place<T: Number, const D: usize>(
        &mut self,
        array: &mut DeviceArray<T, D>,
        op: Op,
    ) -> Result<()> {
        self.run(Call::reduce_scatter_in_place(array, op))
    }

    /// Copies the array of `root` into those of the other ranks.
    #[track_caller]
    #[doc(alias = "ncclBroadcast")]
    pub fn broadcast<T: Pod, const D: usize>(
        &mut self,
        array: &mut DeviceArray<T, D>,
        root: usize,
    ) -> Result<()> {
        self.run(Call::broadcast(array, root))
    }

    /// Copies all ranks' inputs, in order of rank, into every rank's output, which is `size` times
    /// as long.
    #[track_caller]
    #[doc(alias = "ncclAllGather")]
    pub fn all_gather<T: Pod, const D: usize, const E: usize>(
        &mut self,
        input: &DeviceArray<T, D>,
        output: &mut DeviceArray<T, E>,
    ) -> Result<()> {
        self.run(Call::all_gather(input, output))
    }

    /// [`all_gather`](Self::all_gather) from this rank's share of the output.
    #[track_caller]
    pub fn all_gather_in_place<T: Pod, const D: usize>(
        &mut self,
        array: &mut DeviceArray<T, D>,
    ) -> Result<()> {
        self.run(Call::all_gather_in_place(array))
    }

    /// Splits both arrays into `size` equal shares. Share `j` of rank `i`'s input becomes share `i`
    /// of rank `j`'s output. For shares that differ, use [`exchange`](Self::exchange).
    #[track_caller]
    #[doc(alias = "ncclAllToAll")]
    pub fn all_to_all<T: Pod, const D: usize, const E: usize>(
        &mut self,
        input: &DeviceArray<T, D>,
        output: &mut DeviceArray<T, E>,
    ) -> Result<()> {
        self.run(Call::all_to_all(input, output))
    }

    /// Makes sends and receives as one group, so that their order cannot deadlock.
    ///
    /// Only the ranks named take part. The next exchange of each that names this rank must have
    /// a receive for each send and a send for each receive, of the same lengths. Messages that go
    /// the same way between two ranks pair up in order. A rank may send to itself. An exchange may
    /// move nothing until all the ranks that it names have reached theirs.
    #[track_caller]
    #[doc(alias = "ncclGroupStart")]
    pub fn exchange<'a>(&mut self, messages: impl IntoIterator<Item = Message<'a>>) -> Result<()> {
        self.run(Call::exchange(messages))
    }

    /// An [`exchange`](Self::exchange) of one send.
    #[track_caller]
    pub fn send<T: Pod, const D: usize>(
        &mut self,
        array: &DeviceArray<T, D>,
        to: usize,
    ) -> Result<()> {
        self.exchange([Message::send(array, to)])
    }

    /// An [`exchange`](Self::exchange) of one receive.
    #[track_caller]
    pub fn receive<T: Pod, const D: usize>(
        &mut self,
        array: &mut DeviceArray<T, D>,
        from: usize,
    ) -> Result<()> {
        self.exchange([Message::receive(array, from)])
    }

    /// Waits until the streams of all ranks have finished the work queued before their barrier.
    #[track_caller]
    pub fn barrier(&mut self) -> Result<()> {
        self.admit(false)?;
        self.stream.synchronize()?;
        let agreed = self.agree("barrier", true);
        self.end_on_error(agreed)
    }

    /// On all ranks together: captures a graph that may hold this communicator's calls, as
    /// [`Stream::capture`] does. The ranks must then replay their graphs equally often.
    ///
    /// Nothing can check which graph a peer replays. So each graph gets connections of its own,
    /// on which it can meet only its counterparts. Opening them is as slow as a start.
    ///
    /// # Errors
    ///
    /// On [`Backend::Host`], and with the RCCL of a ROCm before 5.4.
    #[track_caller]
    pub fn capture(&mut self, queue: impl FnOnce(&mut Self) -> Result<()>) -> Result<Graph> {
        self.admit(false)?;
        self.link.admit_capture()?;
        self.captures += 1;
        let agreed = self.agree("capture", true);
        self.end_on_error(agreed)?;
        let opened = self.link.begin_capture();
        let _connections = self.end_on_error(opened)?;
        // The closure may have dropped an error, after which the ranks' graphs would differ.
        self.stream.clone().capture(|_| queue(self).and_then(|()| self.admit(true)))
    }

    /// Makes a call that is held as a value.
    #[track_caller]
    pub fn run(&mut self, call: Call<'_>) -> Result<()> {
        let plan = Plan::new(&call, self.place)?;
        let (mut arrays, capturing) = Packed::new(&self.stream, call.arrays)?;
        self.admit(capturing)?;
        let agreed = self.agree_on(&plan, capturing);
        self.end_on_error(agreed)?;
        // SAFETY: the plan is this call's, and a peer that disagrees is held back.
        let ran = unsafe { self.link.run(&plan, arrays.dense(), capturing) };
        self.end_on_error(ran)?;
        arrays.unpack()
    }

    #[track_caller]
    fn admit(&self, capturing: bool) -> Result<()> {
        if let Some(why) = &self.ended {
            return Err(Cause::Unavailable(format!("the communicator has ended: {why}")).into());
        }
        self.link.admit(capturing)
    }

    fn end_on_error<R>(&mut self, outcome: Result<R>) -> Result<R> {
        outcome.inspect_err(|error| self.ended = Some(error.cause().to_string()))
    }

    #[track_caller]
    fn agree_on(&mut self, plan: &Plan, capturing: bool) -> Result<()> {
        // A graph repeats its calls, so each must be known to be in the peers' graphs as well.
        // The host back end waits for its peers anyway.
        let always = capturing || self.backend == Backend::Host;
        let graph = if capturing { format!(" in graph {}", self.captures) } else { String::new() };
        match plan {
            Plan::Collective { collective, share, .. } => {
                let description = collective.describe(*share) + &graph;
                if !always {
                    // Or a peer's exchange could be predicted in the pair's history, and this call in
                    // that of all ranks.
                    let peers = Vec::from_iter(self.pairs.keys().copied());
                    self.agree_in_pairs(peers.into_iter().map(|peer| (peer, &description)), false)?;
                }
                self.agree(&description, always)
            }
            Plan::Exchange(messages) => {
                let pairs = describe_pairs(messages, self.place.rank).into_iter();
                self.agree_in_pairs(pairs.map(|(peer, what)| (peer, what + &graph)), always)
            }
        }
    }

    /// Compares a call with that of each of these peers, unless the two predicted it.
    #[track_caller]
    fn agree_in_pairs(
        &mut self,
        descriptions: impl Iterator<Item = (usize, impl AsRef<str>)>,
        always: bool,
    ) -> Result<()> {
        let mut ours = Vec::new();
        for (peer, description) in descriptions {
            let history = self.pairs.entry(peer).or_default();
            let (header, predicted) = history.record(description.as_ref());
            if always || !predicted {
                ours.push((peer, cast(header)));
            }
        }
        if !ours.is_empty() {
            for (theirs, (peer, ours)) in self.link.swap(&ours)?.into_iter().zip(ours) {
                cast::<_, Header>(ours).must_match(self.place.rank, &cast(theirs), peer)?;
            }
        }
        Ok(())
    }

    /// Compares a call of all ranks with theirs, unless it was predicted.
    #[track_caller]
    fn agree(&mut self, description: &str, always: bool) -> Result<()> {
        let (ours, predicted) = self.all.record(description);
        if always || !predicted {
            for (peer, theirs) in self.link.gather(cast(ours))?.into_iter().enumerate() {
                ours.must_match(self.place.rank, &cast(theirs), peer)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Communicator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place: Place { rank, size }, backend, stream, .. } = self;
        write!(f, "rank {rank} of {size} on {backend:?}, device {}", stream.device().index())
    }
}
