//! What each of hip-rt's other calls costs the host.

use std::ffi::c_int;
use std::hint::black_box;

use anyhow::Result;
use hip_rt::sys::{hipError_t, hipFree, hipMalloc, hipStream_t};
use hip_rt::{Arg, Buffer, Launch, Module, ProfilerRange, Program, Status, Stream};

use crate::report::{Case, OURS};
use crate::timing::{Contender, contender, on_host};
use crate::{Bench, kernels, rival};

/// The launches that are queued between two waits.
pub const LAUNCHES: c_int = 1000;

/// The calls that cudarc has too. Sizes are in bytes.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cudarc"), expect(dead_code))]
pub enum Call {
    Allocate(usize),
    Zeros(usize),
    Clear(usize),
    Copy(usize),
    Synchronize,
    Mark,
    Record,
    NewStream,
}

unsafe extern "C" {
    fn native_launches(
        a: *const f32,
        b: *const f32,
        out: *mut f32,
        count: c_int,
        stream: hipStream_t,
    ) -> hipError_t;
}

pub fn run(bench: &mut Bench) -> Result<()> {
    launches(bench)?;
    for (size, bytes) in [("4 KiB", 4 << 10), ("64 MiB", 64 << 20)] {
        memory(bench, size, bytes)?;
    }
    ordering(bench)?;
    compiling(bench)
}

/// Times `work` with a wait for the stream after it.
fn time<'a, R>(
    bench: &mut Bench,
    name: &str,
    peers: impl IntoIterator<Item = Contender<'a>>,
    mut work: impl FnMut() -> hip_rt::Result<R> + 'a,
) -> Result<()> {
    let stream = bench.stream.clone();
    let ours = contender(OURS, move || {
        black_box(work()?);
        Ok(stream.synchronize()?)
    });
    let us = on_host([ours].into_iter().chain(peers))?;
    bench.report.add(Case::new(name, us))
}

fn launch(stream: &Stream, [a, b, out]: &mut [Buffer<f32>; 3], count: c_int) -> hip_rt::Result<()> {
    // SAFETY: the kernel does nothing.
    (0..count).try_for_each(|i| unsafe { kernels::empty(stream, Launch::new(1, 64), a, b, out, i) })
}

fn launches(bench: &mut Bench) -> Result<()> {
    let stream = &bench.stream.clone();
    let three =
        || -> Result<_> { Ok([stream.zeros(1024)?, stream.zeros(1024)?, stream.zeros(1024)?]) };
    let (mut ours, [a, b, mut out]) = (three()?, three()?);
    let mut safe = three()?;
    let graph = stream.capture(|stream| launch(stream, &mut ours, LAUNCHES))?;
    let mut contenders = vec![
        contender(OURS, || {
            launch(stream, &mut ours, LAUNCHES)?;
            Ok(stream.synchronize()?)
        }),
        contender("hip-rt safe", || {
            let [a, b, out] = &mut safe;
            (0..LAUNCHES).try_for_each(|_| kernels::safe_empty(a, b, out))?;
            Ok(stream.synchronize()?)
        }),
        contender("hip-rt graph", || {
            graph.replay()?;
            Ok(stream.synchronize()?)
        }),
        contender("C++", || {
            let (x, y, z) = (a.as_ptr(), b.as_ptr(), out.as_mut_ptr());
            // SAFETY: the kernel does nothing.
            let queue = |raw| unsafe { native_launches(x, y, z, LAUNCHES, raw) };
            Status(stream.with_raw(&[Arg::output(&mut out)], queue)?).check("native_launches")?;
            Ok(stream.synchronize()?)
        }),
    ];
    contenders.extend(rival::launches()?);
    let mut us = on_host(contenders)?;
    us.values_mut().for_each(|us| *us /= f64::from(LAUNCHES));
    bench.report.add(Case::new("launch with three buffers", us))?;

    time(bench, "one launch", [], || launch(stream, &mut ours, 1))?;
    time(bench, "capture 10 launches", [], || {
        stream.capture(|stream| launch(stream, &mut ours, 10))
    })?;
    time(bench, "occupancy", [], || kernels::empty::kernel().occupancy(stream.device(), 256, 0))
}

fn memory(bench: &mut Bench, size: &str, bytes: usize) -> Result<()> {
    let (stream, len) = (&bench.stream.clone(), bytes / 4);
    let name = |call: &str| format!("{call} {size}");
    let native = contender("C++", || {
        let mut address = std::ptr::null_mut();
        // SAFETY: `address` is writable.
        Status(unsafe { hipMalloc(&mut address, bytes) }).check("hipMalloc")?;
        // SAFETY: it was just allocated. Freeing waits for the device.
        Ok(Status(unsafe { hipFree(address) }).check("hipFree")?)
    });
    let peers = rival::call(Call::Allocate(bytes))?.into_iter().chain([native]);
    // SAFETY: nothing reads it.
    time(bench, &name("allocate and drop"), peers, || unsafe { stream.uninit::<u8>(bytes) })?;
    time(bench, &name("zeros"), rival::call(Call::Zeros(bytes))?, || stream.zeros::<u8>(bytes))?;
    time(bench, &name("zeros_2d"), [], || stream.zeros_2d::<u8>(bytes / 1000, 1000))?;
    let mut plain = vec![1u8; bytes];
    let zeroing = contender("zeroing alone", move || {
        black_box(&mut plain).fill(0);
        Ok(())
    });
    time(bench, &name("pinned"), [zeroing], || stream.pinned::<u8>(bytes))?;
    if stream.device().properties().managed_memory {
        time(bench, &name("managed"), [], || stream.managed::<u8>(bytes))?;
    }

    let (mut a, mut b) = (stream.zeros::<u32>(len)?, stream.zeros::<u32>(len)?);
    time(bench, &name("fill with 0"), rival::call(Call::Clear(bytes))?, || a.fill(0))?;
    time(bench, &name("fill with 4 bytes"), [], || a.fill(0x0102_0304))?;
    time(bench, &name("fill with 8 bytes"), [], || a.cast_mut()?.fill(1.5_f64))?;
    time(bench, &name("copy on the device"), rival::call(Call::Copy(bytes))?, || a.copy_from(&b))?;

    let (mut pinned, mut host) = (stream.pinned::<u32>(len)?, vec![1; len]);
    time(bench, &name("upload from pinned"), [], || a.copy_from(&pinned))?;
    time(bench, &name("download to pinned"), [], || pinned.copy_from(&a))?;
    time(bench, &name("upload to a new buffer"), [], || stream.upload(&host))?;
    time(bench, &name("upload_with"), [], || {
        a.upload_with(|_, chunk| {
            chunk.fill(1);
            Ok(())
        })
    })?;

    // Half of each row.
    let (rows, host) = (len / 256, &mut host[..len / 2]);
    let (mut a, b) = (a.pitched_mut(rows, 128, 256)?, b.pitched_mut(rows, 128, 256)?);
    time(bench, &name("strided fill in"), [], || a.fill(0x0102_0304))?;
    time(bench, &name("strided copy in"), [], || a.copy_from(&b))?;
    time(bench, &name("strided upload in"), [], || a.copy_from_host(host))?;
    time(bench, &name("strided download in"), [], || a.copy_to_host(host))
}

fn ordering(bench: &mut Bench) -> Result<()> {
    let (stream, device) = (&bench.stream.clone(), bench.stream.device());
    let (other, mut a, mut b) =
        (device.stream()?, stream.zeros::<u8>(4096)?, stream.zeros::<u8>(4096)?);
    time(bench, "synchronize", rival::call(Call::Synchronize)?, || Ok(()))?;
    time(bench, "an event that only orders", rival::call(Call::Mark)?, || stream.mark())?;
    time(bench, "an event with the time", rival::call(Call::Record)?, || stream.record())?;
    time(bench, "wait for another stream", [], || stream.wait(&other.mark()?))?;
    time(bench, "time nothing", [], || stream.time(|| Ok(())))?;
    time(bench, "await a fill", [], || a.fill(0).and_then(|()| pollster::block_on(stream.done())))?;
    time(bench, "overlap two fills", [], || stream.overlap(|_| a.fill(0), |_| b.fill(0)))?;
    time(bench, "move a buffer there and back", [], || {
        a.move_to(&other).and_then(|()| a.move_to(stream))
    })?;
    time(bench, "new stream", rival::call(Call::NewStream)?, || device.stream())?;
    time(bench, "view", [], || a.slice(1..).map(drop))?;
    time(bench, "profiler range", [], || Ok(ProfilerRange::new("range")))?;
    time(bench, "free memory", [], || device.memory())
}

fn compiling(bench: &mut Bench) -> Result<()> {
    let device = bench.stream.device();
    let program = Program::new(r#"extern "C" __global__ void set(int* x) { *x = 1; }"#);
    let code = match program.compile(device) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("run-time compilation is left out: {error}");
            return Ok(());
        }
    };
    time(bench, "compile a kernel", [], || program.compile(device))?;
    time(bench, "load a module", [], || {
        // SAFETY: the code object is the compiler's own.
        unsafe { Module::load(device, code.bytes()) }?.kernel("set")
    })
}
