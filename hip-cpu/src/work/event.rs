use super::capture::{self, Point};
use super::scheduler::{self, Marker};
use super::{Stream, Task};
use crate::call::DEVICE;
use crate::handles::Handles;
use crate::status::{Result, Status};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub static EVENTS: Handles<Event> = Handles::new("event", Status::INVALID_HANDLE);

pub struct Event {
    device: usize,
    timed: bool,
    latest: Mutex<Record>,
}

#[derive(Clone)]
enum Record {
    Never,
    Queued(Marker, Arc<OnceLock<Instant>>),
    Captured(Point),
}

impl Event {
    pub fn new(timed: bool) -> Self {
        Self {
            device: DEVICE.get(),
            timed,
            latest: Record::Never.into(),
        }
    }

    fn latest(&self) -> Record {
        self.latest.lock().clone()
    }

    pub fn record(&self, stream: Stream) -> Result {
        Status::INVALID_HANDLE.unless(stream.device == self.device)?;
        let record = match capture::point(stream)? {
            Some(point) => Record::Captured(point),
            None => {
                let time = Arc::new(OnceLock::new());
                Record::Queued(
                    scheduler::submit(stream, Task::Stamp(time.clone()), None),
                    time,
                )
            }
        };
        *self.latest.lock() = record;
        Ok(())
    }

    /// Makes the stream's later work wait for the event.
    pub fn hold_up(&self, stream: Stream) -> Result {
        match self.latest() {
            Record::Never => Ok(()),
            Record::Captured(point) => capture::join(stream, &point),
            Record::Queued(marker, _) => {
                capture::forbid(stream, Status::CAPTURE_ISOLATION)?;
                scheduler::submit(stream, Task::Wait, Some(marker));
                Ok(())
            }
        }
    }

    /// What synchronising with the event waits for.
    pub fn pending(&self) -> Result<Vec<Marker>> {
        match self.latest() {
            Record::Never => Ok(Vec::new()),
            Record::Queued(marker, _) => Ok(vec![marker]),
            Record::Captured(_) => Err(Status::CAPTURED_EVENT),
        }
    }

    pub fn milliseconds_until(&self, stop: &Self) -> Result<f32> {
        Status::INVALID_HANDLE.unless(self.timed && stop.timed && self.device == stop.device)?;
        let (Record::Queued(first, start), Record::Queued(second, stop)) =
            (self.latest(), stop.latest())
        else {
            return Err(Status::INVALID_HANDLE);
        };
        scheduler::query(vec![first, second])?;
        let (&start, &stop) = start.get().zip(stop.get()).ok_or(Status::NOT_READY)?;
        // One of the two differences saturates at zero.
        Ok(1e3 * ((stop - start).as_secs_f32() - (start - stop).as_secs_f32()))
    }
}
