//! Cases that need hip-cpu's pretended cards.

use std::thread;

use hip_conformance::runtime::{dawdle, kernels, mix_slices, stream};
use hip_rt::{Device, Result, Status, sys};

use crate::{refused, with_settings};

const TWO: (&str, &str) = ("HIP_CPU_DEVICES", "2");

fn current() -> i32 {
    let mut device = -1;
    // SAFETY: `device` is writable.
    Status(unsafe { sys::hipGetDevice(&mut device) }).check("hipGetDevice").unwrap();
    device
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn each_call_selects_its_device_and_restores_the_threads() {
    with_settings(&[TWO], || {
        let second = Device::new(1)?.stream()?;
        let buffers = [second.upload(&[1u32; 999])?, second.upload(&[1u32; 999])?];
        let first = Device::new(0)?;
        let work = |buffer: hip_rt::Buffer<u32>| -> Result<()> {
            let mut total = buffer.stream().zeros(999)?;
            assert_eq!(current(), 0);
            mix_slices(&mut total, &buffer, 1)?;
            assert_eq!(current(), 0);
            let [unused, used] = [first.memory()?, Device::new(1)?.memory()?];
            assert!(unused.free == unused.total && used.free < used.total);
            drop(buffer);
            total.stream().device().empty_cache();
            assert_eq!((total.to_vec()?, current()), (vec![2; 999], 0));
            Ok(())
        };
        let [here, there] = buffers;
        work(here)?;
        thread::scope(|scope| scope.spawn(|| work(there)).join().unwrap())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn only_a_peer_copy_crosses_devices() {
    with_settings(&[TWO], || {
        let (a, b) = (stream()?, Device::new(1)?.stream()?);
        let (mut source, mut target) = (a.zeros::<u32>(3)?, b.zeros::<u32>(3)?);
        let apart = &["device 0", "device 1"];
        refused(target.copy_from(&source), apart);
        refused(source.move_to(&b), apart);
        refused(target.copy_from_peer(&a.pinned(3)?), apart);
        refused(a.record()?.since(&b.record()?), apart);
        assert!(b.device().enable_peer_access(a.device())?);
        assert!(b.device().enable_peer_access(a.device())?);
        dawdle(&a)?;
        source.fill(5)?;
        target.copy_from_peer(&source)?;
        assert_eq!(target.to_vec()?, [5; 3]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn ranks_share_the_cards_in_turn() {
    with_settings(&[TWO, ("SLURM_LOCALID", "0"), ("OMPI_COMM_WORLD_LOCAL_RANK", "3")], || {
        assert_eq!(Device::for_local_rank()?.index(), 1);
        Ok(())
    });
}

#[test]
fn a_rank_that_sees_one_card_takes_it() {
    let one =
        [("HIP_CPU_DEVICES", "1"), ("HIP_VISIBLE_DEVICES", "0"), ("CUDA_VISIBLE_DEVICES", "0")];
    with_settings(&[&one[..], &[("SLURM_LOCALID", "3")]].concat(), || {
        assert_eq!(Device::for_local_rank()?.index(), 0);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn no_card_gives_advice() {
    with_settings(&[("HIP_CPU_DEVICES", "0")], || {
        assert_eq!(Device::count()?, 0);
        refused(Device::for_local_rank(), &["no device", "--gres", "hip-doctor"]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn a_card_without_code_is_an_error_with_its_cure() {
    with_settings(&[("HIP_CPU_ARCH", "gfx928:sramecc+:xnack-")], || {
        let stream = stream()?;
        let cure = format!("{}=gfx928", sys::TARGETS_VARIABLE);
        refused(dawdle(&stream), &["`dawdle`", "card is gfx928", "built for cpu", &cure]);
        refused(kernels::ledger.on(&stream), &["card is gfx928"]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn the_cache_is_emptied_before_memory_runs_out() {
    with_settings(&[("HIP_CPU_MEMORY", "8M")], || {
        let (a, b) = (stream()?, stream()?);
        a.zeros::<u8>(1 << 20)?;
        assert_eq!(a.device().memory()?.cached, 1 << 20);
        assert_eq!(b.zeros::<u8>(15 << 19)?.len(), 15 << 19);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn each_device_has_its_own_variable() {
    with_settings(&[TWO], || {
        let mut first = kernels::ledger.on(&stream()?)?;
        let mut second = kernels::ledger.on(&Device::new(1)?.stream()?)?;
        first.fill(4)?;
        second.fill(5)?;
        assert_eq!([first.to_vec()?, second.to_vec()?], [[4; 8], [5; 8]]);
        Ok(())
    });
}
