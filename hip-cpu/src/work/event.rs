use super::capture::{self, Point};
use super::scheduler::{self, Marker};
use super::{Stream, Task};
use crate::fault::report;
use crate::handles::Handles;
use crate::hazard::Hazard;
use crate::status::{Result, Status};
use crate::thread::DEVICE;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub static EVENTS: Handles<Event> = Handles::new("event", Status::INVALID_HANDLE);

pub struct Event {
    device: usize,
    timed: bool,
    /// Whether it has `hipEventBlockingSync`.
    pub blocking: bool,
    latest: Mutex<Record>,
}

#[derive(Clone)]
enum Record {
    Never,
    Queued(Stream, Marker, Arc<OnceLock<Instant>>),
    Captured(Point),
}

impl Event {
    pub fn new(timed: bool, blocking: bool) -> Self {
        Self { device: DEVICE.get(), timed, blocking, latest: Record::Never.into() }
    }

    fn latest(&self) -> Record {
        self.latest.lock().clone()
    }

    /// The latest record, for a call in which ROCm 5.7 and later read the stream that it was on.
    fn latest_with_stream(&self) -> Result<Record> {
        match self.latest() {
            Record::Queued(stream, ..) if stream.is_destroyed() => {
                Hazard::EventOfDestroyedStream.stop_if(|| true);
                report(format_args!("use after free of stream {:#x} by its event", stream.id));
                Err(Status::DESTROYED)
            }
            record => Ok(record),
        }
    }

    pub fn record(&self, stream: Stream) -> Result {
        Status::INVALID_HANDLE.unless(stream.device == self.device)?;
        let record = match capture::point(stream)? {
            Some(point) => Record::Captured(point),
            None => {
                let time = Arc::new(OnceLock::new());
                let marker = scheduler::submit(stream, Task::Stamp(time.clone()), None);
                Record::Queued(stream, marker, time)
            }
        };
        *self.latest.lock() = record;
        Ok(())
    }

    /// Makes the stream's later work wait for the event.
    pub fn hold_up(&self, stream: Stream) -> Result {
        match self.latest_with_stream()? {
            Record::Never => Ok(()),
            Record::Captured(point) => capture::join(stream, &point),
            Record::Queued(_, marker, _) => {
                capture::forbid(stream, Status::CAPTURE_ISOLATION)?;
                scheduler::submit(stream, Task::Wait, Some(marker));
                Ok(())
            }
        }
    }

    /// What synchronising with the event waits for.
    pub fn pending(&self) -> Result<Vec<Marker>> {
        match self.latest_with_stream()? {
            Record::Never => Ok(Vec::new()),
            Record::Queued(_, marker, _) => Ok(vec![marker]),
            Record::Captured(_) => Err(Status::CAPTURED_EVENT),
        }
    }

    pub fn milliseconds_until(&self, stop: &Self) -> Result<f32> {
        Status::INVALID_HANDLE.unless(self.timed && stop.timed && self.device == stop.device)?;
        let (Record::Queued(_, first, start), Record::Queued(_, second, stop)) =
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
