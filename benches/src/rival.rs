//! The same work through cudarc's safe API, with its defaults.

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::sys::CUevent_flags;
use cudarc::driver::{CudaContext, CudaStream, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;

use crate::calls::{Call, LAUNCHES};
use crate::timing::{Contender, contender};
use crate::transfers::Transfer;

const NAME: &str = "cudarc";
const EMPTY_KERNEL: &str = ".version 7.0
.target sm_70
.address_size 64
.visible .entry empty(.param .u64 a, .param .u64 b, .param .u64 out, .param .u32 n) { ret; }";

/// Each has a context of its own: once a context has made a stream, cudarc tracks every buffer
/// with events.
fn default_stream() -> Result<Arc<CudaStream>> {
    ensure!(hip_rt::PLATFORM == "nvidia", "the feature `cudarc` needs HIP_PLATFORM=nvidia");
    Ok(CudaContext::new(0)?.default_stream())
}

/// A contender that waits for its stream after `work`.
fn waiting<'a>(
    name: &'static str,
    stream: Arc<CudaStream>,
    mut work: impl FnMut(&Arc<CudaStream>) -> Result<()> + 'a,
) -> Contender<'a> {
    contender(name, move || {
        work(&stream)?;
        Ok(stream.synchronize()?)
    })
}

/// Uploads from and downloads to `host`.
pub fn transfer(transfer: Transfer, host: &RefCell<Vec<u32>>) -> Result<Vec<Contender<'_>>> {
    let stream = default_stream()?;
    let mut array = stream.clone_htod(&*host.borrow())?;
    ensure!(stream.clone_dtoh(&array)? == *host.borrow(), "cudarc's copies are wrong");
    Ok(vec![waiting(NAME, stream, move |stream| {
        match transfer {
            Transfer::Upload => stream.memcpy_htod(&*host.borrow(), &mut array)?,
            Transfer::Download => stream.memcpy_dtoh(&array, &mut *host.borrow_mut())?,
            Transfer::NewVec => drop(black_box(stream.clone_dtoh(&array)?)),
        }
        Ok(())
    })])
}

pub fn launches<'a>() -> Result<Vec<Contender<'a>>> {
    let new_stream = default_stream()?.context().new_stream()?;
    let streams =
        [("cudarc, default stream", default_stream()?), ("cudarc, new stream", new_stream)];
    let on = |(name, stream): (_, Arc<CudaStream>)| {
        let module = stream.context().load_module(Ptx::from_src(EMPTY_KERNEL))?;
        let kernel = module.load_function("empty")?;
        let buffer = || stream.alloc_zeros::<f32>(1024);
        let (a, b, mut out) = (buffer()?, buffer()?, buffer()?);
        let config =
            LaunchConfig { grid_dim: (1, 1, 1), block_dim: (64, 1, 1), shared_mem_bytes: 0 };
        Ok(waiting(name, stream, move |stream| {
            for i in 0..LAUNCHES {
                let mut launch = stream.launch_builder(&kernel);
                // SAFETY: the arguments are the kernel's, which does nothing.
                unsafe { launch.arg(&a).arg(&b).arg(&mut out).arg(&i).launch(config) }?;
            }
            Ok(())
        }))
    };
    streams.into_iter().map(on).collect()
}

pub fn call<'a>(call: Call) -> Result<Vec<Contender<'a>>> {
    let stream = default_stream()?;
    let bytes = match call {
        Call::Clear(bytes) | Call::Copy(bytes) => bytes,
        _ => 1,
    };
    let (mut a, b) = (stream.alloc_zeros::<u8>(bytes)?, stream.alloc_zeros::<u8>(bytes)?);
    Ok(vec![waiting(NAME, stream, move |stream| {
        match call {
            // SAFETY: nothing reads it.
            Call::Allocate(bytes) => drop(unsafe { stream.alloc::<u8>(bytes) }?),
            Call::Zeros(bytes) => drop(stream.alloc_zeros::<u8>(bytes)?),
            Call::Clear(_) => stream.memset_zeros(&mut a)?,
            Call::Copy(_) => stream.memcpy_dtod(&b, &mut a)?,
            Call::Synchronize => {}
            Call::Mark => drop(stream.record_event(None)?),
            Call::Record => drop(stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT))?),
            Call::NewStream => drop(stream.context().new_stream()?),
        }
        Ok(())
    })])
}
