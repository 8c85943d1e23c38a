//! Copies between ordinary host memory and the device.

use std::cell::RefCell;
use std::hint::black_box;

use anyhow::{Result, ensure};

use crate::report::{Case, OURS};
use crate::timing::{contender, on_host};
use crate::{Bench, rival};

#[derive(Clone, Copy)]
pub enum Transfer {
    Upload,
    Download,
    NewVec,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let sizes = [0, 6, 10, 12, 14, 16, 18, 19, 20, 21, 22, 24].map(|power| 4 << power);
    let sizes = Vec::from_iter(sizes.into_iter().filter(|&size| size < bench.bytes));
    for (transfer, name) in [
        (Transfer::Upload, "upload"),
        (Transfer::Download, "download into a slice"),
        (Transfer::NewVec, "download into a new Vec"),
    ] {
        for bytes in sizes.iter().copied().chain([bench.bytes]) {
            one_size(bench, transfer, name, bytes)?;
        }
    }
    pinned_read(bench)
}

fn one_size(bench: &mut Bench, transfer: Transfer, name: &str, bytes: usize) -> Result<()> {
    let (stream, device) = (&bench.stream, bench.stream.device());
    let source = Vec::from_iter(0..bytes as u32 / 4);
    // Each contender has a slice of its own. A staged download leaves its slice in the caches of
    // many cores, which doubles the time of the driver's next downloads into it.
    let hosts = [(); 3].map(|()| RefCell::new(source.clone()));
    let array = RefCell::new(stream.upload(&source)?);
    let copy = |transfer, staging| -> Result<()> {
        let host = &hosts[usize::from(staging)];
        device.set_staging(staging);
        match transfer {
            Transfer::Upload => array.borrow_mut().copy_from_host(&host.borrow())?,
            Transfer::Download => array.borrow().copy_to_host(&mut host.borrow_mut())?,
            Transfer::NewVec => drop(black_box(array.borrow().to_vec()?)),
        }
        Ok(())
    };
    let usual = device.staging();
    for staging in [usual, !usual] {
        let host = &hosts[usize::from(staging)];
        array.borrow_mut().fill(0)?;
        copy(Transfer::Upload, staging)?;
        host.borrow_mut().fill(1);
        copy(Transfer::Download, staging)?;
        let right = *host.borrow() == source && array.borrow().to_vec()? == source;
        ensure!(right, "{bytes} bytes do not come back as they went");
    }

    let other = if usual { "staging off" } else { "staging on" };
    let mut contenders = vec![
        contender(OURS, || copy(transfer, usual)),
        contender(other, || copy(transfer, !usual)),
    ];
    contenders.extend(rival::transfer(transfer, &hosts[2])?);
    let us = on_host(contenders)?;
    device.set_staging(usual);
    bench.report.add(Case { bytes: Some(bytes), ..Case::new(format!("{name}, {bytes} bytes"), us) })
}

/// Pinned memory of the wrong kind is uncached, and slow for the host to read.
fn pinned_read(bench: &mut Bench) -> Result<()> {
    const LEN: usize = 16 << 20;
    let mut array = bench.stream.zeros::<u32>(LEN)?;
    array.fill(1)?;
    let (mut pinned, mut plain) = (bench.stream.pinned(LEN)?, vec![0; LEN]);
    let total = |host: &[u32]| {
        ensure!(host.iter().sum::<u32>() == LEN as u32, "the download is wrong");
        Ok(())
    };
    let us = on_host([
        contender(OURS, || {
            pinned.copy_from(&array)?;
            total(&pinned.read()?)
        }),
        contender("into a Vec", || {
            array.copy_to_host(&mut plain)?;
            total(&plain)
        }),
    ])?;
    bench.report.add(Case::new("download 64 MiB pinned, and total it", us))
}
