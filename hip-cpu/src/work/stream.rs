use super::scheduler::{self, Marker};
use super::{Task, capture};
use crate::handles::{Handle, Handles};
use crate::status::{Result, Status};
use crate::thread::DEVICE;

pub static STREAMS: Handles<Stream> = Handles::new("stream", Status::DESTROYED);

#[derive(Clone, Copy)]
pub struct Stream {
    /// Its handle, or for a null stream its device's number.
    pub id: Handle,
    pub device: usize,
    pub priority: i32,
    /// Whether it is the null stream, or takes turns with it.
    pub blocking: bool,
}

impl Stream {
    pub fn create(blocking: bool, priority: i32) -> Handle {
        let device = DEVICE.get();
        STREAMS.insert_with(|id| Self { id, device, priority, blocking }.into())
    }

    pub fn null() -> Self {
        let device = DEVICE.get();
        Self { id: device, device, priority: 0, blocking: true }
    }

    pub fn get(handle: Handle) -> Result<Self> {
        match handle {
            0 => Ok(Self::null()),
            _ => Ok(*STREAMS.get(handle)?),
        }
    }

    pub fn is_null(&self) -> bool {
        self.id == self.device
    }

    pub fn is_destroyed(&self) -> bool {
        !self.is_null() && !STREAMS.contains(self.id)
    }

    /// Whether this stream's work waits for `other`'s without being told to.
    pub fn waits_for(&self, other: &Self) -> bool {
        let both_block = self.blocking && other.blocking && self.device == other.device;
        both_block && self.is_null() != other.is_null()
    }

    /// Queues the task, or adds it to the stream's capture and returns no marker.
    pub fn submit(self, task: Task) -> Result<Option<Marker>> {
        let task = capture::intercept(self, task)?;
        Ok(task.map(|task| scheduler::submit(self, task, None)))
    }

    /// What synchronising with the stream waits for.
    pub fn pending(self) -> Result<Vec<Marker>> {
        capture::forbid(self, Status::CAPTURE_UNSUPPORTED)?;
        Ok(match self.is_null() {
            true => scheduler::ends(|other| other.id == self.id || self.waits_for(other)),
            false => Vec::from_iter(scheduler::end(self)),
        })
    }
}
