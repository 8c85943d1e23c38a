//! gemm and FFT beside the same call of the same library from C++, on the same arrays and stream.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, ensure};
use hip_blas::{Complex, Element, gemm};
use hip_fft::Fft;
use hip_rt::half::f16;
use hip_rt::sys::hipStream_t;
use hip_rt::{Buffer, Pod, Stream, Workspace, bytemuck};

use crate::Bench;
use crate::report::{Case, OURS, Times};
use crate::timing::{contender, median, on_device, on_host};

const SIZES: [usize; 9] = [16, 32, 64, 128, 256, 512, 1024, 2048, 4096];

unsafe extern "C" {
    fn native_blas_start(
        file: *const c_char,
        stream: hipStream_t,
        workspace: *mut c_void,
        bytes: usize,
    ) -> c_int;
    fn native_gemm(
        size: c_int,
        n: c_int,
        a: *const c_void,
        b: *const c_void,
        c: *mut c_void,
        times: c_int,
    ) -> c_int;
    fn native_fft_start(file: *const c_char, stream: hipStream_t, n: c_int) -> c_int;
    fn native_fft(input: *mut c_void, output: *mut c_void, times: c_int) -> c_int;
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let stream = bench.stream.clone();
    if let Some(file) = name_of(hip_blas::library())? {
        let workspace = Workspace::new(stream.device(), 32 << 20)?;
        let (address, bytes) = (workspace.as_ptr(), workspace.bytes());
        // SAFETY: the stream and the workspace outlive every use of the handle.
        succeeded(stream.with_raw(&[], |raw| unsafe {
            native_blas_start(file.as_ptr(), raw, address, bytes)
        })?)?;
        products(bench, "f32", [0.0, 1.0], |value| value)?;
        products(bench, "f64", [0.0, 1.0], f64::from)?;
        products(bench, "f16", [0.0, 1.0], f16::from_f32)?;
    }
    if let Some(file) = name_of(hip_fft::library())? {
        SIZES.into_iter().try_for_each(|n| transforms(bench, &file, n))?;
    }
    Ok(())
}

fn name_of(library: hip_rt::Result<Option<&Path>>) -> Result<Option<CString>> {
    let file = library.inspect_err(|error| eprintln!("a library is left out: {error}"));
    Ok(file.ok().flatten().map(|file| CString::new(file.as_os_str().as_bytes())).transpose()?)
}

fn succeeded(status: c_int) -> Result<()> {
    ensure!(status == 0, "the call from C++ failed with status {status}");
    Ok(())
}

fn random<T: Pod>(stream: &Stream, len: usize, element: impl Fn(f32) -> T) -> Result<Buffer<T>> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    Ok(stream.upload(&Vec::from_iter((0..len).map(|_| element(rng.f32() - 0.5))))?)
}

fn products<T: Element>(
    bench: &mut Bench,
    name: &str,
    [zero, one]: [T::Scalar; 2],
    element: fn(f32) -> T,
) -> Result<()> {
    for n in SIZES {
        let a = random(&bench.stream, n * n, element)?
            .into_matrix(n, n)
            .map_err(hip_rt::Error::from)?;
        let (b, c) = (a.try_clone()?, bench.stream.zeros_dense::<T>(n, n)?);
        let size = size_of::<T>() as c_int;
        let us = compare(
            c,
            |c| gemm(one, &a, &b, zero, c),
            // SAFETY: all three are n x n, and stay until the stream has been waited for.
            |c, times| unsafe {
                native_gemm(
                    size,
                    n as c_int,
                    a.as_ptr().cast(),
                    b.as_ptr().cast(),
                    c.as_mut_ptr().cast(),
                    times,
                )
            },
        )?;
        bench.report.add(Case::new(format!("gemm {name} {n} x {n}"), us))?;
    }
    Ok(())
}

fn transforms(bench: &mut Bench, file: &CString, n: usize) -> Result<()> {
    let stream = &bench.stream;
    // SAFETY: the stream outlives every use of the plan.
    let start = |raw| unsafe { native_fft_start(file.as_ptr(), raw, n as c_int) };
    succeeded(stream.with_raw(&[], start)?)?;
    let plan = Fft::<f32>::new(stream, &[n, n], 1)?;
    let mut input = random(stream, n * n, |value| Complex::new(value, -value))?
        .into_matrix(n, n)
        .map_err(hip_rt::Error::from)?;
    let address = input.as_mut_ptr().cast();
    let us = compare(
        stream.zeros_dense(n, n)?,
        |output| plan.forward_into(&mut input, output),
        // SAFETY: both are n x n, and stay until the stream has been waited for.
        |output, times| unsafe { native_fft(address, output.as_mut_ptr().cast(), times) },
    )?;
    bench.report.add(Case::new(format!("FFT complex f32 {n} x {n}"), us))
}

/// Checks that both give the same bits, and then times a row of calls of each, with one wait.
fn compare<T: Pod>(
    mut output: Buffer<T, 2>,
    mut ours: impl FnMut(&mut Buffer<T, 2>) -> hip_rt::Result<()>,
    native: impl Fn(&mut Buffer<T, 2>, c_int) -> c_int,
) -> Result<Times> {
    let stream = output.stream().clone();
    succeeded(native(&mut output, 1))?;
    let expected = output.to_vec()?;
    output.fill(T::zeroed())?;
    ours(&mut output)?;
    let same = bytemuck::cast_slice::<T, u8>(&output.to_vec()?)
        == bytemuck::cast_slice::<T, u8>(&expected);
    ensure!(same, "the result differs from that of the call from C++");

    let times = (1000.0 / on_device(&stream, || Ok(ours(&mut output)?))?).ceil() as c_int;
    let output = RefCell::new(output);
    let mut rounds = Vec::new();
    for _ in 0..3 {
        rounds.push(on_host([
            contender(OURS, || {
                let output = &mut *output.borrow_mut();
                (0..times).try_for_each(|_| ours(output))?;
                Ok(stream.synchronize()?)
            }),
            contender("C++", || {
                succeeded(native(&mut output.borrow_mut(), times))?;
                Ok(stream.synchronize()?)
            }),
        ])?);
    }
    let each = |name| median(rounds.iter().map(|round| round[name]).collect()) / f64::from(times);
    Ok(Times::from([OURS, "C++"].map(|name| (name, each(name)))))
}
