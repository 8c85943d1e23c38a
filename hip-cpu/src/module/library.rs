use crate::fault::report;
use crate::status::{Result, Status};
use object::NativeEndian;
use object::elf::{ELFMAG, FileHeader64};
use object::read::elf::FileHeader;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_void};
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, mem, slice};

/// The heads of a module's lists of records.
pub const KERNELS: &CStr = c"hipCpuKernels";
pub const VARIABLES: &CStr = c"hipCpuVariables";

/// A code object, loaded. It is a shared library for the host.
pub struct Library {
    /// The loader knows the library by this file's number, so the number stays taken.
    file: Option<File>,
    handle: usize,
    /// Local symbols too, which the loader cannot find.
    symbols: BTreeMap<CString, usize>,
    unloaded: AtomicBool,
}

/// Finds the end of a code object, which HIP passes without a length.
///
/// # Safety
/// `start` must point to a whole ELF file, or to anything that differs from one in its first bytes.
pub unsafe fn image<'a>(start: *const u8) -> Result<&'a [u8]> {
    // SAFETY: reading stops at the first byte that differs, and a whole file has a whole header.
    unsafe {
        Status::INVALID_IMAGE.unless((0..ELFMAG.len()).all(|at| *start.add(at) == ELFMAG[at]))?;
        let header = slice::from_raw_parts(start, size_of::<FileHeader64<NativeEndian>>());
        let header = FileHeader64::parse(header).map_err(|_| Status::INVALID_IMAGE)?;
        let endian = NativeEndian::default();
        // Linkers put the table of sections last.
        let table = u64::from(header.e_shnum(endian)) * u64::from(header.e_shentsize(endian));
        let len = header.e_shoff(endian).checked_add(table).filter(|&len| len < 1 << 32);
        Ok(slice::from_raw_parts(start, len.ok_or(Status::INVALID_IMAGE)? as usize))
    }
}

impl Library {
    /// # Safety
    /// Loading runs the image's initialisers.
    pub unsafe fn load(image: &[u8]) -> Result<Self> {
        let mut symbols = hip_code_object::definitions(image).ok_or(Status::INVALID_IMAGE)?;
        let anchor = *symbols.get(KERNELS).ok_or(Status::NO_BINARY)?;

        let file = memory_file(image).map_err(|error| {
            report(format_args!("cannot copy a code object: {error}"));
            Status::OPERATING_SYSTEM
        })?;
        // SAFETY: the caller trusts the image, and dlerror gives a string after a failure.
        let (handle, base) = unsafe {
            let handle = open(&file, libc::RTLD_NOW);
            if handle.is_null() {
                report(CStr::from_ptr(libc::dlerror()).to_string_lossy());
                return Err(Status::INVALID_IMAGE);
            }
            (handle, (libc::dlsym(handle, KERNELS.as_ptr()) as usize).wrapping_sub(anchor))
        };
        symbols.values_mut().for_each(|address| *address = address.wrapping_add(base));
        Ok(Self { file: Some(file), handle: handle as usize, symbols, unloaded: false.into() })
    }

    pub fn address(&self, name: &CStr) -> Result<usize> {
        self.symbols.get(name).copied().ok_or(Status::NOT_FOUND)
    }

    /// The code stays in memory while launches refer to it, but they may no longer run.
    pub fn mark_unloaded(&self) {
        self.unloaded.store(true, Ordering::Relaxed);
    }

    pub fn is_unloaded(&self) -> bool {
        self.unloaded.load(Ordering::Relaxed)
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        let Some(file) = self.file.take() else { return };
        // SAFETY: nothing refers to the library any more, and RTLD_NOLOAD loads nothing.
        let resident = unsafe {
            libc::dlclose(self.handle as *mut c_void);
            open(&file, libc::RTLD_NOW | libc::RTLD_NOLOAD)
        };
        // The loader keeps some libraries, and would take the next file with this number for it.
        if !resident.is_null() {
            mem::forget(file);
        }
    }
}

fn memory_file(contents: &[u8]) -> io::Result<File> {
    // SAFETY: the name is a C string. This is a system call because glibc wraps it only from 2.27.
    let number =
        unsafe { libc::syscall(libc::SYS_memfd_create, c"hip-module".as_ptr(), libc::MFD_CLOEXEC) };
    if number < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and so has no other owner.
    let mut file = unsafe { File::from_raw_fd(number as i32) };
    file.write_all(contents)?;
    Ok(file)
}

/// # Safety
/// As for `dlopen`.
unsafe fn open(file: &File, flags: i32) -> *mut c_void {
    let path = format!("/proc/self/fd/{}\0", file.as_raw_fd());
    // SAFETY: the path ends in a null byte.
    unsafe { libc::dlopen(path.as_ptr().cast(), flags) }
}
