//! The door for libraries, used as a BLAS or a collective would.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hip_conformance::runtime::{dawdle, stream};
use hip_rt::sys::{self, hipMemcpyKind, hipStream_t};
use hip_rt::{Device, DeviceSlice, Result, Status, Stream, Submission, Workspace};

use crate::{refused, with_settings};

/// # Safety
///
/// Both addresses hold `bytes` that are in the order of `stream`.
unsafe fn copy(to: *mut u8, from: *const u8, bytes: usize, stream: hipStream_t) -> Result<()> {
    let kind = hipMemcpyKind::hipMemcpyDeviceToDevice;
    // SAFETY: the caller's promise.
    Status(unsafe { sys::hipMemcpyAsync(to.cast(), from.cast(), bytes, kind, stream) })
        .check("copy")
}

static HANDLES: AtomicUsize = AtomicUsize::new(0);

/// Like rocBLAS's, it is bound to one raw stream, queries that when it is made, and has scratch.
struct Handle {
    stream: usize,
    workspace: Workspace,
}

impl Drop for Handle {
    fn drop(&mut self) {
        HANDLES.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Copies through the handle's workspace, on the handle's stream.
fn library_copy(to: &mut DeviceSlice<u8>, from: &DeviceSlice<u8>) -> Result<()> {
    let (stream, bytes) = (to.stream().clone(), from.len());
    stream.submit((to, from), |submission, (to, from)| {
        let handle = submission.state(|| -> Result<_> {
            // SAFETY: the stream is alive. In a capture this would fail.
            Status(unsafe { sys::hipStreamSynchronize(submission.raw()) }).check("bind")?;
            HANDLES.fetch_add(1, Ordering::Relaxed);
            let workspace = Workspace::new(submission.device(), 64)?;
            Ok(Handle { stream: submission.raw().expose_provenance(), workspace })
        })?;
        let raw = std::ptr::with_exposed_provenance_mut(handle.stream);
        let scratch = handle.workspace.as_ptr().cast();
        // SAFETY: the arrays are submitted, and the workspace is this raw stream's.
        unsafe { copy(scratch, from, bytes, raw).and_then(|()| copy(to, scratch, bytes, raw)) }
    })
}

#[test]
fn a_library_has_a_handle_for_each_side_and_for_captures() {
    with_settings(&[("HIP_CPU_SEED", "1")], || {
        let stream = stream()?;
        let [mut a, mut b, mut c, mut d] = [(); 4].map(|()| stream.zeros::<u8>(8).unwrap());
        let step = |to: &mut DeviceSlice<u8>, from: &mut DeviceSlice<u8>, value| {
            dawdle(&stream)?;
            from.fill(value)?;
            library_copy(to, from)?;
            from.fill(0)
        };
        stream.overlap(|_| step(&mut a, &mut b, 1), |_| step(&mut c, &mut d, 2))?;
        assert_eq!((a.get(7)?, c.get(7)?, HANDLES.load(Ordering::Relaxed)), (1, 2, 2));

        // The first makes the handle in mid-capture, and the second finds it.
        let first = stream.capture(|_| step(&mut a, &mut b, 3))?;
        let second = stream.capture(|_| step(&mut c, &mut d, 4))?;
        assert_eq!((a.get(7)?, c.get(7)?, HANDLES.load(Ordering::Relaxed)), (1, 2, 3));
        stream.overlap(|_| first.replay(), |_| second.replay())?;
        assert_eq!((a.get(7)?, c.get(7)?), (3, 4));

        drop((a, b, c, d, stream, first));
        assert_eq!(HANDLES.load(Ordering::Relaxed), 3, "a graph keeps them");
        second.replay()?;
        drop(second);
        assert_eq!(HANDLES.load(Ordering::Relaxed), 0);
        Ok(())
    });
}

#[test]
fn a_state_that_cannot_be_made_leaves_the_capture_going() -> Result<()> {
    let stream = stream()?;
    let mut buffer = stream.zeros::<u8>(8)?;
    let graph = stream.capture(|_| {
        // Work on the stream would run at once, so the paused capture refuses it.
        let made =
            stream.submit((), |submission, ()| submission.state(|| buffer.fill(9)).map(drop));
        refused(made, &["paused"]);
        let nested = |submission: &Submission<'_>, ()| {
            let inner = || submission.state(|| Result::<u8>::Ok(4)).map(|inner| u16::from(*inner));
            submission.state(inner).map(|outer| *outer)
        };
        assert_eq!(stream.submit((), nested)?, 4);
        buffer.fill(1)
    })?;
    assert_eq!(buffer.get(0)?, 0);
    graph.replay()?;
    assert_eq!(buffer.get(0)?, 1);
    Ok(())
}

#[test]
fn a_graph_keeps_what_a_library_asks_it_to() -> Result<()> {
    let (stream, plan) = (stream()?, Arc::new(()));
    let run = || {
        stream.submit((), |submission, ()| {
            submission.keep_alive(plan.clone());
            Result::<_>::Ok(submission.is_capturing())
        })
    };
    assert_eq!((run()?, Arc::strong_count(&plan)), (false, 1));
    let graph = stream.capture(|_| run().map(|capturing| assert!(capturing)))?;
    assert_eq!(Arc::strong_count(&plan), 2);
    drop(graph);
    assert_eq!(Arc::strong_count(&plan), 1);
    Ok(())
}

#[test]
fn a_group_of_streams_is_one_step() {
    with_settings(&[("HIP_CPU_SEED", "1"), ("HIP_CPU_DEVICES", "2")], || {
        let streams = [stream()?, Device::new(Device::count()? - 1)?.stream()?];
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (stream, value) in [&streams[0], &streams[1], &streams[0]].into_iter().zip(1u8..) {
            inputs.push(stream.upload(&[value])?);
            outputs.push(stream.managed::<u8>(1)?);
            dawdle(stream)?;
        }
        let parts = inputs.iter().zip(&mut outputs).map(|(from, to)| (from.stream(), (to, from)));
        Stream::submit_all(parts, |parts| {
            parts.into_iter().try_for_each(|(submission, (to, from))| {
                let _selected = submission.select()?;
                // SAFETY: each array has one byte, and is submitted to this stream.
                unsafe { copy(to, from, 1, submission.raw()) }
            })
        })?;
        let seen = outputs.iter().map(|output| Ok(output.read()?[0]));
        assert_eq!(seen.collect::<Result<Vec<_>>>()?, [1, 2, 3]);

        let parts = inputs.iter().map(|input| (&streams[0], input));
        refused(Stream::submit_all(parts, |_| -> Result<()> { unreachable!() }), &["`#2`"]);
        Ok(())
    });
}
