use hip_conformance::in_child;
use hip_rt::{Dim3, Launch, Result};

use crate::stream;
use kernels::Place;

mod kernels {
    hip_rt::include_kernels!("launches");
}

/// Every index within `size`, with x running fastest.
fn indices([x, y, z]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..x * y * z).map(move |i| [i % x, i / x % y, i / (x * y)])
}

#[test]
fn threads_know_their_place_in_one_two_and_three_dimensions() -> Result<()> {
    let stream = stream()?;
    let shapes = [([3, 1, 1], [70, 1, 1]), ([3, 2, 1], [5, 3, 1]), ([2, 3, 4], [4, 3, 2])];
    for (grid_size, block_size) in shapes {
        let expected: Vec<_> = indices(grid_size)
            .flat_map(|block| {
                indices(block_size).map(move |thread| Place {
                    thread,
                    block,
                    block_size,
                    grid_size,
                })
            })
            .collect();
        let [grid, block] = [grid_size, block_size].map(|size| Dim3(size.map(|n| n as usize)));
        for locate in [kernels::locate, kernels::locate_by_macros] {
            let mut places = stream.zeros(expected.len())?;
            // SAFETY: the buffer has an element for each thread.
            unsafe { locate(&stream, Launch::new(grid, block), &mut places)? };
            assert_eq!(places.to_vec()?, expected);
        }
    }
    Ok(())
}

#[test]
fn a_kernel_without_bounds_takes_1024_threads() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(1024)?;
    // SAFETY: the buffer has an element for each thread.
    unsafe { kernels::unbounded(&stream, Launch::new(1, 1024), &mut out)? };
    assert_eq!(out.to_vec()?, Vec::from_iter(0..1024));
    Ok(())
}

#[test]
fn launch_bounds_limit_the_block() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(1024)?;
    // SAFETY: the buffer has an element for each thread of the largest block.
    let mut launch =
        |threads| unsafe { kernels::bounded(&stream, Launch::new(1, threads), &mut out) };
    let message = launch(1024).unwrap_err().to_string();
    assert!(["`bounded`", "1024", "128"].iter().all(|part| message.contains(part)), "{message}");
    launch(kernels::BOUND as usize)?;
    let expected = (0..1024).map(|i| if i < kernels::BOUND { i } else { 0 });
    assert_eq!(out.to_vec()?, Vec::from_iter(expected));
    Ok(())
}

#[test]
fn a_barrier_orders_static_shared_memory() -> Result<()> {
    let stream = stream()?;
    let tile = kernels::TILE as usize;
    let (rows, cols) = (2 * tile, 3 * tile);
    let from = stream.upload(&Vec::from_iter(0..(rows * cols) as i32))?;
    let mut to = stream.zeros(rows * cols)?;
    let launch = Launch::tiling((cols, rows), (tile, tile));
    // SAFETY: the tiles cover both matrices exactly.
    unsafe { kernels::transpose_tiles(&stream, launch, &from, &mut to)? };
    let expected = (0..rows * cols).map(|i| (i % rows * cols + i / rows) as i32);
    assert_eq!(to.to_vec()?, Vec::from_iter(expected));

    let info = kernels::transpose_tiles::kernel().info(stream.device())?;
    assert_eq!(info.static_shared, tile * (tile + 1) * size_of::<i32>());
    Ok(())
}

#[test]
fn dynamic_shared_memory_takes_any_size_up_to_the_limit() -> Result<()> {
    let stream = stream()?;
    let limit = stream.device().properties().max_shared_per_block;
    for per_block in [1, 100, limit / size_of::<f64>()] {
        let mut host = Vec::from_iter((0..2 * per_block).map(|i| i as f64));
        let mut values = stream.upload(&host)?;
        let launch = Launch::new(2, 96).shared::<f64>(per_block);
        // SAFETY: the buffer and the shared memory hold `per_block` elements for each block.
        unsafe { kernels::reverse(&stream, launch, &mut values, per_block as u32)? };
        host.chunks_mut(per_block).for_each(<[_]>::reverse);
        assert!(values.to_vec()? == host, "{per_block} elements a block");
    }
    let mut bytes = stream.upload(b"abcdef")?;
    // SAFETY: as above.
    unsafe { kernels::reverse(&stream, Launch::new(2, 2).shared::<u8>(3), &mut bytes, 3)? };
    assert_eq!(bytes.to_vec()?, b"cbafed");
    Ok(())
}

#[test]
fn static_and_dynamic_shared_memory_do_not_overlap() -> Result<()> {
    let stream = stream()?;
    let host = Vec::from_iter(1..=3 * 256);
    let (values, mut sums) = (stream.upload(&host)?, stream.zeros(3)?);
    // SAFETY: there is a value and a shared element for each thread, and a sum for each block.
    unsafe {
        kernels::block_sums(&stream, Launch::new(3, 256).shared::<i32>(256), &values, &mut sums)?
    };
    let expected = host.chunks(256).zip(0..).map(|(part, index)| part.iter().sum::<i32>() + index);
    assert_eq!(sums.to_vec()?, Vec::from_iter(expected));
    Ok(())
}

#[test]
fn barriers_count_and_vote_across_a_block() -> Result<()> {
    let stream = stream()?;
    let some = Vec::from_iter((0..100).map(|i| i32::from(i % 10 == 9)));
    let flags = stream.upload(&[vec![0; 100], some, vec![1; 100]].concat())?;
    let mut out = stream.zeros(300)?;
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::block_votes(&stream, Launch::new(3, 100), &flags, &mut out)? };
    assert_eq!(out.to_vec()?, [[[0, 0, 0]; 100], [[10, 0, 1]; 100], [[100, 1, 1]; 100]].concat());
    Ok(())
}

#[test]
fn printf_writes_a_whole_line_for_each_thread() {
    let child = in_child(|| {
        let stream = stream().unwrap();
        // SAFETY: the kernel touches no memory.
        unsafe { kernels::greet(&stream, Launch::new(2, 3), -42, 1 << 40, 2.5).unwrap() };
        stream.synchronize().unwrap();
    });
    assert!(child.status.success(), "{child:?}");
    let printed = String::from_utf8(child.stdout).unwrap();
    let mut lines: Vec<_> = printed.lines().filter(|line| line.starts_with("thread")).collect();
    lines.sort_unstable();
    let expected = indices([2, 3, 1]).map(|[block, thread, _]| {
        format!("thread {thread} of block {block}: -42 1099511627776  2.50 0xff z text 100%")
    });
    assert_eq!(lines, Vec::from_iter(expected));
}

#[test]
fn a_failed_assert_is_reported_with_its_condition() {
    let child = in_child(|| {
        let stream = stream().unwrap();
        let check = |values: [i32; 3]| {
            let values = stream.upload(&values)?;
            // SAFETY: the buffer has an element for each thread.
            unsafe { kernels::require_positive(&stream, Launch::new(1, 3), &values)? };
            stream.synchronize()
        };
        check([1, 2, 3]).unwrap();
        println!("a true assertion is silent");
        println!("reported: {}", check([1, 0, 3]).unwrap_err());
    });
    let printed = String::from_utf8([child.stdout, child.stderr].concat()).unwrap();
    let (_, after) = printed.split_once("a true assertion is silent").expect(&printed);
    assert!(after.contains("values[threadIdx.x] > 0"), "{printed}");
    // Before ROCm 7, AMD's runtime ends the process instead.
    let aborted = hip_rt::PLATFORM == "amd" && child.status.code().is_none();
    assert!(aborted || (child.status.success() && after.contains("reported: ")), "{printed}");
}
