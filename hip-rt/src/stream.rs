use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, ptr};

use crate::cache::Place;
use crate::future::Waiter;
use crate::lane::{Handle, Lane};
use crate::overlap::Forks;
use crate::queue::Queue;
use crate::{Device, Result, lock};

/// A queue of work on one device. Work runs in the order queued, while the host goes on.
///
/// Each buffer belongs to one stream, and all work on it queues there, so the device sees the
/// order that the borrow checker saw. To hand a buffer over, [move](crate::Buffer::move_to) it;
/// to run two things at once, [overlap](Stream::overlap) them.
///
/// Clones are the same stream, and threads can share it. It lives as long as its buffers, events
/// and graphs do, and waits for its work when the last of them goes.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let source = stream.upload(&[1.0f32, 2.0, 3.0])?;
/// let mut target = stream.zeros::<f32>(3)?;
/// target.copy_from(&source)?;
/// assert_eq!(target.to_vec()?, [1.0, 2.0, 3.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(Clone)]
pub struct Stream(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    /// The first lane.
    pub main: Handle,
    pub priority: c_int,
    pub queue: Mutex<Queue>,
    /// The current lane, for the cache, which reads it without the lock.
    pub lane: AtomicUsize,
    /// The thread that is inside `with_raw`, or 0.
    pub lent_to: AtomicUsize,
    pub waiter: Waiter,
}

/// Which stream's kernels a busy device starts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    /// The device's lowest, which on some cards is the normal one.
    Low,
    /// HIP's default.
    #[default]
    Normal,
    /// The device's highest.
    High,
}

impl Device {
    /// Makes a new stream.
    #[track_caller]
    pub fn stream(&self) -> Result<Stream> {
        Ok(Stream::on(Lane::new(*self, 0)?, 0))
    }

    /// Makes a new stream with this priority.
    #[track_caller]
    pub fn stream_with_priority(&self, priority: Priority) -> Result<Stream> {
        let (mut low, mut high) = (0, 0);
        // SAFETY: both are writable.
        self.run(|| unsafe { call!(hipDeviceGetStreamPriorityRange(&mut low, &mut high)) })?;
        let priority = match priority {
            Priority::Low => low,
            Priority::Normal => 0,
            Priority::High => high,
        };
        Ok(Stream::on(Lane::new(*self, priority)?, priority))
    }
}

impl Stream {
    /// The device that the stream runs on.
    #[inline]
    pub fn device(&self) -> Device {
        self.0.main.device
    }

    /// Waits for the work queued so far. A kernel's fault shows here.
    #[track_caller]
    pub fn synchronize(&self) -> Result<()> {
        Ok(self.lane_for([])?.finish()?)
    }

    /// Whether the work queued so far has finished.
    #[track_caller]
    pub fn is_idle(&self) -> Result<bool> {
        Ok(self.submit_live([], |lane| lane.handle.is_idle())?)
    }

    pub(crate) fn on(lane: Lane, priority: c_int) -> Self {
        let main = lane.handle;
        main.device.0.roster.add(main);
        Self(Arc::new(Shared {
            main,
            priority,
            queue: Mutex::new(Queue { lanes: vec![lane], forks: Forks::default(), capture: None }),
            lane: AtomicUsize::new(0),
            lent_to: AtomicUsize::new(0),
            waiter: Waiter::default(),
        }))
    }

    pub(crate) fn id(&self) -> usize {
        self.0.id()
    }

    pub(crate) fn place(&self) -> Place {
        Place { stream: self.id(), lane: self.0.lane.load(Ordering::Relaxed) }
    }
}

impl Shared {
    fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let device = self.main.device.0;
        let queue = lock(&self.queue);
        // The other lanes have joined the first.
        let finished = self.main.finish().is_ok();
        let mut last = false;
        for lane in &queue.lanes {
            last = device.roster.remove(lane.handle);
        }
        if finished && !last {
            device.cache.release(self.id());
        } else {
            device.cache.empty();
        }
        if last {
            device.staging.release();
        }
    }
}

impl PartialEq for Stream {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Stream {}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("device", &self.device()).finish_non_exhaustive()
    }
}
