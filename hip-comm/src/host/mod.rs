//! The back end that moves data through the host.

pub(crate) mod copies;
#[cfg(feature = "mpi")]
mod peers;
#[cfg(feature = "mpi")]
mod rank;

#[cfg(feature = "mpi")]
pub(crate) use rank::Rank;
