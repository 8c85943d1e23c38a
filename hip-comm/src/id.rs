use std::fmt;
use std::str::FromStr;

use hip_rt::{Cause, Error, Result};

use crate::rccl;

/// Names one start of a [`Communicator`](crate::Communicator). One rank makes it, and the program
/// carries it to the others, as bytes or as the text that it prints and parses.
///
/// It holds the address of a socket on which the process that made it listens until all ranks
/// have joined. So that process must live until then, and an id serves once.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(alias = "ncclUniqueId")]
pub struct Id([u8; 128]);

impl Id {
    /// Makes an id.
    ///
    /// # Errors
    ///
    /// If RCCL is missing, as it is on `cpu`, or finds no network interface.
    #[track_caller]
    #[doc(alias = "ncclGetUniqueId")]
    pub fn new() -> Result<Self> {
        Ok(Self(rccl::Library::get()?.unique_id()?))
    }

    /// The id whose [`to_bytes`](Self::to_bytes) gave these.
    pub fn from_bytes(bytes: [u8; 128]) -> Self {
        Self(bytes)
    }

    /// The id as bytes.
    pub fn to_bytes(self) -> [u8; 128] {
        self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id({self})")
    }
}

impl FromStr for Id {
    type Err = Error;

    #[track_caller]
    fn from_str(text: &str) -> Result<Self> {
        let digits: Option<Vec<_>> = text.trim().chars().map(|digit| digit.to_digit(16)).collect();
        let Some(digits) = digits.filter(|digits| digits.len() == 256) else {
            return Err(Cause::Invalid("an id is 256 hexadecimal digits".into()).into());
        };
        Ok(Self(std::array::from_fn(|at| (digits[2 * at] << 4 | digits[2 * at + 1]) as u8)))
    }
}
