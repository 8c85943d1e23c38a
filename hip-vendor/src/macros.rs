/// Turns bindgen's declarations into a struct `Functions`, with an optional pointer for each.
///
/// They may unwind: hipFFT before 6.2 lets C++ exceptions out.
#[macro_export]
macro_rules! functions {
    ($(pub fn $name:ident($($parameter:ident: $kind:ty),* $(,)?) $(-> $result:ty)?;)*) => {
        #[derive(Debug)]
        pub struct Functions {
            $(pub $name: Option<unsafe extern "C-unwind" fn($($parameter: $kind),*) $(-> $result)?>,)*
        }

        impl $crate::Functions for Functions {
            fn find(symbols: &mut $crate::Symbols) -> Self {
                // SAFETY: the types are those of the library's header.
                unsafe { Self { $($name: symbols.find(stringify!($name)),)* } }
            }
        }
    };
}

/// The [`Library`](crate::Library) that this package's build script chose with
/// `hip_build::Vendor::bind`, for a `static`. The argument is a `fn(&Functions, i32) -> String`
/// that puts a status into words. The `cpu` platform has no library.
#[macro_export]
macro_rules! library {
    ($meaning:expr) => {
        $crate::Library::new(env!("HIP_VENDOR_NAME"), env!("HIP_VENDOR_FOLDERS"), $meaning)
    };
}

/// Calls a function of an [`Opened`](crate::Opened) library whose status is 0 on success:
/// `unsafe { call!(api, ncclGroupStart()) }` is a `Result<(), hip_rt::Cause>`.
#[macro_export]
macro_rules! call {
    ($api:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        let api = $api;
        match api.$function.map(|function| function($($argument),*) as i32) {
            Some(0) => Ok(()),
            Some(status) => Err(api.failed(stringify!($function), status)),
            None => Err(api.lacks(stringify!($function))),
        }
    }};
}
