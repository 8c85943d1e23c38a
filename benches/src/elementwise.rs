//! Fills and `add` beside passes that only move as many bytes.

use anyhow::{Result, ensure};
use hip_kernels::{Summable, add, fill, fill_uniform, fill_uniform_from};
use hip_rt::half::{bf16, f16};
use hip_rt::{DeviceSlice, Pod};

use crate::report::{Case, OURS, Times};
use crate::timing::on_device;
use crate::{Bench, streaming};

pub fn run(bench: &mut Bench) -> Result<()> {
    let write_us = streaming::write_us(&bench.stream, bench.bytes)?;
    let floors = [write_us, write_us, streaming::read_read_write_us(&bench.stream, bench.bytes)?];
    for starts in [[0, 0, 0], [1, 2, 3]] {
        one_type::<f32>(bench, "f32", starts, floors, |a, b| a + b)?;
        one_type::<f64>(bench, "f64", starts, floors, |a, b| a + b)?;
        one_type::<i32>(bench, "i32", starts, floors, i32::wrapping_add)?;
        one_type::<f16>(bench, "f16", starts, floors, |a, b| a + b)?;
        one_type::<bf16>(bench, "bf16", starts, floors, |a, b| a + b)?;
    }
    Ok(())
}

/// The elements that are checked: some at each end.
const ENDS: usize = 10_000;

fn ends<T: Pod>(x: &DeviceSlice<T>) -> Result<Vec<T>> {
    Ok([x.slice(..ENDS)?.to_vec()?, x.slice(x.len() - ENDS..)?.to_vec()?].concat())
}

fn one_type<T: Summable + PartialEq>(
    bench: &mut Bench,
    element: &str,
    starts: [usize; 3],
    floors: [f64; 3],
    plus: fn(T, T) -> T,
) -> Result<()> {
    let (stream, len) = (&bench.stream, bench.bytes / size_of::<T>());
    let [a, b, out] = starts.map(|start| stream.zeros::<T>(start + len));
    let (mut a, mut b, mut out) = (a?, b?, out?);
    let (mut a, mut b) = (a.slice_mut(starts[0]..)?, b.slice_mut(starts[1]..)?);
    let mut out = out.slice_mut(starts[2]..)?;
    fill_uniform(&mut a, 1)?;
    fill_uniform(&mut b, 2)?;
    let (left, right) = (ends(&a)?, ends(&b)?);

    let mut end = stream.zeros::<T>(ENDS)?;
    fill_uniform_from(&mut end, 1, (len - ENDS) as u64)?;
    ensure!(end.to_vec()? == left[ENDS..], "fill_uniform of {element} is wrong");
    let uniform_us = on_device(stream, || Ok(fill_uniform(&mut a, 1)?))?;

    fill(&mut out, left[0])?;
    ensure!(ends(&out)? == [left[0]; 2 * ENDS], "fill of {element} is wrong");
    let fill_us = on_device(stream, || Ok(fill(&mut out, left[0])?))?;

    add(&a, &b, &mut out)?;
    let sums = Vec::from_iter(left.iter().zip(right).map(|(&a, b)| plus(a, b)));
    ensure!(ends(&out)? == sums, "add of {element} is wrong");
    let add_us = on_device(stream, || Ok(add(&a, &b, &mut out)?))?;

    let aligned = starts == [0; 3];
    let results = [("fill_uniform", 1, uniform_us), ("fill", 1, fill_us), ("add", 3, add_us)];
    for ((name, arrays, ours), floor_us) in results.into_iter().zip(floors) {
        let mut us = Times::from([(OURS, ours)]);
        if let (Some(torch), "f32", true) = (&mut bench.torch, element, aligned) {
            us.insert("PyTorch", torch.time("elementwise", &(name, len))?);
        }
        let place = if aligned { "" } else { ", unaligned" };
        bench.report.add(Case {
            bytes: Some(arrays * bench.bytes),
            floor_us: Some(floor_us),
            ..Case::new(format!("{name} {element}{place}"), us)
        })?;
    }
    Ok(())
}
