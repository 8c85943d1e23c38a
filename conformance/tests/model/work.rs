//! Fills, copies and launches on random views, done once on the device and once on the model.

use fastrand::Rng;
use hip_conformance::runtime::mix;
use hip_rt::Result;

use crate::memory::{Memory, Model};

/// A view that is a matrix, as positions in a model.
#[derive(Clone)]
struct Window {
    model: Model,
    start: usize,
    pitch: usize,
}

impl Window {
    fn random(random: &mut Rng, memory: &Memory, rows: usize, cols: usize) -> Self {
        let pitch = if random.bool() { cols } else { random.usize(cols..=memory.len() / rows) };
        let start = random.usize(..=memory.len() - (rows - 1) * pitch - cols);
        Self { model: memory.model.clone(), start, pitch }
    }

    fn positions(&self, rows: usize, cols: usize) -> impl Iterator<Item = usize> {
        (0..rows * cols).map(move |i| self.start + i / cols * self.pitch + i % cols)
    }
}

#[derive(Clone, Copy)]
enum Action {
    Fill(u32),
    Copy,
    Mix(u32),
}

/// One piece of queued work, as the model repeats it.
#[derive(Clone)]
pub struct Work {
    action: Action,
    rows: usize,
    cols: usize,
    to: Window,
    from: Option<Window>,
}

impl Work {
    /// Queues a fill, or with `from` a copy or a launch.
    pub fn queue(random: &mut Rng, to: &mut Memory, from: Option<&Memory>) -> Result<Self> {
        let len = from.map_or(to.len(), |from| from.len().min(to.len()));
        let rows = random.usize(1..=len.min(4));
        let cols = random.usize(..=len / rows);
        let window = Window::random(random, to, rows, cols);
        let mut tail = to.slice_mut(window.start..)?;
        let mut target = tail.pitched_mut(rows, cols, window.pitch)?;
        let value = if random.bool() { random.u32(..) } else { 0x0101_0101 * random.u32(..256) };
        let Some(from) = from else {
            target.fill(value)?;
            return Ok(Self { action: Action::Fill(value), rows, cols, to: window, from: None });
        };
        let source_window = Window::random(random, from, rows, cols);
        let tail = from.slice(source_window.start..)?;
        let source = tail.pitched(rows, cols, source_window.pitch)?;
        let action = match random.bool() {
            true => target.copy_from(&source).map(|()| Action::Copy),
            false => mix(&mut target, &source, value).map(|()| Action::Mix(value)),
        }?;
        Ok(Self { action, rows, cols, to: window, from: Some(source_window) })
    }

    /// Queues a copy between any two streams.
    pub fn queue_peer(to: &mut Memory, from: &Memory) -> Result<Self> {
        let cols = from.len().min(to.len());
        to.slice_mut(..cols)?.copy_from_peer(&from.slice(..cols)?)?;
        Ok(Self {
            from: Some(Self::start_of(from)),
            cols,
            action: Action::Copy,
            ..Self::zeroing(to)
        })
    }

    /// What `zeros` queues.
    pub fn zeroing(to: &Memory) -> Self {
        Self {
            action: Action::Fill(0),
            rows: 1,
            cols: to.len(),
            to: Self::start_of(to),
            from: None,
        }
    }

    fn start_of(memory: &Memory) -> Window {
        Window { model: memory.model.clone(), start: 0, pitch: 0 }
    }

    pub fn apply(&self) {
        let read = |from: &Window| -> Vec<u32> {
            let model = from.model.lock().unwrap();
            from.positions(self.rows, self.cols).map(|i| model[i]).collect()
        };
        let source = self.from.as_ref().map(read).unwrap_or_default();
        let mut model = self.to.model.lock().unwrap();
        for (i, position) in self.to.positions(self.rows, self.cols).enumerate() {
            let element = &mut model[position];
            *element = match self.action {
                Action::Fill(value) => value,
                Action::Copy => source[i],
                Action::Mix(term) => {
                    element.wrapping_mul(3).wrapping_add(source[i]).wrapping_add(term)
                }
            };
        }
    }
}
