//! `cpu` holds a kernel to the arrays that its launch passes, and not only to their allocations.

use hip_conformance::runtime::stream;
use hip_rt::{Launch, Result};

use crate::with_settings;

mod kernels {
    hip_rt::include_kernels!("strays");
}

/// Runs a wrong launch in a child process, whose report must hold each of `parts`.
fn reports(parts: &[&str], launch: impl FnOnce(&hip_rt::Stream) -> Result<()> + Send) {
    let stderr = with_settings(&[], || {
        let stream = stream()?;
        assert!(launch(&stream).and_then(|()| stream.synchronize()).is_err());
        Ok(())
    });
    for part in parts {
        assert!(stderr.contains(part), "{part:?} is missing from {stderr:?}");
    }
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's checks")]
fn a_cached_block_has_its_new_length() {
    reports(&["kernel poke", "strays.cpp:4: out of bounds, at offset 4000 of 4000 bytes"], |s| {
        drop(s.zeros::<i32>(1024)?);
        // SAFETY: hip-cpu stops the kernel before it writes.
        unsafe { kernels::poke(s, Launch::new(1, 1), &mut s.zeros(1000)?, 1000) }
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's checks")]
fn a_view_has_its_own_bounds() {
    reports(&["out of bounds, at offset -4 of 40 bytes"], |s| {
        // SAFETY: as above.
        unsafe { kernels::poke(s, Launch::new(1, 1), &mut s.zeros(100)?.slice_mut(50..60)?, -1) }
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's checks")]
fn an_input_cannot_be_written() {
    reports(&["strays.cpp:6: the kernel may only read this"], |s| {
        // SAFETY: as above.
        unsafe { kernels::poke_input(s, Launch::new(1, 1), &s.zeros(1)?) }
    });
}
