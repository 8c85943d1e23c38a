use std::marker::PhantomData;

use super::array::derefs_to_array;
use crate::engine::region::Owned;

/// Device memory that nothing writes any more, which any number of streams, threads and graphs
/// can read at once. [`Buffer::into_shared`](crate::Buffer::into_shared) makes one, and it
/// dereferences to [`DeviceArray`](crate::DeviceArray).
///
/// Clones are the same memory. It is freed when the last clone and graph are gone and the work
/// that reads it is over; dropping it does not wait. Another device can read it after that device's
/// [`enable_peer_access`](crate::Device::enable_peer_access).
///
/// ```
/// let device = hip_rt::Device::new(0)?;
/// let table = device.stream()?.upload(&[1, 2, 3])?.into_shared()?;
/// for stream in [device.stream()?, device.stream()?] {
///     let mut copy = stream.zeros::<i32>(3)?;
///     copy.copy_from(&table)?;
///     assert_eq!(copy.to_vec()?, [1, 2, 3]);
/// }
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct SharedBuffer<T, const D: usize = 1> {
    owned: Owned,
    element: PhantomData<T>,
}

derefs_to_array!([T, const D: usize] SharedBuffer<T, D>, D, owned.region);

impl<T, const D: usize> SharedBuffer<T, D> {
    pub(super) fn new(owned: Owned) -> Self {
        Self { owned, element: PhantomData }
    }
}

impl<T, const D: usize> Clone for SharedBuffer<T, D> {
    fn clone(&self) -> Self {
        Self::new(self.owned.clone())
    }
}
