//! The test of device memory. The kernel checks each word, since the bus is far too slow to.

use anyhow::{Result, ensure};
use hip_rt::{DeviceSlice, Launch};

use crate::kernels::{self, BLOCK, Faults};
use crate::trial::Trial;

type Pair = [u64; 2];

/// The bits that successive passes invert. Every bit changes, with and against its neighbours.
const FLIPS: [u64; 3] = [u64::MAX, 0x5555_5555_5555_5555, 0x0f0f_0f0f_0f0f_0f0f];

pub fn read_modify_write(trial: &mut Trial, mebibytes: Option<u32>) -> Result<()> {
    let (stream, launch) = (trial.stream, Launch::new(trial.blocks(), BLOCK));
    let bytes = match mebibytes {
        Some(mebibytes) => (mebibytes as usize) << 20,
        // This "card" shares its memory with everything else on the machine.
        None if hip_rt::PLATFORM == "cpu" => 64 << 20,
        None => stream.device().memory()?.free / 10 * 9,
    };
    let n = bytes.div_ceil(size_of::<Pair>());
    let (mut pairs, mut faults) = (stream.zeros::<Pair>(n)?, stream.zeros(1)?);
    // SAFETY: the threads share out the pairs, given a row of blocks of this size.
    unsafe { kernels::write_pattern(launch, &mut pairs)? };

    let mut flipped = 0;
    while trial.goes_on() {
        let flip = FLIPS[trial.rounds as usize % FLIPS.len()];
        // SAFETY: as above, and only the first thread to find a fault describes it.
        trial.round(2 * bytes, || unsafe {
            kernels::device_memory::<true>(launch, &mut pairs, flipped, flip, &mut faults)
        })?;
        flipped ^= flip;
        let mut words = pairs.cast_mut()?;
        trial.tamper(&mut words)?;
        check(&faults)?;
    }
    // Each pass has checked what the one before wrote, which leaves the last.
    // SAFETY: as above.
    unsafe { kernels::device_memory::<false>(launch, &mut pairs, flipped, 0, &mut faults)? };
    check(&faults)
}

fn check(faults: &DeviceSlice<Faults>) -> Result<()> {
    let Faults { count, index, found, expected } = faults.get(0)?;
    ensure!(
        count == 0,
        "index {index} holds {found:#018x}, expected {expected:#018x} (wrong words: {count})"
    );
    Ok(())
}
