use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use crate::engine::region::{Access, Use};
use crate::engine::submit::Refusal;
use crate::{DeviceArray, Error, Result, Stream};

/// One argument of [`Kernel::launch`](crate::Kernel::launch). The functions that hip-build
/// generates make these for you.
pub struct Arg<'a> {
    /// Points to the bytes that the kernel gets.
    pub(crate) value: *mut c_void,
    pub(crate) memory: Option<Use<'a>>,
    pub(crate) name: Option<&'static str>,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Arg<'a> {
    /// A scalar, a `#[repr(C)]` struct or a raw pointer, passed by value.
    #[inline]
    pub fn value<T: Copy>(value: &'a T) -> Self {
        let value = ptr::from_ref(value).cast_mut().cast();
        Self { value, memory: None, name: None, borrow: PhantomData }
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

    /// The same argument, with the name that errors give it.
    #[inline]
    #[must_use]
    pub fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// The stream for a launch with these arguments: that of the first array that is not
    /// [shared](crate::SharedBuffer), or else of the first array.
    #[inline]
    pub fn owner<'b>(args: impl IntoIterator<Item = &'b Self>) -> Option<&'a Stream>
    where
        'a: 'b,
    {
        let regions = args.into_iter().filter_map(|arg| Some(arg.memory?.region));
        let region = regions.min_by_key(|region| region.allocation().is_shared())?;
        Some(Stream::wrap(region.stream()))
    }

    #[inline]
    pub(crate) fn uses<'b>(
        args: impl IntoIterator<Item = &'b Self, IntoIter: Clone>,
    ) -> impl Iterator<Item = Use<'a>> + Clone
    where
        'a: 'b,
    {
        args.into_iter().filter_map(|arg| arg.memory)
    }

    /// Names the argument at fault, if a submission of [`Self::uses`] was refused.
    #[inline]
    #[track_caller]
    pub(crate) fn blame<'b, R>(
        args: impl IntoIterator<Item = &'b Self>,
        submitted: Result<R, Refusal>,
    ) -> Result<R>
    where
        'a: 'b,
    {
        let Refusal { cause, culprit } = match submitted {
            Ok(value) => return Ok(value),
            Err(refusal) => refusal,
        };
        let mut arrays = (1..).zip(args).filter(|(_, arg)| arg.memory.is_some());
        let error = Error::from(cause);
        Err(match culprit.and_then(|index| arrays.nth(index)) {
            Some((_, Self { name: Some(name), .. })) => error.in_argument(*name),
            Some((position, _)) => error.in_argument(format!("#{position}")),
            None => error,
        })
    }

    #[inline]
    fn pointer(memory: Use<'a>) -> Self {
        Self { memory: Some(memory), ..Self::value(&memory.region.span.address) }
    }
}
