use std::marker::PhantomData;

use crate::DeviceArray;
use crate::array::derefs_to_array;
use crate::region::Region;
use crate::span::Span;

/// A shared borrow of part of a buffer. It dereferences to [`DeviceArray`].
pub struct View<'a, T, const D: usize = 1> {
    region: Region,
    borrow: PhantomData<&'a [T]>,
}

/// An exclusive borrow of part of a buffer. It dereferences to [`DeviceArray`].
pub struct ViewMut<'a, T, const D: usize = 1> {
    region: Region,
    borrow: PhantomData<&'a mut [T]>,
}

derefs_to_array!([T, const D: usize] View<'_, T, D>, D, region);
derefs_to_array!(mut [T, const D: usize] ViewMut<'_, T, D>, D, region);

impl<T, const D: usize> Clone for View<'_, T, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const D: usize> Copy for View<'_, T, D> {}

/// Each span must lie inside the array, and the two of a split apart.
impl<T, const D: usize> DeviceArray<T, D> {
    pub(crate) fn part<U, const E: usize>(&self, span: Span) -> View<'_, U, E> {
        View { region: self.region().with(span), borrow: PhantomData }
    }

    pub(crate) fn part_mut<U, const E: usize>(&mut self, span: Span) -> ViewMut<'_, U, E> {
        ViewMut { region: self.region().with(span), borrow: PhantomData }
    }

    pub(crate) fn split(&mut self, a: Span, b: Span) -> (ViewMut<'_, T, D>, ViewMut<'_, T, D>) {
        let view = |span| ViewMut { region: self.region().with(span), borrow: PhantomData };
        (view(a), view(b))
    }
}
