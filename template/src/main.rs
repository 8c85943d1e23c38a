//! Runs the kernel in `kernels/saxpy.cpp` and checks every result.

use std::process::ExitCode;

use hip_rt::Device;

mod kernels {
    hip_rt::include_kernels!("saxpy");
}

/// Computes `a * x + y` on the first device.
fn saxpy(a: f32, x: &[f32], y: &[f32]) -> hip_rt::Result<Vec<f32>> {
    let stream = Device::new(0)?.stream()?;
    let x = stream.upload(x)?;
    let mut y = stream.upload(y)?;
    // The stream, the grid and `n` follow from the arrays, whose lengths must agree.
    kernels::saxpy(a, &x, &mut y)?;
    y.to_vec()
}

fn main() -> ExitCode {
    const LEN: usize = 1_000_003;
    // Whole numbers below 2^24 are exact in `f32`, so the results can be compared with `==`.
    let x: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    let y: Vec<f32> = (0..LEN).map(|i| (i % 7) as f32).collect();

    let result = match saxpy(2.0, &x, &y) {
        Ok(result) => result,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    for i in 0..LEN {
        let expected = 2.0 * x[i] + y[i];
        if result[i] != expected {
            eprintln!("error: element {i} is {}, not {expected}", result[i]);
            return ExitCode::FAILURE;
        }
    }
    println!("saxpy on {}: all {LEN} results are right", hip_rt::PLATFORM);
    ExitCode::SUCCESS
}
