use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use crate::DeviceArray;
use crate::region::{Access, Use};

/// One argument of [`Kernel::launch`](crate::Kernel::launch). The functions that hip-build
/// generates make these for you.
pub struct Arg<'a> {
    /// Points to the bytes that the kernel gets.
    pub(crate) value: *mut c_void,
    pub(crate) memory: Option<Use<'a>>,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Arg<'a> {
    /// A scalar, a `#[repr(C)]` struct or a raw pointer, passed by value.
    #[inline]
    pub fn value<T: Copy>(value: &'a T) -> Self {
        Self { value: ptr::from_ref(value).cast_mut().cast(), memory: None, borrow: PhantomData }
    }

    /// A pointer to memory that the kernel only reads.
    #[inline]
    pub fn input<T, const D: usize>(array: &'a DeviceArray<T, D>) -> Self {
        Self::pointer(array.region().used(Access::Read))
    }

    /// A pointer to memory that the kernel may also write.
    #[inline]
    pub fn output<T, const D: usize>(array: &'a mut DeviceArray<T, D>) -> Self {
        Self::pointer(array.region().used(Access::Write))
    }

    /// A null pointer.
    #[inline]
    pub fn null() -> Self {
        Self::value(&0usize)
    }

    #[inline]
    fn pointer(memory: Use<'a>) -> Self {
        Self { memory: Some(memory), ..Self::value(&memory.region.span.address) }
    }
}
