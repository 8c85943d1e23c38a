//! A wait that fails must not leave work running that the host or another stream races with.

use hip_conformance::runtime::{dawdle, stream};

use hip_rt::{Result, Stream};

use crate::{refused, with_settings};

/// Streams run only when they are waited for, and the first call of this function fails.
fn failing(function: &str, body: impl FnOnce() -> Result<()> + Send) {
    with_settings(&[("HIP_CPU_SEED", "1"), ("HIP_CPU_FAIL_CALL", &format!("{function}:1"))], body);
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn a_slice_is_free_after_a_failed_wait() {
    failing("hipStreamSynchronize", || {
        let stream = stream()?;
        let (mut buffer, mut host) = (stream.zeros::<u32>(2)?, [1, 1]);
        dawdle(&stream)?;
        refused(buffer.copy_from_host(&host), &["hipStreamSynchronize"]);
        *std::hint::black_box(&mut host) = [9, 9];
        assert_eq!(buffer.to_vec()?, [1, 1]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn pinned_memory_is_safe_after_a_failed_fence() {
    failing("hipEventRecord", || {
        let stream = stream()?;
        let (mut buffer, mut pinned) = (stream.zeros::<u32>(2)?, stream.pinned::<u32>(2)?);
        refused(buffer.copy_from(&pinned), &["hipEventRecord"]);
        pinned.write()?.fill(9);
        assert_eq!(buffer.to_vec()?, [0, 0]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn the_sides_are_joined_after_a_failed_join() {
    let settings = [("HIP_CPU_SEED", "1"), ("HIP_CPU_FAIL_CALL", "hipStreamWaitEvent:2")];
    with_settings(&settings, || {
        let stream = stream()?;
        let mut buffer = stream.zeros::<u32>(2)?;
        refused(stream.overlap(|_| Ok(()), |_| buffer.fill(1)), &["hipStreamWaitEvent"]);
        assert_eq!(buffer.to_vec()?, [1, 1]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn counters_that_could_not_be_zeroed_are_not_kept() {
    failing("hipMemsetAsync", || {
        let stream = stream()?;
        // SAFETY: nothing writes to them.
        unsafe {
            refused(stream.counters(4), &["hipMemsetAsync"]);
            assert_eq!(stream.counters(4)?.to_vec()?, [0; 4]);
        }
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn a_failed_move_keeps_the_owner_and_the_fence() {
    failing("hipStreamWaitEvent", || {
        let (a, b) = (stream()?, stream()?);
        let mut pinned = a.pinned::<u32>(2)?;
        pinned.fill(7)?;
        refused(pinned.move_to(&b), &["hipStreamWaitEvent"]);
        assert_eq!((pinned.stream(), &*pinned.read()?), (&a, &[7, 7][..]));
        Ok(())
    });
}

/// The fault sweep must let these calls fail inside `Drop`, so it cannot see them swallowed.
macro_rules! reports {
    ($($name:ident: $function:literal in $wait:expr;)*) => {$(
        #[test]
        #[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
        fn $name() {
            let wait: fn(&Stream) -> Result<()> = $wait;
            failing($function, || {
                refused(wait(&stream()?), &[$function]);
                Ok(())
            });
        }
    )*};
}

reports! {
    a_stream_reports_a_failed_wait: "hipStreamSynchronize" in Stream::synchronize;
    a_device_reports_a_failed_wait: "hipStreamSynchronize" in |s| s.device().synchronize();
    a_download_reports_a_failed_wait: "hipStreamSynchronize" in |s| s.zeros::<u8>(1)?.to_vec().map(drop);
    staging_reports_a_failed_wait: "hipStreamSynchronize" in |s| s.zeros::<u8>(1)?.upload_with(|_, _| Ok(()));
    an_event_reports_a_failed_wait: "hipEventSynchronize" in |s| s.record()?.synchronize();
    timing_reports_a_failed_wait: "hipEventSynchronize" in |s| s.time(|| Ok(())).map(drop);
    a_future_reports_a_failed_wait: "hipEventQuery" in |s| pollster::block_on(s.done());
    a_guard_reports_a_failed_wait: "hipEventSynchronize" in |s| {
        let mut pinned = s.pinned::<u8>(1)?;
        pinned.fill(1).and_then(|()| pinned.read().map(drop))
    };
}
