//! What hip-build's generated code calls to reduce a function of the user's.

/// The `&'static Reduction` that `HIP_KERNELS_REDUCTION` exports as `$symbol`. Errors call its
/// kernels by `$name`. It is unsafe, as `Reduction::vouched` is.
#[doc(hidden)]
#[macro_export]
macro_rules! linked_reduction {
    (@kernel $name:expr, $symbol:expr, $kernel:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!($symbol, "_", $kernel)]
            fn handle() -> *const ::core::ffi::c_void;
        }
        $crate::hip_rt::Kernel::linked(concat!("reduce_", $kernel, " of ", $name), handle)
    }};
    ($name:expr, $symbol:expr) => {{
        unsafe extern "C" {
            #[link_name = concat!($symbol, "_sizes")]
            fn sizes() -> $crate::Sizes;
        }
        // SAFETY: the C++ macro exports the kernels' handles and their sizes by these names.
        static REDUCTION: $crate::Reduction = unsafe {
            $crate::Reduction::new(
            $crate::linked_reduction!(@kernel $name, $symbol, "short_rows"),
            $crate::linked_reduction!(@kernel $name, $symbol, "long_rows"),
            $crate::linked_reduction!(@kernel $name, $symbol, "short_columns"),
            $crate::linked_reduction!(@kernel $name, $symbol, "long_columns"),
                sizes,
            )
        };
        REDUCTION.vouched()
    }};
}

/// Defines the safe functions of one operator on one element function. The last argument gives
/// their `&'static Reduction`, which must have been compiled for that operator and those types.
#[doc(hidden)]
#[macro_export]
macro_rules! reduction_functions {
    (sum, $generics:tt [$($bounds:tt)*] $inputs:tt -> $value:ty, $reduction:expr $(,)?) => {
        $crate::reduction_functions! {
            @three $generics [$value: $crate::Summable, $($bounds)*] $inputs $reduction;
            [row_sums column_sums sum] "sum", Sum -> <$value as $crate::Summable>::Sum
        }
        // With `for`, a bound that does not hold forbids only the call, and not the definition.
        $crate::reduction_functions! {
            @three $generics
            [$value: $crate::Summable, for<'any> $value: $crate::Fractional, $($bounds)*]
            $inputs $reduction;
            [row_means column_means mean] "mean", Mean -> <$value as $crate::Summable>::Sum
        }
    };
    (extremes, $generics:tt $bounds:tt $inputs:tt -> $value:ty, $reduction:expr $(,)?) => {
        $crate::reduction_functions! {
            @three $generics $bounds $inputs $reduction;
            [row_min column_min min] "minimum", Min -> $value;
            [row_max column_max max] "maximum", Max -> $value;
            [row_argmin column_argmin argmin] "index of the first minimum", ArgMin -> i64;
            [row_argmax column_argmax argmax] "index of the first maximum", ArgMax -> i64
        }
    };
    (variance, $generics:tt [$($bounds:tt)*] $inputs:tt -> $value:ty, $reduction:expr $(,)?) => {
        $crate::reduction_functions! {
            @three $generics [$value: $crate::Summable, $($bounds)*] $inputs $reduction;
            [row_variances column_variances variance] "variance",
            Variance { ddof } -> <$value as $crate::Summable>::Real
        }
    };
    (norm, $generics:tt [$($bounds:tt)*] $inputs:tt -> $value:ty, $reduction:expr $(,)?) => {
        $crate::reduction_functions! {
            @three $generics [$value: $crate::Summable, $($bounds)*] $inputs $reduction;
            [row_norms column_norms norm] "Euclidean norm",
            Norm -> <$value as $crate::Summable>::Real
        }
    };
    (
        fold($rows:ident, $columns:ident, $all:ident),
        $generics:tt $bounds:tt $inputs:tt -> $value:ty, $reduction:expr $(,)?
    ) => {
        $crate::reduction_functions! {
            @three $generics $bounds $inputs $reduction;
            [$rows $columns $all] "operator's result", Fold -> $value
        }
    };

    (
        @three $generics:tt $bounds:tt $inputs:tt $reduction:expr;
        $([$rows:ident $columns:ident $all:ident] $what:literal,
          $statistic:ident $({ $option:ident })? -> $result:ty);*
    ) => {$(
        $crate::reduction_functions! {
            @one $generics $bounds $inputs $reduction;
            $rows Rows "each row" $what $statistic [$($option)?] $result
        }
        $crate::reduction_functions! {
            @one $generics $bounds $inputs $reduction;
            $columns Columns "each column" $what $statistic [$($option)?] $result
        }
        $crate::reduction_functions! {
            @one $generics $bounds $inputs $reduction;
            $all All "the whole array" $what $statistic [$($option)?] $result
        }
    )*};
    (
        @one [$($generics:tt)*] [$($bounds:tt)*] ($($input:ident: $element:ty),+ $(,)?)
        $reduction:expr;
        $name:ident $over:ident $line:literal $what:literal $statistic:ident [$($option:ident)?]
        $result:ty
    ) => {
        #[doc = concat!("Queues the ", $what, " over ", $line, " of this function's values.")]
        ///
        /// # Errors
        ///
        /// If the first operand is no array, or the rest do not fit its shape and stream.
        #[track_caller]
        pub fn $name<'operand, $($generics)*>(
            $($input: impl ::core::convert::Into<$crate::Operand<'operand, $element>>,)+
            $($option: usize,)?
            out: &mut $crate::hip_rt::DeviceSlice<$result>,
        ) -> $crate::hip_rt::Result<()>
        where
            $($bounds)*
        {
            let reduction: &$crate::Reduction = $reduction;
            let inputs = [$($input.into().erased(stringify!($input))),+];
            let statistic = $crate::Statistic::$statistic $({ $option })?;
            // SAFETY: the reduction has this operator and these types.
            unsafe { reduction.run($crate::Over::$over, statistic, inputs, out) }
        }
    };
}
