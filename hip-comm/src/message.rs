use hip_rt::{DeviceArray, Pod};

use crate::arrays::Bytes;
use crate::plan::Route;

/// A send or a receive, for [`Communicator::exchange`](crate::Communicator::exchange).
#[derive(Debug)]
#[must_use = "a message does nothing outside an exchange"]
pub struct Message<'a> {
    pub(crate) route: Route,
    pub(crate) array: Bytes<'a, 2>,
}

impl<'a> Message<'a> {
    /// Sends all of `array` to the rank `to`.
    #[doc(alias = "ncclSend")]
    pub fn send<T: Pod, const D: usize>(array: &'a DeviceArray<T, D>, to: usize) -> Self {
        let route = Route { peer: to, sends: true, width: size_of::<T>() };
        Self { route, array: Bytes::read(array) }
    }

    /// Fills all of `array` from the rank `from`.
    #[doc(alias = "ncclRecv")]
    pub fn receive<T: Pod, const D: usize>(array: &'a mut DeviceArray<T, D>, from: usize) -> Self {
        let route = Route { peer: from, sends: false, width: size_of::<T>() };
        Self { route, array: Bytes::write(array) }
    }
}
