//! The numbers that can be reduced, and their arithmetic for the back ends that reduce on the host.

use std::ffi::{c_int, c_void};
use std::fmt;
use std::ops::{Add, Mul};

use hip_rt::Pod;
use hip_rt::half::{bf16, f16};

use crate::sys::{self, ncclDataType_t, ncclRedOp_t};

/// How a reduction combines the ranks' elements. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "ncclRedOp_t")]
pub enum Op {
    /// The sum.
    Sum,
    /// The product.
    Product,
    /// The largest element.
    Max,
    /// The smallest element.
    Min,
    /// The sum over the number of ranks, rounded towards zero for integers.
    Mean,
}

/// An element that can be reduced: `i8`, `u8`, the integers of 32 and 64 bits, `f16`, `bf16`, `f32`
/// and `f64`. To sum complex numbers, [cast](hip_rt::DeviceArray::cast) them to their parts.
pub trait Number: Pod + Arithmetic {}

/// Public only in name, which seals [`Number`].
pub trait Arithmetic: Sized {
    const NAME: &'static str;
    const CODE: ncclDataType_t;
    /// A mean of floats divides before it sums, as in RCCL, so that the sum cannot overflow.
    const DIVIDES_FIRST: bool;
    fn combine(self, other: Self, op: Op) -> Self;
    fn divide(self, ranks: usize) -> Self;
}

macro_rules! numbers {
    ($($type:ident $code:ident),*; $float:literal, $add:ident, $multiply:ident, $divide:expr) => {$(
        impl Number for $type {}

        impl Arithmetic for $type {
            const NAME: &'static str = stringify!($type);
            const CODE: ncclDataType_t = sys::$code;
            const DIVIDES_FIRST: bool = $float;

            #[inline]
            fn combine(self, other: Self, op: Op) -> Self {
                match op {
                    Op::Sum | Op::Mean => self.$add(other),
                    Op::Product => self.$multiply(other),
                    Op::Max => self.max(other),
                    Op::Min => self.min(other),
                }
            }

            #[inline]
            fn divide(self, ranks: usize) -> Self {
                $divide(self, ranks)
            }
        }
    )*};
}

numbers!(
    i8 ncclInt8, u8 ncclUint8, i32 ncclInt32, u32 ncclUint32, i64 ncclInt64, u64 ncclUint64;
    false, wrapping_add, wrapping_mul, |x, n| (x as i128 / n as i128) as Self
);
numbers!(f32 ncclFloat32, f64 ncclFloat64; true, add, mul, |x, n| x / n as Self);
numbers!(
    f16 ncclFloat16, bf16 ncclBfloat16;
    true, add, mul, |x: Self, n| Self::from_f32(x.to_f32() / n as f32)
);

/// MPI's `MPI_User_function`: combines `*len` elements into those of the second array.
pub(crate) type Combine = unsafe extern "C" fn(*mut c_void, *mut c_void, *mut c_int, *mut c_void);

/// An operation on one type of number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reduction {
    op: Op,
    name: &'static str,
    pub width: usize,
    pub data_type: ncclDataType_t,
    pub function: Combine,
    divides_first: bool,
    divide: fn(&mut [u8], usize),
}

impl Reduction {
    pub fn new<T: Number>(op: Op) -> Self {
        Self {
            op,
            name: T::NAME,
            width: size_of::<T>(),
            data_type: T::CODE,
            function: match op {
                Op::Sum | Op::Mean => combine::<T, 0>,
                Op::Product => combine::<T, 1>,
                Op::Max => combine::<T, 2>,
                Op::Min => combine::<T, 3>,
            },
            divides_first: T::DIVIDES_FIRST,
            divide: divide::<T>,
        }
    }

    pub fn code(&self) -> ncclRedOp_t {
        match self.op {
            Op::Sum => sys::ncclSum,
            Op::Product => sys::ncclProd,
            Op::Max => sys::ncclMax,
            Op::Min => sys::ncclMin,
            Op::Mean => sys::ncclAvg,
        }
    }

    /// The step for each rank's input, before they are combined.
    pub fn prepare(&self, input: &mut [u8], ranks: usize) {
        if self.op == Op::Mean && self.divides_first {
            (self.divide)(input, ranks);
        }
    }

    pub fn combine(&self, input: &[u8], total: &mut [u8]) {
        assert_eq!(input.len(), total.len());
        for (input, total) in input.chunks(1 << 30).zip(total.chunks_mut(1 << 30)) {
            let mut len = (input.len() / self.width) as c_int;
            let (input, total) = (input.as_ptr().cast_mut().cast(), total.as_mut_ptr().cast());
            // SAFETY: both have `len` elements, and only the second is written.
            unsafe { (self.function)(input, total, &mut len, std::ptr::null_mut()) };
        }
    }

    /// The step for the combined elements.
    pub fn finish(&self, total: &mut [u8], ranks: usize) {
        if self.op == Op::Mean && !self.divides_first {
            (self.divide)(total, ranks);
        }
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with {:?}", self.name, self.op)
    }
}

/// # Safety
///
/// `len` is readable, and both arrays have that many elements, at any alignment.
unsafe extern "C" fn combine<T: Number, const OP: usize>(
    input: *mut c_void,
    total: *mut c_void,
    len: *mut c_int,
    _data_type: *mut c_void,
) {
    let op = [Op::Sum, Op::Product, Op::Max, Op::Min][OP];
    // SAFETY: the caller's promise.
    unsafe {
        for index in 0..*len as usize {
            let (input, total) = (input.cast::<T>().add(index), total.cast::<T>().add(index));
            total.write_unaligned(total.read_unaligned().combine(input.read_unaligned(), op));
        }
    }
}

fn divide<T: Number>(elements: &mut [u8], ranks: usize) {
    for element in elements.chunks_exact_mut(size_of::<T>()) {
        let quotient = hip_rt::bytemuck::pod_read_unaligned::<T>(element).divide(ranks);
        element.copy_from_slice(hip_rt::bytemuck::bytes_of(&quotient));
    }
}
