//! What hip-build's generated code calls to map a function of elements.

/// The `&'static Map` that `HIP_KERNELS_MAP` exports as `$symbol`. Errors call its kernel by
/// `$name`. It is unsafe, as `Map::vouched` is.
#[doc(hidden)]
#[macro_export]
macro_rules! linked_map {
    ($name:expr, $symbol:expr) => {{
        unsafe extern "C" {
            #[link_name = $symbol]
            fn handle() -> *const ::core::ffi::c_void;
            #[link_name = concat!($symbol, "_pack")]
            fn pack() -> u32;
        }
        // SAFETY: the C++ macro exports the kernel's handle and its pack by these names.
        static MAP: $crate::Map = unsafe {
            $crate::Map::new(
                $crate::hip_rt::Kernel::linked(concat!("map of ", $name), handle),
                pack,
            )
        };
        MAP.vouched()
    }};
}

/// Defines `map`, and with `in_place` also `map_in_place`. The last argument gives their
/// `&'static Map`, which must have been compiled for these types.
#[doc(hidden)]
#[macro_export]
macro_rules! map_functions {
    (
        map, [$($generics:tt)*] [$($bounds:tt)*] ($($input:ident: $element:ty),+) -> $value:ty,
        $map:expr
    ) => {
        /// Queues setting each element of `out`, a slice or a matrix, to this function of the
        /// operands' elements at its place.
        ///
        /// # Errors
        ///
        /// If an operand does not fit the shape or the stream of `out`.
        #[track_caller]
        pub fn map<'operand, $($generics)* const DIMENSIONS: usize>(
            $($input: impl ::core::convert::Into<$crate::Operand<'operand, $element>>,)+
            out: &mut $crate::hip_rt::DeviceArray<$value, DIMENSIONS>,
        ) -> $crate::hip_rt::Result<()>
        where
            $($bounds)*
        {
            let map: &$crate::Map = $map;
            let inputs = [$($input.into().erased(stringify!($input))),+];
            // SAFETY: the map has these types.
            unsafe { map.run(inputs, out, None) }
        }
    };
    (
        in_place, [$($generics:tt)*] [$($bounds:tt)*]
        ($first:ident: $updated:ty $(, $input:ident: $element:ty)*) -> $value:ty, $map:expr
    ) => {
        $crate::map_functions! {
            map, [$($generics)*] [$($bounds)*] ($first: $updated $(, $input: $element)*) -> $value,
            $map
        }

        /// Does what [`map()`] does, with the first operand as the output.
        #[track_caller]
        pub fn map_in_place<'operand, $($generics)* const DIMENSIONS: usize>(
            $first: &mut $crate::hip_rt::DeviceArray<$updated, DIMENSIONS>,
            $($input: impl ::core::convert::Into<$crate::Operand<'operand, $element>>,)*
        ) -> $crate::hip_rt::Result<()>
        where
            $($bounds)*
        {
            let map: &$crate::Map = $map;
            let unused = $crate::Operand::value(0_u8).erased(stringify!($first));
            let inputs = [unused $(, $input.into().erased(stringify!($input)))*];
            // SAFETY: the map has these types, of which the first is also its result's.
            unsafe { map.run(inputs, $first, Some(stringify!($first))) }
        }
    };
}
