use std::ffi::{CStr, OsStr, c_void};
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hip_build::Vendor;
use hip_rt::Cause;
use libloading::os::unix::{Library as Shared, RTLD_LAZY, RTLD_LOCAL};

/// A vendor's library, which is opened on first use and never closed: DTK's exit handlers crash
/// after `dlclose`. [`library!`](crate::library) makes one.
#[derive(Debug)]
pub struct Library<F> {
    name: &'static str,
    folders: &'static str,
    meaning: fn(&F, i32) -> String,
    opened: OnceLock<Result<Opened<F>, String>>,
}

impl<F: Functions> Library<F> {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        folders: &'static str,
        meaning: fn(&F, i32) -> String,
    ) -> Self {
        Self { name, folders, meaning, opened: OnceLock::new() }
    }

    /// The library's functions.
    ///
    /// # Errors
    ///
    /// If the library is missing or will not open. The error names the file and the folders.
    #[inline]
    pub fn get(&self) -> Result<&Opened<F>, Cause> {
        let opened = self.opened.get_or_init(|| self.open());
        opened.as_ref().map_err(|why| Cause::Unavailable(why.clone()))
    }

    /// The library's file.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get), and if the library lacks any function that is bound.
    pub fn complete(&self) -> Result<&Path, Cause> {
        let opened = self.get()?;
        opened.missing.first().map_or(Ok(&opened.path), |name| Err(opened.lacks(name)))
    }

    fn open(&self) -> Result<Opened<F>, String> {
        let vendor = Vendor::ALL.into_iter().find(|vendor| vendor.name == self.name);
        let vendor = vendor.expect("`Vendor::bind` gave the name");
        let folders: Vec<_> = std::env::split_paths(self.folders).collect();
        vendor.open(&folders, |path| {
            // SAFETY: the toolkit's libraries are trusted as its runtime is.
            let shared = unsafe { Shared::open(Some(path), RTLD_LAZY | RTLD_LOCAL) };
            let shared = Box::leak(Box::new(shared.map_err(|error| error.to_string())?));
            let mut symbols = Symbols { shared, path: None, missing: Vec::new() };
            let functions = F::find(&mut symbols);
            Ok(Opened {
                functions,
                name: self.name,
                path: symbols.path.unwrap_or_else(|| path.to_owned()),
                missing: symbols.missing,
                meaning: self.meaning,
            })
        })
    }
}

/// An open library. It dereferences to its functions, for [`call!`](crate::call).
#[derive(Debug)]
pub struct Opened<F> {
    functions: F,
    name: &'static str,
    path: PathBuf,
    missing: Vec<&'static str>,
    meaning: fn(&F, i32) -> String,
}

impl<F> Opened<F> {
    /// The library's name, such as `rocBLAS`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The file that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bound functions that this release lacks. Calling one is an error.
    pub fn missing(&self) -> &[&'static str] {
        &self.missing
    }

    /// The error for a status other than 0.
    #[cold]
    pub fn failed(&self, call: &'static str, status: i32) -> Cause {
        let meaning = (self.meaning)(&self.functions, status);
        Cause::Library { library: self.name, call, status, meaning }
    }

    /// The error for a function that this release lacks.
    #[cold]
    pub fn lacks(&self, call: &'static str) -> Cause {
        let (name, path) = (self.name, self.path.display());
        Cause::Unavailable(format!("{name} in {path} has no {call}: use a newer toolkit"))
    }
}

impl<F> Deref for Opened<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.functions
    }
}

/// A table of function pointers, as [`functions!`](crate::functions) declares it.
pub trait Functions {
    /// Looks up each function.
    fn find(symbols: &mut Symbols) -> Self;
}

/// A library while its functions are looked up.
#[derive(Debug)]
pub struct Symbols {
    shared: &'static Shared,
    path: Option<PathBuf>,
    missing: Vec<&'static str>,
}

impl Symbols {
    /// The function `name`, if the library has it.
    ///
    /// # Safety
    ///
    /// `T` is the type of a pointer to that function.
    pub unsafe fn find<T: Copy>(&mut self, name: &'static str) -> Option<T> {
        // SAFETY: the caller's promise. The library is never closed.
        let Ok(symbol) = (unsafe { self.shared.get::<T>(name.as_bytes()) }) else {
            self.missing.push(name);
            return None;
        };
        let function = *symbol;
        self.path = self.path.take().or_else(|| file_of(symbol.into_raw()));
        Some(function)
    }
}

/// The file that holds `address`, which tells where the loader found a bare name.
fn file_of(address: *mut c_void) -> Option<PathBuf> {
    // SAFETY: zeros are a valid `Dl_info`, and on success its name is a C string.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(address, &mut info) == 0 {
            return None;
        }
        Some(OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into())
    }
}
