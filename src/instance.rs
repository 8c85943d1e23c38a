//! The instance of a kernel for a [`Summable`] type, so that callers need no other bound.

use std::any::TypeId;

use hip_rt::Kernel;
use hip_rt::half::{bf16, f16};

use crate::Summable;

/// The one for `T` of the instances for `f32`, `f64`, `i32`, `i64`, `f16` and `bf16`.
pub fn choose<T: Summable>(instances: [&'static Kernel; 6]) -> &'static Kernel {
    let types = [
        TypeId::of::<f32>(),
        TypeId::of::<f64>(),
        TypeId::of::<i32>(),
        TypeId::of::<i64>(),
        TypeId::of::<f16>(),
        TypeId::of::<bf16>(),
    ];
    instances[types.iter().position(|&id| id == TypeId::of::<T>()).expect("Summable is sealed")]
}

/// `instance!(k, T)` is the kernel `k<T>`, and `instance!(k, T, Sum)` is `k<T, T::Sum>`.
macro_rules! instance {
    ($kernel:ident, $element:ty $(, $sum:ident)?) => {{
        use hip_rt::half::{bf16, f16};
        $crate::instance::choose::<$element>([
            kernels::$kernel::kernel::<f32 $(, <f32 as Summable>::$sum)?>(),
            kernels::$kernel::kernel::<f64 $(, <f64 as Summable>::$sum)?>(),
            kernels::$kernel::kernel::<i32 $(, <i32 as Summable>::$sum)?>(),
            kernels::$kernel::kernel::<i64 $(, <i64 as Summable>::$sum)?>(),
            kernels::$kernel::kernel::<f16 $(, <f16 as Summable>::$sum)?>(),
            kernels::$kernel::kernel::<bf16 $(, <bf16 as Summable>::$sum)?>(),
        ])
    }};
}

pub(crate) use instance;
