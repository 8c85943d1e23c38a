use std::cell::RefCell;
use std::process;

use hip_conformance::in_child;
use hip_conformance::runtime::{dawdle, kernels, stream};
use hip_rt::{Buffer, Device, Event, HostBuffer, Launch, Result, Stream};

use crate::{refused, with_settings};

#[test]
fn a_bad_launch_names_the_kernel_the_limit_and_the_line() -> Result<()> {
    let stream = stream()?;
    let shared = stream.device().properties().max_shared_per_block;
    // SAFETY: the kernel does nothing.
    let launch = |launch| unsafe { kernels::bounded(&stream, launch) };
    let place = format!("errors.rs:{}", line!() - 1);
    refused(launch(Launch::new(1, 1024)), &["`bounded`", "1024", "launch bound of 256", &place]);
    refused(launch(Launch::new(1, (4, 0))), &["no threads"]);
    refused(launch(Launch::new(1, (usize::MAX, 2))), &["exceeds"]);
    refused(launch(Launch::new(1 << 24, 256)), &["16777216", "16777215"]);
    refused(launch(Launch::new((1_usize << 32) + 1, 1)), &["4294967297"]);
    refused(launch(Launch::new(-1, 1)), &["exceeds"]);
    refused(launch(Launch::tiling((4, -1), 1)), &["exceeds"]);
    refused(launch(Launch::new((1, 65_536), 1)), &["65535", "along y"]);
    refused(launch(Launch::new(1, 1).shared::<u8>(shared + 1)), &["shared memory"]);
    refused(launch(Launch::new(1, 1).shared::<f64>(usize::MAX)), &["shared memory"]);
    launch(Launch::covering(0))?;
    launch(Launch::new(1, 256).shared::<u8>(shared))?;
    stream.synchronize()
}

#[test]
fn a_missing_device_is_named() -> Result<()> {
    let count = Device::count()?;
    refused(Device::new(count), &[&format!("no device {count}")]);
    Ok(())
}

#[test]
fn a_bad_setting_is_named() {
    with_settings(&[("HIP_RT_SYNC", "maybe")], || {
        refused(Device::new(0), &["HIP_RT_SYNC", "maybe"]);
        Ok(())
    });
}

struct Things {
    _buffer: Buffer<u32>,
    _pinned: HostBuffer<u32>,
    _event: Event,
    _graph: hip_rt::Graph,
    stream: Stream,
}

fn things() -> Result<Things> {
    let stream = stream()?;
    let (mut buffer, pinned) = (stream.zeros(8)?, stream.pinned(8)?);
    let graph = stream.capture(|_| buffer.copy_from(&pinned))?;
    graph.replay()?;
    Ok(Things { _buffer: buffer, _pinned: pinned, _event: stream.record()?, _graph: graph, stream })
}

#[test]
#[cfg_attr(hip_amd, ignore = "before HIP 7, a failed device assertion aborts the process")]
fn everything_drops_after_a_fault() {
    let output = in_child(|| {
        let things = things().unwrap();
        // SAFETY: the kernel touches no memory.
        unsafe { kernels::insist(&things.stream, Launch::new(1, 1), false) }.unwrap();
        refused(things.stream.synchronize(), &["hipStreamSynchronize", "HIP_RT_SYNC=1"]);
        assert!(pollster::block_on(things.stream.done()).is_err());
        drop(things);
        process::exit(42);
    });
    assert_eq!(output.status.code(), Some(42), "{output:?}");
}

#[test]
#[cfg_attr(hip_amd, ignore = "before HIP 7, a failed device assertion aborts the process")]
fn the_sync_switch_pins_a_fault_on_its_launch() {
    with_settings(&[("HIP_RT_SYNC", "1")], || {
        let stream = stream()?;
        stream.capture(dawdle)?;
        // SAFETY: the kernel touches no memory.
        let result = unsafe { kernels::insist(&stream, Launch::new(1, 1), false) };
        let line = line!() - 1;
        refused(result, &["`insist`", "hipErrorAssert", &format!("errors.rs:{line}")]);
        Ok(())
    });
}

#[test]
fn things_left_in_a_thread_local_exit_quietly() {
    thread_local!(static KEPT: RefCell<Option<Things>> = const { RefCell::new(None) });
    let stderr = with_settings(&[], || {
        // Touched first, so that it is dropped after any thread-local of the runtime's.
        KEPT.set(None);
        KEPT.set(Some(things()?));
        Ok(())
    });
    let unexpected = stderr.lines().find(|line| !line.starts_with("hip-rt: running on the CPU"));
    assert_eq!(unexpected, None);
}
