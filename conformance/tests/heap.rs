//! A launch makes no heap allocation. It is a program of its own, for its counting allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use hip_conformance::declarations::{Fields, Sources, advance, saxpy};
use hip_conformance::runtime::{mix_slices, stream};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it passes each call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
#[cfg_attr(hip_cpu, ignore = "hip-cpu's own queue is on Rust's heap")]
fn a_launch_with_views_makes_no_heap_allocation() -> hip_rt::Result<()> {
    let stream = stream()?;
    let (mut to, from) = (stream.zeros::<u32>(4)?, stream.zeros::<u32>(4)?);
    mix_slices(&mut to, &from, 0)?;
    let before = ALLOCATIONS.get();
    assert!(before > 0, "the allocator counts");
    mix_slices(&mut to.slice_mut(1..)?, &from.slice(1..)?, 1)?;
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(to.to_vec()?, [0, 1, 1, 1]);
    Ok(())
}

#[test]
#[cfg_attr(hip_cpu, ignore = "hip-cpu's own queue is on Rust's heap")]
fn a_safe_launch_makes_none_either() -> hip_rt::Result<()> {
    let stream = stream()?;
    let (x, mut y) = (stream.upload(&[1.0; 4])?, stream.zeros(4)?);
    let (one, zeros) = (&*stream.upload(&[1.0])?, || stream.zeros(1));
    let (ex, ey, ez) = (&mut *zeros()?, &mut *zeros()?, &mut *zeros()?);
    let ([hx, hy, hz, cx, cy, cz], sources) = ([one; 6], Sources { x: one, y: one, z: None });
    let mut fields = Fields { ex, ey, ez, hx, hy, hz, cx, cy, cz, negate: false, sources };
    let mut both = || saxpy(1.0, &x, &mut y).and_then(|()| advance(4.0, &mut fields));
    both()?;
    let before = ALLOCATIONS.get();
    both()?;
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!((y.to_vec()?, fields.ez.to_vec()?), (vec![2.0; 4], vec![5.0]));
    Ok(())
}
