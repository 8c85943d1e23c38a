//! Compilation at run time, through hiprtc.

use std::collections::{BTreeSet, HashMap};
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

/// NVRTC has none of the faults that AMD's hiprtc has, and hip-cpu imitates.
fn is_nvrtc() -> bool {
    hip_sys::PLATFORM == "nvidia"
}

/// AMD's hiprtc has `__half` built in, and 5.2 fails on the real header's second definition.
const HALF_HEADER: (&str, &str) =
    ("hip/hip_fp16.h", "#ifdef __HIP_PLATFORM_CPU__\n#include_next <hip/hip_fp16.h>\n#endif");

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub source: String,
    /// Each with its name first.
    pub headers: Vec<(String, String)>,
    pub options: Vec<String>,
    pub instances: BTreeSet<String>,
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
        let compilation = Compilation::new(&self.whole_source(), &self.all_headers())?;
        let instances = List::new(&self.instances)?;
        if is_nvrtc() {
            for &name in &instances.pointers {
                // SAFETY: the program is alive, and the name outlives its compilation.
                unsafe { rtc!(hiprtcAddNameExpression(compilation.0, name)) }?;
            }
        }
        let log = compilation.compile(&self.all_options(arch))?;
        let bytes = compilation.code()?;
        let symbol = |(index, name): (usize, &String)| {
            let symbol = if is_nvrtc() {
                compilation.lowered_name(name)?
            } else {
                let symbol = hip_code_object::symbol_of(&bytes, &variable(index));
                let unknown = || Cause::Invalid(format!("`{name}` names no kernel or variable"));
                symbol.ok_or_else(unknown)?.to_string_lossy().into_owned()
            };
            Ok((name.clone(), symbol))
        };
        let symbols = self.instances.iter().enumerate().map(symbol).collect::<Result<_>>()?;
        Ok(Output { bytes, symbols, log })
    }

    /// Up to HIP 6.0, hiprtc finds an instance only if it is spelled as the demangler prints it.
    /// So the source keeps each one's address, and its symbol is read from the code.
    fn whole_source(&self) -> String {
        let instances = self.instances.iter().enumerate().filter(|_| !is_nvrtc());
        let addresses = instances
            .map(|(index, name)| hip_code_object::address_variable(&variable(index), name));
        self.source.clone() + &addresses.collect::<String>()
    }

    fn all_headers(&self) -> Vec<(&str, &str)> {
        let mut headers =
            Vec::from_iter(self.headers.iter().map(|(name, text)| (&**name, &**text)));
        if !is_nvrtc() && headers.iter().all(|(name, _)| *name != HALF_HEADER.0) {
            headers.push(HALF_HEADER);
        }
        headers
    }

    fn all_options(&self, arch: &str) -> Vec<String> {
        let features = arch.find(':').map_or("", |start| &arch[start..]);
        let mut options = vec![format!("--offload-arch={}{features}", hip_sys::target_of(arch))];
        // AMD's default is C++14, and linked kernels are C++17.
        if !self.options.iter().any(|option| option.trim_start_matches('-').starts_with("std=")) {
            options.push("-std=c++17".to_owned());
        }
        [options, self.options.clone()].concat()
    }
}

/// The variable that holds an instance's address.
fn variable(index: usize) -> String {
    format!("hipRtInstance{index}")
}

/// Strings as C takes a list of them.
struct List {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl List {
    fn new(items: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let strings: Vec<_> =
            items.into_iter().map(|item| c_string(item.as_ref())).collect::<Result<_>>()?;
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
    fn new(source: &str, headers: &[(&str, &str)]) -> Result<Self> {
        // AMD's hiprtc refuses an empty file.
        let ended = |text: &str| format!("{text}\n");
        let (source, mut raw) = (c_string(&ended(source))?, ptr::null_mut());
        let mut names = List::new(headers.iter().map(|(name, _)| name))?;
        let mut texts = List::new(headers.iter().map(|(_, text)| ended(text)))?;
        let (file, count) = (c"program.hip".as_ptr(), texts.count());
        let (texts, names) = (texts.as_ptr(), names.as_ptr());
        // SAFETY: the strings and lists outlive the call, which copies them, and `raw` is writable.
        unsafe { rtc!(hiprtcCreateProgram(&mut raw, source.as_ptr(), file, count, texts, names)) }?;
        Ok(Self(raw))
    }

    /// Gives the log, as its error does.
    fn compile(&self, options: &[String]) -> Result<String> {
        let mut options = List::new(options)?;
        // SAFETY: the program is alive, and the list outlives the call.
        let mut compiled =
            unsafe { rtc!(hiprtcCompileProgram(self.0, options.count(), options.as_ptr())) };
        let log = self.log();
        if let (Err(Cause::Compile { log: empty, .. }), Ok(log)) = (&mut compiled, &log) {
            empty.clone_from(log);
        }
        compiled.and(log)
    }

    fn lowered_name(&self, instance: &str) -> Result<String> {
        let (name, mut symbol) = (c_string(instance)?, ptr::null());
        // SAFETY: the program is alive, and so is the string that it gives.
        unsafe {
            rtc!(hiprtcGetLoweredName(self.0, name.as_ptr(), &mut symbol))?;
            Ok(text(symbol))
        }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    /// It needs no card, so it also runs under AMD's real hiprtc.
    #[test]
    fn the_quirks_of_hiprtc_do_not_show() {
        let source = r#"
            #include <hip/hip_fp16.h>
            #include "empty.h"
            template <class T, unsigned N> __global__ void put(T* out) {
              static_assert(__cplusplus >= 201703);
              *out = __half2float(__float2half(N));
            }"#;
        let instances = ["put<unsigned, 16>", "put<unsigned int, 4 * 4>"].map(String::from);
        let input = Input {
            source: source.into(),
            headers: vec![("empty.h".into(), String::new())],
            instances: instances.clone().into(),
            ..Input::default()
        };
        let target = hip_sys::TARGETS[0];
        let output = input.build(target).unwrap();
        for name in instances {
            assert!(output.symbols[&name].contains("3putIjLj16EE"), "{:?}", output.symbols);
        }
        let noted = hip_code_object::targets(&output.bytes);
        assert_eq!(noted, (hip_sys::PLATFORM == "amd").then_some(vec![target]));
        assert!(!Input::default().build(target).unwrap().bytes.is_empty());
    }
}
