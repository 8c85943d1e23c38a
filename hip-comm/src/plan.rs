//! Checks a call's lengths and ranks, and says which bytes go where. Every back end runs these plans.

use std::collections::BTreeMap;
use std::fmt::Write;

use hip_rt::Cause;

use crate::Call;
use crate::arrays::Part;
use crate::call::Kind;
use crate::reduction::Reduction;

/// `width` is the size of an element, and the number beside a reduction is the root.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Collective {
    AllReduce(Reduction),
    Reduce(Reduction, usize),
    ReduceScatter(Reduction),
    Broadcast { width: usize, root: usize },
    AllGather { width: usize },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub peer: usize,
    pub sends: bool,
    pub width: usize,
}

pub(crate) enum Plan {
    Collective {
        collective: Collective,
        /// The bytes of one rank's share. The input or the output may hold a share for each rank.
        share: usize,
        input: Option<Part>,
        output: Option<Part>,
    },
    Exchange(Vec<(Route, Part)>),
}

/// A rank's place in its communicator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub rank: usize,
    pub size: usize,
}

impl Place {
    pub fn check(self, role: &str, rank: usize) -> Result<(), Cause> {
        if rank < self.size {
            return Ok(());
        }
        Err(Cause::Invalid(format!("{role} is {rank}, but there are {} ranks", self.size)))
    }

    /// The bytes of one share of an array that holds a share for each rank.
    fn share_of(self, call: &str, bytes: usize, width: usize) -> Result<usize, Cause> {
        let (len, ranks) = (bytes / width, self.size);
        if len % ranks == 0 {
            return Ok(bytes / ranks);
        }
        Err(Cause::Shape(format!("{call} cannot split {len} elements evenly among {ranks} ranks")))
    }
}

impl Collective {
    fn name(&self) -> &'static str {
        match self {
            Self::AllReduce(_) => "all_reduce",
            Self::Reduce(..) => "reduce",
            Self::ReduceScatter(_) => "reduce_scatter",
            Self::Broadcast { .. } => "broadcast",
            Self::AllGather { .. } => "all_gather",
        }
    }

    pub fn reduction(&self) -> Option<&Reduction> {
        match self {
            Self::AllReduce(how) | Self::Reduce(how, _) | Self::ReduceScatter(how) => Some(how),
            Self::Broadcast { .. } | Self::AllGather { .. } => None,
        }
    }

    pub fn width(&self) -> usize {
        match *self {
            Self::AllReduce(how) | Self::Reduce(how, _) | Self::ReduceScatter(how) => how.width,
            Self::Broadcast { width, .. } | Self::AllGather { width } => width,
        }
    }

    fn root(&self) -> Option<usize> {
        match *self {
            Self::Reduce(_, root) | Self::Broadcast { root, .. } => Some(root),
            _ => None,
        }
    }

    /// All that the ranks must agree on, in words.
    pub fn describe(&self, share: usize) -> String {
        let (name, width) = (self.name(), self.width());
        let mut text = format!("{name} of {} ", share / width);
        let _ = match self.reduction() {
            Some(reduction) => write!(text, "{reduction}"),
            None => write!(text, "x {width} bytes"),
        };
        if let Some(root) = self.root() {
            let _ = write!(text, ", root {root}");
        }
        text
    }

    fn plan(self, lengths: &[usize], place: Place) -> Result<Plan, Cause> {
        let (name, width, last) = (self.name(), self.width(), lengths.len() - 1);
        if let Some(root) = self.root() {
            place.check("the root", root)?;
        }
        let is_root = self.root() == Some(place.rank);
        // How many shares the input and the output hold on this rank.
        let (inputs, outputs) = match self {
            Self::AllReduce(_) => (1, 1),
            Self::Reduce(..) => (1, usize::from(is_root)),
            Self::ReduceScatter(_) => (place.size, 1),
            Self::Broadcast { .. } => (usize::from(is_root), usize::from(!is_root)),
            Self::AllGather { .. } => (1, place.size),
        };
        let in_place = last == 0;
        let splits = inputs > 1 || (in_place && outputs > 1);
        let share = if splits { place.share_of(name, lengths[0], width)? } else { lengths[0] };
        if !in_place && outputs > 0 {
            check_output(name, lengths, share as u128 * outputs as u128, width)?;
        }
        // In place, a single share is this rank's part of the array.
        let start = if in_place && splits { place.rank * share } else { 0 };
        let part = |array, shares| match shares {
            0 => None,
            1 => Some(Part { array, bytes: start..start + share }),
            _ => Some(Part { array, bytes: 0..shares * share }),
        };
        let (input, output) = (part(0, inputs), part(last, outputs));
        Ok(Plan::Collective { collective: self, share, input, output })
    }
}

fn check_output(call: &str, lengths: &[usize], bytes: u128, width: usize) -> Result<(), Cause> {
    if lengths[1] as u128 == bytes {
        return Ok(());
    }
    let (input, output, needed) = (lengths[0] / width, lengths[1] / width, bytes / width as u128);
    Err(Cause::Shape(format!(
        "{call} of {input} elements needs an output of {needed}, but it has {output}"
    )))
}

impl Plan {
    pub fn new(call: &Call<'_>, place: Place) -> Result<Self, Cause> {
        let lengths: Vec<_> = call.arrays.iter().map(|array| array.get().len()).collect();
        match call.kind {
            Kind::Collective(collective) => collective.plan(&lengths, place),
            // RCCL and NCCL spell their own all-to-all differently, and NCCL's is recent.
            Kind::AllToAll { width } => {
                let share = place.share_of("all_to_all", lengths[0], width)?;
                check_output("all_to_all", &lengths, lengths[0] as u128, width)?;
                let pair = |peer: usize| {
                    [0, 1].map(|array| {
                        let bytes = peer * share..(peer + 1) * share;
                        (Route { peer, sends: array == 0, width }, Part { array, bytes })
                    })
                };
                Ok(Self::Exchange((0..place.size).flat_map(pair).collect()))
            }
            Kind::Exchange(ref routes) => {
                routes.iter().try_for_each(|route| place.check("a peer", route.peer))?;
                let parts = (0..).zip(lengths).map(|(array, len)| Part { array, bytes: 0..len });
                let messages: Vec<_> = routes.iter().copied().zip(parts).collect();
                check_own(&messages, place.rank)?;
                Ok(Self::Exchange(messages))
            }
        }
    }
}

/// The sizes of the messages between a rank and one peer, in order.
#[derive(Default)]
struct Traffic {
    sent: String,
    received: String,
}

fn traffic(messages: &[(Route, Part)]) -> BTreeMap<usize, Traffic> {
    let mut peers = BTreeMap::<_, Traffic>::new();
    for (route, part) in messages {
        let traffic = peers.entry(route.peer).or_default();
        let list = if route.sends { &mut traffic.sent } else { &mut traffic.received };
        let comma = if list.is_empty() { "" } else { ", " };
        let _ = write!(list, "{comma}{} x {} bytes", part.bytes.len() / route.width, route.width);
    }
    peers
}

fn check_own(messages: &[(Route, Part)], rank: usize) -> Result<(), Cause> {
    let own: Vec<_> = messages.iter().filter(|(route, _)| route.peer == rank).cloned().collect();
    match traffic(&own).remove(&rank) {
        Some(Traffic { sent, received }) if sent != received => Err(Cause::Shape(format!(
            "rank {rank} sends [{sent}] to itself, but receives [{received}]"
        ))),
        _ => Ok(()),
    }
}

/// For each other rank in an exchange, what the two must agree on, in words that both would choose.
pub(crate) fn describe_pairs(messages: &[(Route, Part)], rank: usize) -> Vec<(usize, String)> {
    let others = traffic(messages).into_iter().filter(|(peer, _)| *peer != rank);
    let describe = |(peer, Traffic { sent, received })| {
        let (low, high) = (rank.min(peer), rank.max(peer));
        let (up, down) = if rank == low { (sent, received) } else { (received, sent) };
        (peer, format!("an exchange of [{up}] from rank {low} and [{down}] from rank {high}"))
    };
    others.map(describe).collect()
}
