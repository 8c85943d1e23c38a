//! Uses each feature of hip-rt once and checks the results, for a sweep that fails each HIP call
//! in turn.

use std::process::ExitCode;

use hip_conformance::runtime::{kernels, mix, mix_slices};
use hip_rt::{Arg, Buffer, Device, Launch, Module, Priority, Program, Result, Status, Stream, sys};

fn main() -> ExitCode {
    let stop = match std::env::args().nth(1).as_deref() {
        Some("memory") => memory,
        Some("order") => order,
        Some("staging") => staging,
        Some("modules") => modules,
        _ => {
            eprintln!("usage: tour memory|order|staging|modules");
            return ExitCode::from(2);
        }
    };
    match Device::for_local_rank().and_then(|device| stop(&device.stream()?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn memory(stream: &Stream) -> Result<()> {
    let (mut matrix, mut pinned) = (stream.zeros_2d::<u32>(2, 2)?, stream.pinned::<u32>(4)?);
    let mut managed = stream.managed::<u32>(4)?;
    matrix.fill(0x0102)?;
    matrix.block_mut(.., 1..)?.fill(0)?;
    pinned.write()?.fill(1);
    mix(&mut matrix, &pinned.matrix(2, 2)?, 0)?;
    managed.matrix_mut(2, 2)?.copy_from(&matrix)?;
    assert_eq!(*managed.read()?, [0x0307, 1, 0x0307, 1]);

    let mut ledger = kernels::ledger.on(stream)?;
    ledger.copy_from_host(&[5; 8])?;
    // SAFETY: the variable outlives the borrower, and is not used meanwhile.
    let borrowed = unsafe { Buffer::from_raw(stream, ledger.as_mut_ptr(), 2) }?;
    assert_eq!(borrowed.to_vec()?, [5, 5]);
    // SAFETY: nothing writes to them.
    assert_eq!(unsafe { stream.counters(2) }?.to_vec()?, [0, 0]);
    assert!(stream.device().memory()?.free > 0);
    Ok(())
}

fn order(stream: &Stream) -> Result<()> {
    let other = stream.device().stream_with_priority(Priority::High)?;
    let (mut a, mut b) = (stream.upload(&[1u32])?, other.upload(&[2u32])?);
    b.move_to(stream)?;
    let graph = stream.capture(|side| {
        let mut step = side.zeros(1)?;
        side.overlap(|_| step.fill(4), |_| mix_slices(&mut a, &b, 0))?;
        mix_slices(&mut a, &step, 0)
    })?;
    stream.time(|| graph.replay())?;
    let address = b.as_mut_ptr().cast();
    // SAFETY: the buffer has four bytes, and is named as an output.
    let clear = |raw| unsafe { sys::hipMemsetAsync(address, 0, 4, raw) };
    let (status, sum) =
        stream.overlap(|side| side.with_raw(&[Arg::output(&mut b)], clear), |_| a.to_vec())?;
    Status(status).check("hipMemsetAsync")?;
    assert_eq!((sum, b.to_vec()?), (vec![19], vec![0]));

    let peer = Device::new(Device::count()? - 1)?;
    peer.enable_peer_access(stream.device())?;
    let mut far = peer.stream()?.zeros(1)?;
    far.copy_from_peer(&a)?;
    other.wait(&far.stream().record()?)?;
    pollster::block_on(other.done())?;
    stream.device().synchronize()?;
    assert!(other.is_idle()? && far.to_vec()? == [19]);
    Ok(())
}

fn staging(stream: &Stream) -> Result<()> {
    stream.device().set_staging(true);
    let host = vec![7u8; 25 << 20];
    let mut buffer = stream.upload(&host)?;
    assert!(buffer.to_vec()? == host);
    buffer.slice_mut(..2)?.upload_with(|_, chunk| {
        chunk.fill(1);
        Ok(())
    })?;
    assert_eq!(buffer.slice(..3)?.to_vec()?, [1, 1, 7]);
    Ok(())
}

fn modules(stream: &Stream) -> Result<()> {
    let source =
        "__device__ int term; template <class T> __global__ void add(T* x) { *x += term; }";
    let code = Program::new(source).instance("add<int>").compile(stream.device())?;
    let mut x = stream.upload(&[1])?;
    // SAFETY: the code is the compiler's, `term` is not `const`, and one thread writes one element.
    unsafe {
        let module = Module::load(stream.device(), code.bytes())?;
        module.global::<i32>("term", stream)?.fill(2)?;
        let kernel = module.kernel(code.symbol("add<int>"))?;
        assert!(kernel.occupancy(stream.device(), 64, 0)? > 0);
        kernel.launch(stream, Launch::new(1, 1), [Arg::output(&mut x)])?;
    }
    assert_eq!(x.to_vec()?, [3]);
    Ok(())
}
