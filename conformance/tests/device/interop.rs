use hip_rt::sys::{hipError_t, hipStream_t};
use hip_rt::{Arg, Launch, Result, Status};

use crate::stream;

mod kernels {
    hip_rt::include_kernels!("interop");
}

// From kernels/interop_library.cpp.
unsafe extern "C" {
    fn transform(values: *mut i32, n: usize, stream: hipStream_t) -> hipError_t;
    fn add_on_the_device(value: i32, amount: i32, result: &mut i32) -> hipError_t;
}

#[test]
fn cpp_and_rust_launch_in_order_on_one_stream() -> Result<()> {
    const LEN: usize = 100;
    let stream = stream()?;
    let host = Vec::from_iter(0..LEN as i32);
    let mut values = stream.upload(&host)?;
    let (launch, address) = (Launch::covering(LEN), values.as_mut_ptr());
    // SAFETY: each of the three works on the buffer's `LEN` elements, in the buffer's stream.
    unsafe {
        kernels::add_slowly(&stream, launch, &mut values, 2000, LEN)?;
        let status =
            stream.with_raw(&[Arg::output(&mut values)], |raw| transform(address, LEN, raw))?;
        Status(status).check("transform")?;
        kernels::add_slowly(&stream, launch, &mut values, 1, LEN)?;
    }
    let expected = host.iter().map(|value| ((value + 2000) * 3 + 5) * 2 + 1);
    assert_eq!(values.to_vec()?, Vec::from_iter(expected));
    Ok(())
}

#[test]
fn cpp_uses_the_null_stream_and_its_own_memory() -> Result<()> {
    // hip-rt reports a missing card, or missing code for it, where the runtime might abort.
    kernels::add_slowly::kernel().info(stream()?.device())?;
    let mut result = 0;
    // SAFETY: the function writes only `result`.
    Status(unsafe { add_on_the_device(40, 2, &mut result) }).check("add_on_the_device")?;
    assert_eq!(result, 42);
    Ok(())
}

#[test]
fn device_names_stay_within_their_file() -> Result<()> {
    let stream = stream()?;
    let (mut own, mut library) = (stream.zeros(1)?, stream.zeros(1)?);
    // SAFETY: in each launch, one thread writes one element.
    unsafe {
        kernels::sum_own_names(&stream, Launch::new(1, 1), &mut own)?;
        kernels::sum_library_names(&stream, Launch::new(1, 1), &mut library)?;
    }
    assert_eq!((own.get(0)?, library.get(0)?), (1111, 2222));
    Ok(())
}
