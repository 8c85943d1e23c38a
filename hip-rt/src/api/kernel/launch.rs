use std::fmt;

use crate::{Cause, Dim3, KernelInfo, Properties, raw};

/// The size of a launch: what C++ writes between `<<<` and `>>>`.
///
/// A grid with no blocks launches nothing and succeeds. On every platform, blocks times threads
/// along one axis must stay below 2^32, as AMD cards require; use a grid-stride loop beyond that.
///
/// ```
/// use hip_rt::Launch;
///
/// assert_eq!(Launch::covering(1000), Launch::new(4, 256));
/// assert_eq!(Launch::tiling((100, 20), (16, 16)), Launch::new((7, 2), (16, 16)));
/// assert_eq!(Launch::new(1, 64).shared::<f32>(64).shared_bytes, 256);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Launch {
    /// The blocks.
    pub grid: Dim3,
    /// The threads of a block.
    pub block: Dim3,
    /// The bytes of a block's `extern __shared__` array.
    pub shared_bytes: usize,
}

impl Launch {
    /// `grid` blocks of `block` threads.
    #[inline]
    pub fn new(grid: impl Into<Dim3>, block: impl Into<Dim3>) -> Self {
        Self { grid: grid.into(), block: block.into(), shared_bytes: 0 }
    }

    /// At least one thread for each of `len` elements, in blocks of 256.
    #[inline]
    pub fn covering(len: usize) -> Self {
        Self::tiling(len, 256)
    }

    /// Enough blocks of this size for one thread at each point of `extent`.
    #[inline]
    pub fn tiling(extent: impl Into<Dim3>, block: impl Into<Dim3>) -> Self {
        let (extent, block) = (extent.into(), block.into());
        Self::new(Dim3([0, 1, 2].map(|axis| extent.0[axis].div_ceil(block.0[axis].max(1)))), block)
    }

    /// With `len` elements of dynamic shared memory for each block.
    #[inline]
    #[must_use]
    pub fn shared<T>(self, len: usize) -> Self {
        Self { shared_bytes: len.saturating_mul(size_of::<T>()), ..self }
    }

    /// Some HIP releases let a launch past these limits run and give wrong results.
    #[inline]
    pub(crate) fn check(&self, device: &Properties, kernel: &KernelInfo) -> raw::Result {
        let Self { grid, block, shared_bytes } = *self;
        let refuse = |problem: fmt::Arguments<'_>| Err(Cause::Launch(problem.to_string()));
        let threads = block.0.into_iter().fold(1, usize::saturating_mul);
        let bound = kernel.max_threads_per_block.min(device.max_threads_per_block);
        if threads == 0 {
            return refuse(format_args!("a block of {block} has no threads"));
        }
        if threads > bound {
            let limit = if bound < device.max_threads_per_block {
                "the kernel's launch bound"
            } else {
                "the device's limit"
            };
            return refuse(format_args!("a block of {threads} threads exceeds {limit} of {bound}"));
        }
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let (blocks, threads) = (grid.0[axis], block.0[axis]);
            if threads > device.max_block[axis] {
                let limit = device.max_block[axis];
                return refuse(format_args!("a block of {block} exceeds {limit} along {name}"));
            }
            if blocks > device.max_grid[axis] || blocks * threads > u32::MAX as usize {
                let limit = device.max_grid[axis].min(u32::MAX as usize / threads);
                return refuse(format_args!(
                    "a grid of {grid} exceeds the limit of {limit} blocks of {threads} threads \
                     along {name}"
                ));
            }
        }
        let (fixed, limit) = (kernel.static_shared, device.max_shared_per_block);
        if shared_bytes.saturating_add(fixed) > limit {
            return refuse(format_args!(
                "{shared_bytes} bytes of dynamic and {fixed} of static shared memory exceed the \
                 device's {limit}"
            ));
        }
        Ok(())
    }
}
