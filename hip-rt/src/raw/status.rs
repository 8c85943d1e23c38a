use std::fmt;

use hip_sys::hipError_t;

use super::text::text;

/// A status code of the HIP runtime. It prints with its name, number and meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Status(pub hipError_t);

impl Status {
    /// `hipErrorOutOfMemory`.
    pub const OUT_OF_MEMORY: Self = Self(hipError_t::hipErrorOutOfMemory);

    /// Whether a kernel has failed: by a bad address, a timeout, an assertion or a trap.
    pub(crate) fn is_fault(self) -> bool {
        matches!(self.0.0, 700 | 702 | 710 | 714..=719)
    }

    pub(super) fn advice(self) -> &'static str {
        match self.0 {
            _ if self.is_fault() => {
                "; with HIP_RT_SYNC=1, a kernel's fault is reported at its launch"
            }
            hipError_t::hipErrorNotSupported => "; this HIP runtime or card lacks the feature",
            _ => "",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: both take any number and return a static string.
        let (name, meaning) = unsafe {
            (text(hip_sys::hipGetErrorName(self.0)), text(hip_sys::hipGetErrorString(self.0)))
        };
        write!(f, "{name} ({})", self.0.0)?;
        // HIP 5 gives the name again.
        if meaning != name {
            write!(f, ": {meaning}")?;
        }
        Ok(())
    }
}
