//! Where the elements of a piece come from.

use std::io;

use anyhow::Result;
use hip_rt::{DeviceSlice, Pod};

use super::npy::Input;
use super::plan::Piece;

pub trait Source<T: Pod> {
    /// Puts the piece's elements on the device.
    fn load(&self, piece: &Piece, device: &mut DeviceSlice<T>) -> hip_rt::Result<()>;

    /// Gets the loaded piece's elements from `index` on, for the check on the host.
    fn fetch(
        &self,
        piece: &Piece,
        device: &DeviceSlice<T>,
        index: usize,
        host: &mut [T],
    ) -> Result<()>;
}

impl<T: Pod> Source<T> for Input {
    fn load(&self, piece: &Piece, device: &mut DeviceSlice<T>) -> hip_rt::Result<()> {
        // Several threads read from the file straight into the pinned chunks that go on the bus.
        device.upload_with(|index, chunk| {
            self.read(piece, index, chunk).map_err(|error| io::Error::other(format!("{error:#}")))
        })
    }

    /// Reads the file again, so that the check covers the upload too.
    fn fetch(&self, piece: &Piece, _: &DeviceSlice<T>, index: usize, host: &mut [T]) -> Result<()> {
        self.read(piece, index, host)
    }
}

/// The matrix that `fill_uniform` makes from this seed.
pub struct Random(pub u64);

impl Source<f32> for Random {
    fn load(&self, piece: &Piece, device: &mut DeviceSlice<f32>) -> hip_rt::Result<()> {
        // In C order a piece has no gaps: it is whole rows, or part of one.
        hip_kernels::fill_uniform_from(device, self.0, piece.position(0) as u64)
    }

    fn fetch(
        &self,
        _: &Piece,
        device: &DeviceSlice<f32>,
        index: usize,
        host: &mut [f32],
    ) -> Result<()> {
        Ok(device.slice(index..index + host.len())?.copy_to_host(host)?)
    }
}
