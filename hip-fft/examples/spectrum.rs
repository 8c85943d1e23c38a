//! Finds the frequency of a sine wave, and names the library that did it.

use std::f32::consts::TAU;

fn main() -> hip_rt::Result<()> {
    hip_fft::library()?.inspect(|file| println!("library: {}", file.display()));
    let wave: Vec<_> = (0..1000u16).map(|step| (TAU * 0.05 * f32::from(step)).sin()).collect();
    let stream = hip_rt::Device::new(0)?.stream()?;
    let plan = hip_fft::RealFft::new(&stream, &[wave.len()], 1)?;
    let mut spectrum = stream.zeros(plan.spectrum_len())?;
    plan.forward(&mut stream.upload(&wave)?, &mut spectrum)?;
    let peak = spectrum.to_vec()?.iter().position(|bin| bin.norm() > 100.0);
    println!("cycles in the signal: {peak:?}");
    Ok(())
}
