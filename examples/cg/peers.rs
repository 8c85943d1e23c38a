//! All that depends on other ranks. Each has a strip of the grid's rows.

use hip_npy::Writer;
use hip_rt::{Device, DeviceSlice, Result, Stream};
#[cfg(feature = "mpi")]
use {
    crate::ranks::{self, share},
    hip_comm::{Communicator, Message, Op, Options},
    mpi::traits::Communicator as _,
};

pub struct Peers {
    pub stream: Stream,
    pub rows: usize,
    pub is_first: bool,
    pub is_alone: bool,
    #[cfg(feature = "mpi")]
    others: Option<(Communicator, usize)>,
}

#[cfg(not(feature = "mpi"))]
pub fn run(n: usize, work: impl FnOnce(Peers) -> anyhow::Result<()>) -> anyhow::Result<()> {
    work(Peers { stream: Device::new(0)?.stream()?, rows: n, is_first: true, is_alone: true })
}

#[cfg(feature = "mpi")]
pub fn run(n: usize, work: impl FnOnce(Peers) -> anyhow::Result<()>) -> anyhow::Result<()> {
    ranks::run(|world| {
        let (rank, size) = (world.rank(), world.size());
        let stream = Device::for_local_rank()?.stream()?;
        let join = || Communicator::from_mpi(&stream, world, Options::new());
        let others = (size > 1).then(join).transpose()?.map(|others| (others, n));
        let rows = share(n, rank, size).len();
        work(Peers { stream, rows, is_first: rank == 0, is_alone: size == 1, others })
    })
}

impl Peers {
    /// The sum of all ranks' terms.
    pub fn sum(&mut self, terms: &DeviceSlice<f64>, sum: &mut DeviceSlice<f64>) -> Result<()> {
        hip_kernels::sum(terms, sum)?;
        #[cfg(feature = "mpi")]
        if let Some((others, _)) = &mut self.others {
            others.all_reduce_in_place(sum, Op::Sum)?;
        }
        Ok(())
    }

    /// Fills the first and the last row of `p` from the neighbours.
    pub fn exchange_edges(&mut self, _p: &mut DeviceSlice<f64>) -> Result<()> {
        #[cfg(feature = "mpi")]
        if let (&mut Some((ref mut others, n)), 1..) = (&mut self.others, self.rows) {
            let (mut above, mut rest) = _p.split_at_mut(n)?;
            let (own, mut below) = rest.split_at_mut(self.rows * n)?;
            let (top, bottom, rank) = (own.slice(..n)?, own.slice(own.len() - n..)?, others.rank());
            let sides = [(&top, &mut above, rank.wrapping_sub(1)), (&bottom, &mut below, rank + 1)];
            // Ranks from n on have no rows.
            let (last, sides) = (others.size().min(n) - 1, sides.into_iter());
            others.exchange(sides.filter(|side| side.2 <= last).flat_map(
                |(edge, halo, peer)| [Message::send(edge, peer), Message::receive(halo, peer)],
            ))?;
        }
        Ok(())
    }

    /// The first rank, which has the file, takes the others' strips one by one.
    pub fn save(&mut self, x: &mut DeviceSlice<f64>, mut file: Option<Writer>) -> Result<()> {
        file.iter_mut().try_for_each(|file| file.append_slice(x))?;
        #[cfg(feature = "mpi")]
        if let Some((others, n)) = &mut self.others {
            let Some(file) = &mut file else { return others.send(x, 0) };
            for rank in 1..others.size() {
                let rows = share(*n, rank as i32, others.size() as i32).len();
                let mut strip = x.slice_mut(..rows * *n)?;
                others.receive(&mut strip, rank)?;
                file.append_slice(&strip)?;
            }
        }
        file.map_or(Ok(()), Writer::finish)
    }
}
