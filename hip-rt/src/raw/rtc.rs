//! Compilation at run time, through hiprtc.

use std::collections::HashMap;
use std::ffi::{CString, c_char, c_int};
use std::ptr;

use hip_sys::{hiprtcProgram, hiprtcResult};

use super::call::Ordinal;
use super::cause::{Cause, Result, c_string};
use super::text::text;

/// Calls a hiprtc function and turns its status into a [`Result`].
macro_rules! rtc {
    ($function:ident($($argument:expr),* $(,)?)) => {
        check(stringify!($function), hip_sys::$function($($argument),*))
    };
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub source: String,
    pub header_names: Vec<String>,
    pub headers: Vec<String>,
    pub options: Vec<String>,
    pub instances: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// The symbol of each instance.
    pub symbols: HashMap<String, String>,
    pub log: String,
}

impl Input {
    pub fn compile(&self, device: Ordinal, arch: &str) -> Result<Output> {
        // SAFETY: the closure uses nothing that is tied to this thread.
        unsafe { device.run(|| self.build(arch)) }
    }

    fn build(&self, arch: &str) -> Result<Output> {
        let source = c_string(&self.source)?;
        let (mut names, mut headers) = (List::new(&self.header_names)?, List::new(&self.headers)?);
        let instances = List::new(&self.instances)?;
        let mut options =
            List::new([format!("--offload-arch={arch}")].iter().chain(&self.options))?;

        let mut raw = ptr::null_mut();
        // SAFETY: the strings and lists outlive the compilation, and each output is writable.
        unsafe {
            let (file, count) = (c"program.hip".as_ptr(), headers.count());
            let (headers, names) = (headers.as_ptr(), names.as_ptr());
            rtc!(hiprtcCreateProgram(&mut raw, source.as_ptr(), file, count, headers, names))?;
            let compilation = Compilation(raw);
            for &name in &instances.pointers {
                rtc!(hiprtcAddNameExpression(raw, name))?;
            }
            let mut compiled = rtc!(hiprtcCompileProgram(raw, options.count(), options.as_ptr()));
            let log = compilation.log();
            if let (Err(Cause::Compile { log: empty, .. }), Ok(log)) = (&mut compiled, &log) {
                empty.clone_from(log);
            }
            compiled?;

            let mut symbols = HashMap::new();
            for (instance, &name) in self.instances.iter().zip(&instances.pointers) {
                let mut symbol = ptr::null();
                rtc!(hiprtcGetLoweredName(raw, name, &mut symbol))?;
                symbols.insert(instance.clone(), text(symbol));
            }
            Ok(Output { bytes: compilation.code()?, symbols, log: log? })
        }
    }
}

/// Strings as C takes a list of them.
struct List {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl List {
    fn new<'a>(items: impl IntoIterator<Item = &'a String>) -> Result<Self> {
        let strings: Vec<_> =
            items.into_iter().map(|item| c_string(item)).collect::<Result<_>>()?;
        Ok(Self { pointers: strings.iter().map(|item| item.as_ptr()).collect(), _strings: strings })
    }

    fn count(&self) -> c_int {
        self.pointers.len() as c_int
    }

    fn as_ptr(&mut self) -> *mut *const c_char {
        if self.pointers.is_empty() { ptr::null_mut() } else { self.pointers.as_mut_ptr() }
    }
}

struct Compilation(hiprtcProgram);

impl Compilation {
    fn log(&self) -> Result<String> {
        let mut size = 0;
        // SAFETY: the program is alive, and the buffer has the size asked for and a NUL beyond.
        unsafe {
            rtc!(hiprtcGetProgramLogSize(self.0, &mut size))?;
            let mut log = vec![0; size + 1];
            if size > 0 {
                rtc!(hiprtcGetProgramLog(self.0, log.as_mut_ptr()))?;
            }
            Ok(text(log.as_ptr()))
        }
    }

    fn code(&self) -> Result<Vec<u8>> {
        let mut size = 0;
        // SAFETY: the program is alive, and the buffer has the size asked for.
        unsafe {
            rtc!(hiprtcGetCodeSize(self.0, &mut size))?;
            let mut code = vec![0u8; size];
            rtc!(hiprtcGetCode(self.0, code.as_mut_ptr().cast()))?;
            Ok(code)
        }
    }
}

impl Drop for Compilation {
    fn drop(&mut self) {
        // SAFETY: the program is ours.
        let _ = unsafe { hip_sys::hiprtcDestroyProgram(&mut self.0) };
    }
}

fn check(call: &'static str, status: hiprtcResult) -> Result {
    if status == hiprtcResult::HIPRTC_SUCCESS {
        return Ok(());
    }
    // SAFETY: the status is the library's own, and its name a static string.
    let status = unsafe { text(hip_sys::hiprtcGetErrorString(status)) };
    Err(Cause::Compile { call, status, log: String::new() })
}
