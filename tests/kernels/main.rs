//! The kernels through the public functions, on whichever device the build is for.

mod case;
#[cfg(feature = "dot")]
mod dot;
mod element;
mod elementwise;
mod exact;
#[cfg(feature = "extremes")]
mod extremes;
mod large;
mod properties;
#[cfg(feature = "statistics")]
mod statistics;
mod sums;
mod tuning;
mod uniform;

use hip_rt::{Device, Result, Stream};

fn stream() -> Result<Stream> {
    Device::new(0)?.stream()
}

/// Makes a module with a test of the generic function `$check` for each listed type.
macro_rules! for_types {
    ($check:ident: $($element:ident),*) => {
        mod $check {
            #[allow(unused_imports, reason = "not every list has the 16-bit types")]
            use hip_rt::half::{bf16, f16};
            $(
                #[test]
                fn $element() -> hip_rt::Result<()> {
                    super::$check::<$element>()
                }
            )*
        }
    };
    ($check:ident) => {
        $crate::for_types!($check: f32, f64, i32, i64, f16, bf16);
    };
}

use for_types;
