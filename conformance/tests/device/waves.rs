use std::fmt::Debug;

use hip_rt::{Launch, Pod, Result, Stream};

use crate::stream;
use kernels::Shuffled;

mod kernels {
    hip_rt::include_kernels!("waves");
}

fn wave(stream: &Stream) -> usize {
    stream.device().properties().wave_width
}

#[test]
fn warp_size_is_the_devices_wave_width() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(1)?;
    // SAFETY: one thread writes one element.
    unsafe { kernels::wave_width(&stream, Launch::new(1, 1), &mut out)? };
    assert_eq!(out.to_vec()?, [wave(&stream) as i32]);
    Ok(())
}

#[test]
fn shuffles_stay_within_their_group_of_lanes() -> Result<()> {
    let stream = stream()?;
    let wave = wave(&stream) as i32;
    let mut out = stream.zeros(128)?;
    for (step, width) in
        [(0, 0), (1, 0), (5, 0), (wave - 1, 0), (1, 2), (3, 8), (15, 16), (7, wave)]
    {
        // SAFETY: the buffer has an element for each thread.
        unsafe { kernels::shuffle(&stream, Launch::new(1, 128), step, width, &mut out)? };
        let group = if width == 0 { wave } else { width };
        let expected = (0..128).map(|thread| {
            let lane = thread % group;
            // A lane whose source lies outside the group keeps its own value.
            let from = |source| {
                1000 + thread + if (0..group).contains(&source) { source - lane } else { 0 }
            };
            Shuffled {
                from_lane: from(step),
                up: from(lane - step),
                down: from(lane + step),
                butterfly: from(lane ^ step),
            }
        });
        assert_eq!(out.to_vec()?, Vec::from_iter(expected), "step {step}, width {width}");
    }
    Ok(())
}

#[test]
fn shuffles_carry_every_type_and_waves_span_a_blocks_rows() -> Result<()> {
    fn check<T>(value: impl Fn(u16) -> T) -> Result<()>
    where
        T: Pod + Debug + PartialEq + std::iter::Sum,
        (): kernels::wave_sums::Instance<T>,
    {
        let stream = stream()?;
        let host = Vec::from_iter((0..128).map(value));
        let mut values = stream.upload(&host)?;
        // SAFETY: the buffer has an element for each thread.
        unsafe { kernels::wave_sums(&stream, Launch::new(1, (16, 8)), &mut values)? };
        let sums = host
            .chunks(wave(&stream))
            .map(|wave| vec![wave.iter().copied().sum::<T>(); wave.len()]);
        assert_eq!(values.to_vec()?, Vec::from_iter(sums.flatten()));
        Ok(())
    }
    check(u32::from)?;
    check(f32::from)?;
    // Both halves of these matter.
    check(|i| i64::from(i) * -0x1_0000_0003)?;
    check(|i| f64::from(i) + 2_f64.powi(-30))
}

#[test]
fn ballots_and_votes_cover_one_wave() -> Result<()> {
    let stream = stream()?;
    let wave = wave(&stream);
    // A wave of no flags, one of only its last, one of all, and part of a wave.
    let last = Vec::from_iter((1..=wave).map(|lane| i32::from(lane == wave)));
    let host = [vec![0; wave], last, vec![7; wave], vec![1; 5]].concat();
    let (flags, mut out) = (stream.upload(&host)?, stream.zeros(host.len())?);
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::vote(&stream, Launch::new(1, host.len()), &flags, &mut out)? };
    let expected =
        [(0, 0, 0), (1 << (wave - 1), 1, 0), (u64::MAX >> (64 - wave), 1, 1), (0b11111, 1, 1)];
    for (thread, votes) in out.to_vec()?.into_iter().enumerate() {
        assert_eq!(
            (votes.ballot, votes.any, votes.all),
            expected[thread / wave],
            "thread {thread}"
        );
    }
    Ok(())
}

#[test]
fn a_ballot_leaves_out_lanes_that_have_returned() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(3)?;
    // SAFETY: only the first three threads write.
    unsafe { kernels::vote_after_return(&stream, Launch::new(1, 64), 3, &mut out)? };
    assert_eq!(out.to_vec()?, [0b111; 3]);
    Ok(())
}

#[test]
fn a_wave_splits_for_a_branch_and_joins_up_again() -> Result<()> {
    let stream = stream()?;
    let wave = wave(&stream);
    let (mut most, mut out) = (stream.zeros(1)?, stream.zeros(2)?);
    // SAFETY: the kernel uses one element of `most` and two of `out`.
    unsafe { kernels::vote_after_divergence(&stream, Launch::new(1, wave), &mut most, &mut out)? };
    let lanes = u64::MAX >> (64 - wave);
    assert_eq!(out.to_vec()?, [lanes & 0xaaaa_aaaa_aaaa_aaaa, lanes]);
    assert_eq!(most.to_vec()?, [(wave - 1) as f32]);
    Ok(())
}

#[test]
fn a_wave_joins_up_after_a_loop_round_an_atomic() -> Result<()> {
    let stream = stream()?;
    let wave = wave(&stream) as i32;
    let (mut count, mut whole, mut odd) =
        (stream.zeros(1)?, stream.zeros(512)?, stream.zeros(512)?);
    let launch = Launch::new(4, 128);
    // SAFETY: each thread writes its own element of `whole` and of `odd`.
    unsafe { kernels::sum_after_swapping(&stream, launch, &mut count, &mut whole, &mut odd)? };
    assert_eq!(count.to_vec()?, [256 + 384]);
    assert_eq!(whole.to_vec()?, [wave; 512]);
    assert_eq!(odd.to_vec()?, [0, wave / 2].repeat(256));
    Ok(())
}

#[test]
fn lanes_pass_data_through_memory_after_a_loop_round_an_atomic() -> Result<()> {
    let stream = stream()?;
    let last = wave(&stream) as u32 - 1;
    let (mut count, mut out) = (stream.zeros(1)?, stream.zeros(512)?);
    let launch = Launch::new(4, 128);
    // SAFETY: each of a block's 128 threads writes its own elements.
    unsafe { kernels::exchange_after_swapping(&stream, launch, &mut count, &mut out)? };
    assert_eq!(out.to_vec()?, Vec::from_iter((0..512).map(|thread| thread ^ last)));
    Ok(())
}

#[test]
fn lanes_pass_data_on_any_path_from_such_a_loop() -> Result<()> {
    let stream = stream()?;
    let expected = Vec::from_iter((0..512).map(|thread| thread ^ (wave(&stream) as u32 - 1)));
    let (mut count, launch) = (stream.zeros(1)?, Launch::new(4, 128));
    let mut outs = [stream.zeros(512)?, stream.zeros(512)?, stream.zeros(512)?];
    // SAFETY: each of a block's 128 threads writes its own elements.
    unsafe {
        kernels::exchange_later::<0>(&stream, launch, &mut count, 2, &mut outs[0])?;
        kernels::exchange_later::<1>(&stream, launch, &mut count, 2, &mut outs[1])?;
        kernels::exchange_later::<2>(&stream, launch, &mut count, 2, &mut outs[2])?;
    }
    for (path, out) in outs.iter().enumerate() {
        assert_eq!(out.to_vec()?, expected, "path {path}");
    }
    Ok(())
}

#[test]
fn a_wave_joins_up_after_atomics_whose_results_are_dropped() -> Result<()> {
    let stream = stream()?;
    let (mut counters, mut lanes) = (stream.zeros(2)?, stream.zeros(128)?);
    // SAFETY: there are two counters, and an element for each thread.
    unsafe { kernels::vote_after_adding(&stream, Launch::new(1, 128), &mut counters, &mut lanes)? };
    assert_eq!(lanes.to_vec()?, [wave(&stream) as i32; 128]);
    Ok(())
}

#[test]
fn a_shift_by_the_given_width_returns_the_lanes_own_value() -> Result<()> {
    let stream = stream()?;
    let lanes = wave(&stream);
    let mut counts = stream.zeros(lanes)?;
    // SAFETY: each thread writes its own element.
    unsafe { kernels::count_up(&stream, Launch::new(1, lanes), &mut counts)? };
    assert_eq!(counts.to_vec()?, Vec::from_iter(1..=lanes as i32));
    Ok(())
}
