use std::ffi::c_void;
use std::ops::{Deref, DerefMut};

use crate::{Arg, DeviceArray};

/// The arrays of a [submission](crate::Stream::submit), each with its access.
///
/// | For | The closure gets |
/// | --- | --- |
/// | `&array`: any buffer, view or [`DeviceArray`] that the work only reads | `*const T` |
/// | `&mut array`, which it may also write | `*mut T` |
/// | an [`Arg`], where the types are not known until run time | `*mut c_void` |
/// | a tuple, an array, a `Vec` or an `Option` of these, or a [`Named`] | the same, of pointers |
pub trait Arrays<'a> {
    /// The device's addresses of the first elements.
    type Pointers;

    /// Adds each array to `list`, and gives the pointers.
    fn declare(self, list: &mut Vec<Arg<'a>>) -> Self::Pointers;
}

/// Arrays with the name that errors give them: `Named("c", &mut c)`.
#[derive(Debug)]
pub struct Named<A>(pub &'static str, pub A);

impl<'a, A: Arrays<'a>> Arrays<'a> for Named<A> {
    type Pointers = A::Pointers;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> Self::Pointers {
        let start = list.len();
        let pointers = self.1.declare(list);
        list[start..].iter_mut().for_each(|arg| arg.name = Some(self.0));
        pointers
    }
}

impl<'a, T, const D: usize> Arrays<'a> for &'a DeviceArray<T, D> {
    type Pointers = *const T;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> *const T {
        list.push(Arg::input(self));
        self.as_ptr()
    }
}

impl<'a, T, const D: usize> Arrays<'a> for &'a mut DeviceArray<T, D> {
    type Pointers = *mut T;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> *mut T {
        let pointer = self.as_mut_ptr();
        list.push(Arg::output(self));
        pointer
    }
}

impl<'a, T: 'a, const D: usize, X: Deref<Target = DeviceArray<T, D>>> Arrays<'a> for &'a X {
    type Pointers = *const T;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> *const T {
        self.deref().declare(list)
    }
}

impl<'a, T: 'a, const D: usize, X: DerefMut<Target = DeviceArray<T, D>>> Arrays<'a> for &'a mut X {
    type Pointers = *mut T;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> *mut T {
        self.deref_mut().declare(list)
    }
}

impl<'a> Arrays<'a> for Arg<'a> {
    /// Null, unless the argument is an array.
    type Pointers = *mut c_void;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> *mut c_void {
        let pointer = self.memory.map_or(std::ptr::null_mut(), |used| used.region.span.address);
        list.push(self);
        pointer
    }
}

impl<'a, A: Arrays<'a>> Arrays<'a> for Option<A> {
    type Pointers = Option<A::Pointers>;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> Self::Pointers {
        self.map(|arrays| arrays.declare(list))
    }
}

impl<'a, A: Arrays<'a>, const N: usize> Arrays<'a> for [A; N] {
    type Pointers = [A::Pointers; N];

    fn declare(self, list: &mut Vec<Arg<'a>>) -> Self::Pointers {
        self.map(|arrays| arrays.declare(list))
    }
}

impl<'a, A: Arrays<'a>> Arrays<'a> for Vec<A> {
    type Pointers = Vec<A::Pointers>;

    fn declare(self, list: &mut Vec<Arg<'a>>) -> Self::Pointers {
        self.into_iter().map(|arrays| arrays.declare(list)).collect()
    }
}

impl<'a> Arrays<'a> for () {
    type Pointers = ();

    fn declare(self, _: &mut Vec<Arg<'a>>) {}
}

/// Implements the trait for a tuple of these types, and for each shorter one.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<'a, $first: Arrays<'a>, $($rest: Arrays<'a>),*> Arrays<'a> for ($first, $($rest),*) {
            type Pointers = ($first::Pointers, $($rest::Pointers),*);

            #[expect(non_snake_case, reason = "each part is named after its type")]
            fn declare(self, list: &mut Vec<Arg<'a>>) -> Self::Pointers {
                let ($first, $($rest),*) = self;
                ($first.declare(list), $($rest.declare(list)),*)
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
