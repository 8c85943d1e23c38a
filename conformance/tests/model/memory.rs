//! A buffer beside what it should hold.

use std::mem;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

use hip_rt::{Buffer, DeviceSlice, HostBuffer, Result, Stream};

/// What a buffer should hold once its queued work has run. Graphs share it, as they do the buffer.
pub type Model = Arc<Mutex<Vec<u32>>>;

enum Kind {
    Device(Buffer<u32>),
    Host(HostBuffer<u32>),
}

pub struct Memory {
    kind: Kind,
    pub model: Model,
}

impl Memory {
    pub fn device(buffer: Buffer<u32>, contents: Vec<u32>) -> Self {
        Self { kind: Kind::Device(buffer), model: Arc::new(contents.into()) }
    }

    pub fn host(buffer: HostBuffer<u32>) -> Self {
        Self { model: Arc::new(vec![0; buffer.len()].into()), kind: Kind::Host(buffer) }
    }

    pub fn is_host(&self) -> bool {
        matches!(self.kind, Kind::Host(_))
    }

    pub fn in_a_graph(&self) -> bool {
        Arc::strong_count(&self.model) > 1
    }

    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        match &mut self.kind {
            Kind::Device(buffer) => buffer.move_to(stream),
            Kind::Host(buffer) => buffer.move_to(stream),
        }
    }

    fn read(&self) -> Result<Vec<u32>> {
        match &self.kind {
            Kind::Device(buffer) => buffer.to_vec(),
            Kind::Host(buffer) => Ok(buffer.read()?.to_vec()),
        }
    }

    pub fn check(&self) -> Result<()> {
        assert_eq!(self.read()?, *self.model.lock().unwrap());
        Ok(())
    }

    /// After work that failed and may have run in part. A read must still wait for all of it.
    pub fn learn_contents(&self) -> Result<()> {
        *self.model.lock().unwrap() = self.read()?;
        self.stream().device().synchronize()?;
        self.check()
    }

    /// Sets one element from the host, for a host buffer after forgetting a guard.
    pub fn write(&mut self, index: usize, value: u32, forget: bool) -> Result<()> {
        match &mut self.kind {
            Kind::Device(buffer) => buffer.slice_mut(index..=index)?.copy_from_host(&[value])?,
            Kind::Host(buffer) => {
                if forget {
                    mem::forget(buffer.read()?);
                    assert!(buffer.fill(!value).is_err());
                }
                buffer.write()?[index] = value;
            }
        }
        self.model.lock().unwrap()[index] = value;
        Ok(())
    }
}

impl Deref for Memory {
    type Target = DeviceSlice<u32>;

    fn deref(&self) -> &Self::Target {
        match &self.kind {
            Kind::Device(buffer) => buffer,
            Kind::Host(buffer) => buffer,
        }
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match &mut self.kind {
            Kind::Device(buffer) => buffer,
            Kind::Host(buffer) => buffer,
        }
    }
}
