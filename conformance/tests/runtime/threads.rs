//! Threads that end, wait for each other, or are forked away.

use std::cell::RefCell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use hip_conformance::runtime::{dawdle, stream};
use hip_rt::{Buffer, Event, HostBuffer, Result, Stream};

use crate::{with_settings, without_hanging};

struct Worker {
    buffer: Buffer<u32>,
    _pinned: HostBuffer<u32>,
    _event: Event,
    stream: Stream,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.buffer.fill(3).and_then(|()| self.stream.synchronize()).unwrap();
        assert_eq!(self.buffer.to_vec().unwrap(), [3; 999]);
    }
}

#[test]
fn a_thread_that_ends_can_still_use_and_free_what_it_kept() {
    thread_local!(static KEPT: RefCell<Option<Worker>> = const { RefCell::new(None) });
    let work = || -> Result<()> {
        // Touched first, so that it is dropped after HIP's own state for the thread.
        KEPT.set(None);
        let stream = stream()?;
        let (buffer, _pinned, _event) = (stream.zeros(999)?, stream.pinned(9)?, stream.record()?);
        KEPT.set(Some(Worker { buffer, _pinned, _event, stream }));
        Ok(())
    };
    let stderr = with_settings(&[("HIP_CPU_FAULTS", "1"), ("HIP_CPU_LEAKS", "1")], || {
        [(); 3].map(|()| thread::spawn(work)).into_iter().try_for_each(|t| t.join().unwrap())
    });
    assert!(!stderr.contains("hip-cpu:"), "{stderr}");
}

#[test]
fn rayon_jobs_can_upload_under_a_lock() {
    without_hanging(&[], || {
        let buffer = &Mutex::new(stream()?.zeros::<u8>(3 << 20)?);
        let job = |_: &rayon_core::Scope<'_>| {
            let ones = |_, chunk: &mut [u8]| {
                chunk.fill(1);
                Ok(())
            };
            buffer.lock().unwrap().upload_with(ones).unwrap();
        };
        rayon_core::scope(|scope| (0..200).for_each(|_| scope.spawn(job)));
        assert!(buffer.lock().unwrap().to_vec()? == vec![1; 3 << 20]);
        Ok(())
    });
}

#[test]
fn raw_work_can_use_other_streams_beside_their_copies() {
    without_hanging(&[], || {
        let streams = [stream()?, stream()?];
        let (mut to, from) = (streams[0].zeros::<u32>(1)?, streams[1].upload(&[5])?);
        let stop = AtomicBool::new(false);
        let nest = |a: &Stream, b: &Stream| {
            (0..3000).try_for_each(|_| a.with_raw(&[], |_| b.is_idle())?.map(drop))
        };
        thread::scope(|scope| {
            let copies = scope.spawn(|| {
                while !stop.load(Ordering::Relaxed) {
                    to.copy_from_peer(&from)?;
                    to.stream().synchronize()?;
                }
                to.copy_from_peer(&from)
            });
            let backwards = scope.spawn(|| nest(&streams[1], &streams[0]));
            let nested = nest(&streams[0], &streams[1]).and(backwards.join().unwrap());
            stop.store(true, Ordering::Relaxed);
            nested.and(copies.join().unwrap())
        })?;
        assert_eq!(to.to_vec()?, [5]);
        Ok(())
    });
}

#[test]
fn raw_work_can_wait_for_a_thread_that_uses_its_stream() {
    without_hanging(&[], || {
        let stream = stream()?;
        let elsewhere = || stream.upload(&[4u8])?.to_vec();
        let seen =
            stream.with_raw(&[], |_| thread::scope(|s| s.spawn(elsewhere).join().unwrap()))?;
        assert_eq!(seen?, [4]);
        Ok(())
    });
}

#[test]
fn a_forked_child_gets_an_error_and_the_parent_goes_on() {
    without_hanging(&[], || {
        let stream = stream()?;
        let (buffer, pinned) = (stream.upload(&[1u32])?, stream.pinned::<u32>(1)?);
        dawdle(&stream)?;
        // SAFETY: the child ends by `_exit`, and the parent waits for it.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(20);
                let calls = [
                    stream.upload(&[2u32]).map(drop),
                    buffer.to_vec().map(drop),
                    pinned.read().map(drop),
                    stream.device().synchronize(),
                    hip_rt::Device::new(0).map(drop),
                ];
                let told = |call: &Result<()>| {
                    call.as_ref().is_err_and(|e| e.to_string().contains("fork"))
                };
                drop((buffer, pinned, stream));
                libc::_exit(if calls.iter().all(told) { 0 } else { 1 });
            }
            let mut status = -1;
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
        }
        assert_eq!(buffer.to_vec()?, [1]);
        Ok(())
    });
}
