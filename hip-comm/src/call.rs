use hip_rt::{DeviceArray, Pod};

use crate::arrays::Bytes;
use crate::plan::{Collective, Route};
use crate::reduction::Reduction;
use crate::{Message, Number, Op};

/// One rank's part in a collective, as a value, for [`Cards::run`](crate::Cards::run).
///
/// Each constructor stands for the [`Communicator`](crate::Communicator) method of its name, which
/// says what it does.
#[derive(Debug)]
#[must_use = "a call does nothing until it is run"]
pub struct Call<'a> {
    pub(crate) kind: Kind,
    /// The input and the output, or one array that is both, or one for each message.
    pub(crate) arrays: Vec<Bytes<'a, 2>>,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Collective(Collective),
    AllToAll { width: usize },
    Exchange(Vec<Route>),
}

impl<'a> Call<'a> {
    /// See [`Communicator::all_reduce`](crate::Communicator::all_reduce).
    pub fn all_reduce<T: Number, const D: usize, const E: usize>(
        input: &'a DeviceArray<T, D>,
        output: &'a mut DeviceArray<T, E>,
        op: Op,
    ) -> Self {
        Self::between(Collective::AllReduce(Reduction::new::<T>(op)), input, output)
    }

    /// See [`Communicator::all_reduce_in_place`](crate::Communicator::all_reduce_in_place).
    pub fn all_reduce_in_place<T: Number, const D: usize>(
        array: &'a mut DeviceArray<T, D>,
        op: Op,
    ) -> Self {
        Self::in_place(Collective::AllReduce(Reduction::new::<T>(op)), array)
    }

    /// See [`Communicator::reduce`](crate::Communicator::reduce).
    pub fn reduce<T: Number, const D: usize, const E: usize>(
        input: &'a DeviceArray<T, D>,
        output: &'a mut DeviceArray<T, E>,
        op: Op,
        root: usize,
    ) -> Self {
        Self::between(Collective::Reduce(Reduction::new::<T>(op), root), input, output)
    }

    /// See [`Communicator::reduce_in_place`](crate::Communicator::reduce_in_place).
    pub fn reduce_in_place<T: Number, const D: usize>(
        array: &'a mut DeviceArray<T, D>,
        op: Op,
        root: usize,
    ) -> Self {
        Self::in_place(Collective::Reduce(Reduction::new::<T>(op), root), array)
    }

    /// See [`Communicator::reduce_scatter`](crate::Communicator::reduce_scatter).
    pub fn reduce_scatter<T: Number, const D: usize, const E: usize>(
        input: &'a DeviceArray<T, D>,
        output: &'a mut DeviceArray<T, E>,
        op: Op,
    ) -> Self {
        Self::between(Collective::ReduceScatter(Reduction::new::<T>(op)), input, output)
    }

    /// See [`Communicator::reduce_scatter_in_place`](crate::Communicator::reduce_scatter_in_place).
    pub fn reduce_scatter_in_place<T: Number, const D: usize>(
        array: &'a mut DeviceArray<T, D>,
        op: Op,
    ) -> Self {
        Self::in_place(Collective::ReduceScatter(Reduction::new::<T>(op)), array)
    }

    /// See [`Communicator::broadcast`](crate::Communicator::broadcast).
    pub fn broadcast<T: Pod, const D: usize>(
        array: &'a mut DeviceArray<T, D>,
        root: usize,
    ) -> Self {
        Self::in_place(Collective::Broadcast { width: size_of::<T>(), root }, array)
    }

    /// See [`Communicator::all_gather`](crate::Communicator::all_gather).
    pub fn all_gather<T: Pod, const D: usize, const E: usize>(
        input: &'a DeviceArray<T, D>,
        output: &'a mut DeviceArray<T, E>,
    ) -> Self {
        Self::between(Collective::AllGather { width: size_of::<T>() }, input, output)
    }

    /// See [`Communicator::all_gather_in_place`](crate::Communicator::all_gather_in_place).
    pub fn all_gather_in_place<T: Pod, const D: usize>(array: &'a mut DeviceArray<T, D>) -> Self {
        Self::in_place(Collective::AllGather { width: size_of::<T>() }, array)
    }

    /// See [`Communicator::all_to_all`](crate::Communicator::all_to_all).
    pub fn all_to_all<T: Pod, const D: usize, const E: usize>(
        input: &'a DeviceArray<T, D>,
        output: &'a mut DeviceArray<T, E>,
    ) -> Self {
        let arrays = vec![Bytes::read(input), Bytes::write(output)];
        Self { kind: Kind::AllToAll { width: size_of::<T>() }, arrays }
    }

    /// See [`Communicator::exchange`](crate::Communicator::exchange).
    pub fn exchange(messages: impl IntoIterator<Item = Message<'a>>) -> Self {
        let (routes, arrays) =
            messages.into_iter().map(|message| (message.route, message.array)).unzip();
        Self { kind: Kind::Exchange(routes), arrays }
    }

    fn between<T: Pod, const D: usize, const E: usize>(
        collective: Collective,
        input: &'a DeviceArray<T, D>,
        output: &'a mut DeviceArray<T, E>,
    ) -> Self {
        let arrays = vec![Bytes::read(input), Bytes::write(output)];
        Self { kind: Kind::Collective(collective), arrays }
    }

    fn in_place<T: Pod, const D: usize>(
        collective: Collective,
        array: &'a mut DeviceArray<T, D>,
    ) -> Self {
        Self { kind: Kind::Collective(collective), arrays: vec![Bytes::write(array)] }
    }
}
