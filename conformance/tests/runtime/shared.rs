use std::thread;

use hip_conformance::runtime::{dawdle, kernels, mix_slices, stream};
use hip_rt::Device;

use crate::{refused, with_settings};

#[test]
fn streams_threads_and_graphs_read_one_copy_until_the_last_is_done() {
    let stderr = with_settings(&[("HIP_CPU_SEED", "1"), ("HIP_CPU_LEAKS", "1")], || {
        let origin = stream()?;
        let mut table = origin.zeros::<u32>(777)?;
        let address = table.as_ptr();
        dawdle(&origin)?;
        table.fill(5)?;
        let table = table.into_shared()?;
        assert_eq!(table.clone().as_ptr(), address);

        let read = || {
            let mut total = stream()?.zeros::<u32>(777)?;
            dawdle(total.stream())?;
            mix_slices(&mut total, &table, 1).map(|()| total)
        };
        let totals =
            thread::scope(|scope| [(); 2].map(|()| scope.spawn(read)).map(|t| t.join().unwrap()));
        let mut replayed = stream()?.zeros::<u32>(777)?;
        let graph = replayed.stream().clone().capture(|_| replayed.copy_from(&table))?;
        drop(table);
        origin.upload(&[9u32; 777])?;
        dawdle(graph.stream())?;
        graph.replay()?;
        drop(graph);
        assert_eq!(replayed.to_vec()?, [5; 777]);
        for total in totals {
            assert_eq!(total?.to_vec()?, [6; 777]);
        }
        Ok(())
    });
    assert!(!stderr.contains("hip-cpu:"), "{stderr}");
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn another_card_reads_it_with_peer_access_and_is_waited_for() {
    with_settings(&[("HIP_CPU_SEED", "1"), ("HIP_CPU_DEVICES", "2")], || {
        let (near, far) = (stream()?, Device::new(1)?.stream()?);
        let (table, mut total) = (near.upload(&[4u32])?.into_shared()?, far.zeros::<u32>(1)?);
        refused(mix_slices(&mut total, &table, 0), &["device 0", "device 1"]);
        assert!(near.device().enable_peer_access(far.device())?);
        refused(mix_slices(&mut total, &table, 0), &["device 0", "device 1"]);
        total.copy_from_peer(&table)?;
        assert!(far.device().enable_peer_access(near.device())?);
        mix_slices(&mut total, &table, 0)?;
        drop(table);
        near.device().empty_cache();
        assert_eq!(total.to_vec()?, [16]);
        Ok(())
    });
}

#[test]
fn what_can_still_be_written_cannot_be_shared() {
    with_settings(&[], || {
        let stream = stream()?;
        refused(kernels::ledger.on(&stream)?.into_shared(), &["a variable", "share a copy"]);
        let mut buffer = stream.zeros::<u32>(1)?;
        let _graph = stream.capture(|_| buffer.fill(1))?;
        let unshared = buffer.into_shared().unwrap_err();
        assert_eq!(unshared.buffer.to_vec()?, [0]);
        refused(Err::<(), _>(unshared), &["a graph holds"]);
        let buffer = stream.zeros::<u32>(1)?;
        refused(stream.capture(|_| Ok(buffer.into_shared().map(drop)?)), &["capturing"]);
        assert_eq!(stream.zeros::<u32>(0)?.into_shared()?.to_vec()?, []);
        Ok(())
    });
}
