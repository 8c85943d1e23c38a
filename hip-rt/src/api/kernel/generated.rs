//! What the code from hip-build calls. It is no part of the API, and changes with hip-build.

use crate::{Arg, Cause, DeviceArray, Error, Kernel, Result, Stream};

/// An array's name, the method that gives one of its sizes, and that size if the array is there.
pub type Measured = (&'static str, &'static str, Option<usize>);

/// The value of `parameter`: the size that all these arrays have, or 0 if none is there.
#[inline]
#[track_caller]
pub fn agreed<I: TryFrom<usize>, const N: usize>(
    kernel: &Kernel,
    parameter: &'static str,
    sizes: [Measured; N],
) -> Result<I> {
    let mut present = sizes.into_iter().filter(|(_, _, size)| size.is_some());
    let first = present.next().unwrap_or(sizes[0]);
    if let Some(other) = present.find(|other| other.2 != first.2) {
        return Err(refuse(kernel, other, format_args!("but `{}` has {}", first.0, phrase(first))));
    }
    match I::try_from(first.2.unwrap_or(0)) {
        Ok(value) => Ok(value),
        Err(_) => {
            let ty = std::any::type_name::<I>();
            Err(refuse(kernel, first, format_args!("more than `{parameter}: {ty}` can hold")))
        }
    }
}

/// Checks that an array has the size `wanted`, which is declared as `text`.
#[inline]
#[track_caller]
pub fn demand(
    kernel: &Kernel,
    array: Measured,
    text: &'static str,
    wanted: usize,
    or_more: bool,
) -> Result<()> {
    if array.2.is_none_or(|size| size == wanted || or_more && size > wanted) {
        return Ok(());
    }
    let least = if or_more { "at least " } else { "" };
    let origin = if text.parse() == Ok(wanted) { String::new() } else { format!(" (`{text}`)") };
    Err(refuse(kernel, array, format_args!("but the kernel needs {least}{wanted}{origin}")))
}

/// The size that is declared as `text`.
#[inline]
#[track_caller]
pub fn size(
    kernel: &Kernel,
    text: &'static str,
    compute: impl FnOnce() -> Option<usize>,
) -> Result<usize> {
    match compute() {
        Some(size) => Ok(size),
        None => {
            let problem = format!("the size `{text}` is negative, overflows or divides by zero");
            Err(Error::from(Cause::Shape(problem)).in_kernel(kernel.name()))
        }
    }
}

/// Checks an array whose elements C++ may take as vectors of this many bytes.
#[inline]
#[track_caller]
pub fn aligned<T, const D: usize>(
    kernel: &Kernel,
    name: &'static str,
    array: Option<&DeviceArray<T, D>>,
    bytes: usize,
) -> Result<()> {
    if array.is_none_or(|it| !bytes.is_power_of_two() || it.as_ptr().addr() % bytes == 0) {
        return Ok(());
    }
    let problem = format!("its vectors of {bytes} bytes do not start at a multiple of that size");
    Err(Error::from(Cause::Shape(problem)).in_argument(name).in_kernel(kernel.name()))
}

/// The stream of a launch that has at least one array.
#[inline]
pub fn owner<'a>(args: &[Arg<'a>], inner: &[Arg<'a>]) -> &'a Stream {
    Arg::owner(args.iter().chain(inner)).expect("the kernel has an array")
}

/// Types whose bounds on `Itself` hold for `X` wherever this is a supertrait. A `where` clause on
/// a trait does not reach its users so.
pub trait Implies<X>: Names<X, Itself = X> {}

impl<T, X> Implies<X> for T {}

/// Makes `X` an associated type, which is what a supertrait can put bounds on.
pub trait Names<X> {
    /// `X`.
    type Itself;
}

impl<T, X> Names<X> for T {
    type Itself = X;
}

fn phrase((_, dimension, size): Measured) -> String {
    let size = size.unwrap_or(0);
    let plural = if size == 1 { "" } else { "s" };
    match dimension {
        "len" => format!("{size} element{plural}"),
        "rows" => format!("{size} row{plural}"),
        "cols" => format!("{size} column{plural}"),
        _ => format!("a {dimension} of {size}"),
    }
}

#[cold]
#[track_caller]
fn refuse(kernel: &Kernel, array: Measured, but: std::fmt::Arguments<'_>) -> Error {
    let problem = format!("it has {}, {but}", phrase(array));
    Error::from(Cause::Shape(problem)).in_argument(array.0).in_kernel(kernel.name())
}
