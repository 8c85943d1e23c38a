//! Three streams on two devices, with one shared table.
//!
//! The first stream uploads pairs of frames. The second filters one frame of each pair. The third,
//! on the other device, filters the other with the same table, and downloads both.

use std::io::{self, Write};
use std::sync::mpsc::sync_channel;
use std::thread;

use hip_guide::{FRAME, Raw, filter, host};
use hip_rt::{Buffer, Device, HostBuffer, Result, SharedBuffer, Stream};

const PAIRS: usize = 8;

/// The three streams. The last is on another card, if one can read the first card's memory.
fn streams() -> Result<[Stream; 3]> {
    let near = Device::new(0)?;
    let mut far = Device::new(Device::count()? - 1)?;
    if far != near && !far.enable_peer_access(near)? {
        far = near;
    }
    let note = match far.index() {
        0 => "the pipeline has no second card that reaches the first, so one plays both\n".into(),
        index => format!("the pipeline runs on devices 0 and {index}\n"),
    };
    // `eprintln!` would show only if the test failed.
    io::stderr().write_all(note.as_bytes()).unwrap();
    Ok([near.stream()?, near.stream()?, far.stream()?])
}

fn upload(stream: &Stream, pair: &[Raw]) -> Result<Buffer<u8>> {
    let (mut input, mut raw) = (stream.pinned(2 * FRAME)?, stream.zeros(2 * FRAME)?);
    input.write()?.copy_from_slice(pair.as_flattened());
    raw.copy_from(&input)?;
    Ok(raw)
}

/// A pair, and the signal of its first frame.
type Halfway = (Buffer<u8>, Buffer<f32>);

fn first_half(stream: &Stream, table: &SharedBuffer<f32>, mut raw: Buffer<u8>) -> Result<Halfway> {
    raw.move_to(stream)?;
    let mut signal = stream.zeros(FRAME)?;
    filter(&raw.slice(..FRAME)?, table, &mut signal)?;
    Ok((raw, signal))
}

fn second_half(
    stream: &Stream,
    table: &SharedBuffer<f32>,
    (pair, first): Halfway,
) -> Result<HostBuffer<f32>> {
    let (mut raw, mut signals) = (stream.zeros(FRAME)?, stream.zeros(2 * FRAME)?);
    let (mut left, mut right) = signals.split_at_mut(FRAME)?;
    left.copy_from_peer(&first)?;
    raw.copy_from_peer(&*pair.slice(FRAME..)?)?;
    filter(&raw, table, &mut right)?;
    let mut output = stream.pinned(2 * FRAME)?;
    output.copy_from(&signals)?;
    Ok(output)
}

fn check(frames: &[Raw], outputs: &[HostBuffer<f32>]) -> Result<()> {
    assert_eq!(outputs.len(), PAIRS);
    // The last first, so that no earlier wait hides a missing one.
    for (index, output) in outputs.iter().enumerate().rev() {
        let right = [2 * index, 2 * index + 1].map(|frame| host::filter(&frames[frame]));
        assert!(*output.read()? == *right.as_flattened(), "pair {index} is wrong");
    }
    Ok(())
}

#[test]
fn one_thread_queues_it_all_and_drops_the_table_before_it_waits() -> Result<()> {
    let ([uploads, near, far], frames) = (streams()?, host::frames(2 * PAIRS));
    let table = uploads.upload(&host::table())?.into_shared()?;
    let mut outputs = Vec::new();
    for pair in frames.chunks(2) {
        let halfway = first_half(&near, &table, upload(&uploads, pair)?)?;
        outputs.push(second_half(&far, &table, halfway)?);
    }
    // If the table's memory were free before its readers are done, these would overwrite it.
    drop(table);
    let _others = [uploads.upload(&[0_f32; 256])?, near.upload(&[0_f32; 256])?];
    check(&frames, &outputs)
}

#[test]
fn each_stage_has_a_thread() -> Result<()> {
    let ([uploads, near, far], frames) = (streams()?, host::frames(2 * PAIRS));
    let table = uploads.upload(&host::table())?.into_shared()?;
    let ((to_near, uploaded), (to_far, halfway)) = (sync_channel(2), sync_channel(2));
    let outputs = thread::scope(|scope| {
        let (pairs, near_table) = (frames.chunks(2), table.clone());
        // Errors travel with the frames. A send fails only when the next stage has stopped.
        scope.spawn(move || {
            pairs.map(|pair| upload(&uploads, pair)).all(|raw| to_near.send(raw).is_ok())
        });
        scope.spawn(move || {
            let stage = |raw: Result<_>| first_half(&near, &near_table, raw?);
            uploaded.into_iter().map(stage).all(|halfway| to_far.send(halfway).is_ok())
        });
        halfway.into_iter().map(|pair| second_half(&far, &table, pair?)).collect::<Result<Vec<_>>>()
    })?;
    check(&frames, &outputs)
}
