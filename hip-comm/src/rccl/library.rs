use std::ffi::CStr;
use std::ptr;

use hip_rt::bytemuck::cast;
use hip_rt::{Cause, PLATFORM};
use hip_vendor::call;

#[cfg(all(test, platform = "cpu"))]
use super::fake::{Api, open};
use crate::sys::{Functions, ncclUniqueId};

#[cfg(not(all(test, platform = "cpu")))]
type Api = hip_vendor::Opened<Functions>;

/// The open library, and what its release can do.
#[derive(Clone, Copy)]
pub(crate) struct Library {
    pub api: &'static Api,
    /// Such as 21304 for 2.13.4.
    version: i32,
}

impl Library {
    pub fn get() -> Result<Self, Cause> {
        let (api, mut version) = (open()?, 0);
        if std::env::var_os("NCCL_COMM_BLOCKING").is_some_and(|value| value == "0") {
            let problem = "NCCL_COMM_BLOCKING=0 would queue calls out of stream order; unset it";
            return Err(Cause::Invalid(problem.into()));
        }
        // SAFETY: `version` is writable.
        unsafe { call!(api, ncclGetVersion(&mut version)) }?;
        Ok(Self { api, version })
    }

    pub fn unique_id(self) -> Result<[u8; 128], Cause> {
        let mut id = ncclUniqueId { internal: [0; 128] };
        // SAFETY: `id` is writable.
        unsafe { call!(self.api, ncclGetUniqueId(&mut id)) }?;
        Ok(cast(id.internal))
    }

    pub fn admit_capture(self) -> Result<(), Cause> {
        let Self { api, version } = self;
        if version >= 21304 {
            return Ok(());
        }
        Err(Cause::Unavailable(format!(
            "{} {}.{}.{} cannot be captured in a graph: that takes 2.13.4 (ROCm 5.4) or later",
            api.name(),
            version / 10000,
            version / 100 % 100,
            version % 100
        )))
    }

    /// Whether an abort inside a group frees nothing before the group ends, so that it can wake a
    /// thread that is blocked in a call. RCCL up to 2.13 never frees on an abort.
    pub fn aborts_in_two_steps(self) -> bool {
        self.version >= 22200 || (PLATFORM != "nvidia" && self.version < 21400)
    }
}

#[cfg(not(platform = "cpu"))]
fn open() -> Result<&'static Api, Cause> {
    static LIBRARY: hip_vendor::Library<Functions> = hip_vendor::library!(meaning);
    LIBRARY.get()
}

#[cfg(all(not(test), platform = "cpu"))]
fn open() -> Result<&'static Api, Cause> {
    let problem = "the `cpu` platform has no RCCL; use the host back end, from \
                   `Communicator::from_mpi` (feature `mpi`) or `Cards::new`";
    Err(Cause::Unavailable(problem.into()))
}

/// A status in the library's words, with its last warning, which names the cause.
#[cfg_attr(platform = "cpu", allow(dead_code))]
fn meaning(functions: &Functions, status: i32) -> String {
    // SAFETY: both give a C string that lives as long as the library, and the second ignores its
    // argument.
    let texts = unsafe {
        let status = functions.ncclGetErrorString.map(|function| function(status as _));
        let warning = functions.ncclGetLastError.map(|function| function(ptr::null_mut()));
        [status, warning].map(|text| Some(CStr::from_ptr(text.filter(|text| !text.is_null())?)))
    };
    let texts = texts.into_iter().flatten().filter(|text| !text.is_empty());
    texts.map(|text| text.to_string_lossy().trim().to_owned()).collect::<Vec<_>>().join(": ")
}

#[cfg(all(test, not(platform = "cpu")))]
mod tests {
    use super::*;

    /// This needs the library, but no card.
    #[test]
    fn the_installed_library_has_every_function() {
        let Library { api, version } = Library::get().unwrap();
        println!("{} {version} in {}", api.name(), api.path().display());
        let optional: &[_] = if version < 21304 { &["ncclGetLastError"] } else { &[] };
        assert!(api.missing().iter().all(|name| optional.contains(name)), "{:?}", api.missing());
        assert!(api.failed("a call", 4).to_string().contains("invalid argument"));
    }
}
