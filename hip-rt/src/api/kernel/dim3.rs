use std::fmt;

/// A size along x, y and z. A number, a pair, a triple or an array converts to it, whose numbers
/// may each be a `usize`, a `u32` or an `i32`. A launch with a negative size is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dim3(pub [usize; 3]);

/// A number that can be a size of a [`Dim3`].
pub trait Extent: Copy + TryInto<usize> {}

impl Extent for usize {}
impl Extent for u32 {}
impl Extent for i32 {}

impl<X: Extent, Y: Extent, Z: Extent> From<(X, Y, Z)> for Dim3 {
    #[inline]
    fn from((x, y, z): (X, Y, Z)) -> Self {
        Self(
            [x.try_into().ok(), y.try_into().ok(), z.try_into().ok()]
                .map(|size| size.unwrap_or(usize::MAX)),
        )
    }
}

impl<X: Extent, Y: Extent> From<(X, Y)> for Dim3 {
    #[inline]
    fn from((x, y): (X, Y)) -> Self {
        (x, y, 1).into()
    }
}

impl<X: Extent> From<X> for Dim3 {
    #[inline]
    fn from(x: X) -> Self {
        (x, 1, 1).into()
    }
}

impl<X: Extent, const N: usize> From<[X; N]> for Dim3 {
    #[inline]
    fn from(sizes: [X; N]) -> Self {
        const { assert!(1 <= N && N <= 3, "a launch has one to three axes") };
        Self([0, 1, 2].map(|axis| sizes.get(axis).map_or(1, |&size| Self::from(size).0[0])))
    }
}

impl Dim3 {
    /// For a size that `Launch::check` has passed.
    #[inline]
    pub(crate) fn raw(self) -> hip_sys::dim3 {
        let [x, y, z] = self.0.map(|size| size as u32);
        hip_sys::dim3 { x, y, z }
    }
}

impl fmt::Display for Dim3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "{x} x {y} x {z}")
    }
}
