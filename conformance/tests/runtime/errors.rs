use std::cell::RefCell;

use hip_conformance::runtime::{dawdle, kernels, stream};
use hip_rt::{Arg, Buffer, Device, Event, HostBuffer, Launch, Named, Result, Stream};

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
    let stderr = with_settings(&[], || {
        let things = things()?;
        // SAFETY: the kernel touches no memory.
        unsafe { kernels::insist(&things.stream, Launch::new(1, 1), false) }.unwrap();
        refused(things.stream.synchronize(), &["hipStreamSynchronize", "HIP_RT_SYNC=1"]);
        assert!(pollster::block_on(things.stream.done()).is_err());
        drop(things);
        Ok(())
    });
    assert!(!stderr.contains("no call has said so"), "{stderr}");
}

#[test]
#[cfg_attr(hip_amd, ignore = "before HIP 7, a failed device assertion aborts the process")]
fn a_fault_that_only_a_drop_meets_is_told_once() {
    let stderr = with_settings(&[], || {
        let things = things()?;
        // SAFETY: the kernel touches no memory.
        unsafe { kernels::insist(&things.stream, Launch::new(1, 1), false) }
    });
    let told = Vec::from_iter(stderr.lines().filter(|line| line.starts_with("hip-rt: a kernel")));
    assert!(matches!(told[..], [line] if line.contains("hipErrorAssert")), "{stderr}");
}

#[test]
fn an_error_names_the_argument_at_fault() -> Result<()> {
    let (a, b) = (stream()?, stream()?);
    let (mut own, foreign) = (a.zeros::<u32>(2)?, b.zeros::<u32>(2)?);
    let culprit = |result: Result<()>| result.unwrap_err().argument().map(str::to_owned);
    assert_eq!(culprit(own.copy_from(&foreign)).unwrap(), "source");
    assert_eq!(culprit(own.copy_from_host(&[1])).unwrap(), "host");
    let args = [Arg::value(&1), Arg::output(&mut own), Arg::input(&foreign)];
    assert_eq!(culprit(a.with_raw(&args, drop)).unwrap(), "#3");
    let arrays = (Named("c", &mut own), Named("b", &foreign));
    refused(a.submit(arrays, |_, _| Result::<()>::Ok(())), &["argument `b`: ", "another stream"]);
    refused(a.record()?.since(&a.mark()?), &["argument `start`", "use `record`"]);
    Ok(())
}

#[test]
fn a_stream_that_is_declared_failed_gives_no_results() {
    with_settings(&[], || {
        let stream = stream()?;
        let (mut pinned, buffer) = (stream.pinned::<u32>(2)?, stream.zeros::<u32>(2)?);
        pinned.copy_from(&buffer)?;
        let (event, future) = (stream.mark()?, stream.done());
        stream.fail("rank 3 is gone");
        stream.fail("a later reason");
        let reason = &["rank 3 is gone"];
        refused(stream.synchronize(), reason);
        refused(buffer.to_vec(), reason);
        refused(pinned.read(), reason);
        refused(event.synchronize(), reason);
        refused(pollster::block_on(future), reason);
        // The card's other users are not affected.
        stream.device().synchronize().and_then(|()| kernels::ledger.on(&self::stream()?).map(drop))
    });
}

#[test]
fn closures_can_return_the_callers_error() -> std::result::Result<(), Box<dyn std::error::Error>> {
    type Own<T> = std::result::Result<T, Box<dyn std::error::Error>>;
    let stream = stream()?;
    let mut buffer = stream.zeros::<u32>(2)?;
    let mut fill = |text: &str| -> Own<()> { Ok(buffer.fill(text.parse()?)?) };
    let is_own = |error: Box<dyn std::error::Error>| error.is::<std::num::ParseIntError>();
    assert!(stream.try_capture(|_| fill("x")).is_err_and(is_own));
    assert!(stream.try_time(|| fill("x")).is_err_and(is_own));
    assert!(stream.try_overlap(|_| Ok(()), |_| fill("x")).is_err_and(is_own));
    assert!(stream.try_overlap_each(["1", "x", "2"], &mut fill).is_err_and(is_own));
    assert!(stream.submit((), |_, ()| fill("x")).is_err_and(is_own));
    assert_eq!(buffer.to_vec()?, [1, 1]);
    Ok(())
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
