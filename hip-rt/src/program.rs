use std::collections::HashMap;
use std::ffi::{CString, c_char, c_int};
use std::ptr;

use hip_sys::{hiprtcProgram, hiprtcResult};

use crate::error::{Step, c_string, text};
use crate::{Cause, Device, Result};

/// Calls a hiprtc function and turns its status into a [`Step`].
macro_rules! rtc {
    ($function:ident($($argument:expr),* $(,)?)) => {
        check(stringify!($function), hip_sys::$function($($argument),*))
    };
}

/// HIP source to compile while the program runs: with hiprtc, or NVRTC on `nvidia`, or the system
/// compiler on `cpu`.
///
/// ```
/// use hip_rt::{Arg, Device, Launch, Module, Program};
///
/// let device = Device::new(0)?;
/// let source = "template <class T> __global__ void count(T* out) { out[threadIdx.x] = threadIdx.x; }";
/// let code = Program::new(source).instance("count<int>").compile(device)?;
/// // SAFETY: the code object is the compiler's own.
/// let module = unsafe { Module::load(device, code.bytes())? };
/// let kernel = module.kernel(code.symbol("count<int>"))?;
///
/// let stream = device.stream()?;
/// let mut out = stream.zeros::<i32>(4)?;
/// // SAFETY: the kernel takes one `int*`, and its four threads write four elements.
/// unsafe { kernel.launch(&stream, Launch::new(1, 4), [Arg::output(&mut out)])? };
/// assert_eq!(out.to_vec()?, [0, 1, 2, 3]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Program {
    source: String,
    header_names: Vec<String>,
    headers: Vec<String>,
    options: Vec<String>,
    instances: Vec<String>,
}

/// What a [`Program`] compiled to, ready for [`Module::load`](crate::Module::load).
#[derive(Clone, Debug)]
pub struct CodeObject {
    bytes: Vec<u8>,
    symbols: HashMap<String, String>,
    log: String,
}

impl Program {
    /// A program of this source. HIP's built-ins need no `#include`.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Adds a header for the source to include by `name`.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.header_names.push(name.into());
        self.headers.push(text.into());
        self
    }

    /// Adds one compiler option, such as `-DTILE=16`.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Asks for a kernel by its C++ name, such as `scale<float>`, which instantiates a template.
    /// [`CodeObject::symbol`] then gives its symbol.
    pub fn instance(mut self, name: impl Into<String>) -> Self {
        self.instances.push(name.into());
        self
    }

    /// Compiles for `device`. The error holds the compiler's log.
    #[track_caller]
    pub fn compile(&self, device: Device) -> Result<CodeObject> {
        Ok(device.run(|| self.build(&device.properties().arch))?)
    }

    fn build(&self, arch: &str) -> Step<CodeObject> {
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
            Ok(CodeObject { bytes: compilation.code()?, symbols, log: log? })
        }
    }
}

impl CodeObject {
    /// The code object, which can also be saved and loaded in a later run on the same kind of card.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The symbol of a name given to [`Program::instance`]. Any other name is taken to be
    /// `extern "C"`, and comes back as it is.
    pub fn symbol<'a>(&'a self, name: &'a str) -> &'a str {
        self.symbols.get(name).map_or(name, String::as_str)
    }

    /// The compiler's warnings.
    pub fn log(&self) -> &str {
        &self.log
    }
}

/// Strings as C takes a list of them.
struct List {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl List {
    fn new<'a>(items: impl IntoIterator<Item = &'a String>) -> Step<Self> {
        let strings: Vec<_> = items.into_iter().map(|item| c_string(item)).collect::<Step<_>>()?;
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
    fn log(&self) -> Step<String> {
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

    fn code(&self) -> Step<Vec<u8>> {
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

fn check(call: &'static str, status: hiprtcResult) -> Step {
    if status == hiprtcResult::HIPRTC_SUCCESS {
        return Ok(());
    }
    // SAFETY: the status is the library's own, and its name a static string.
    let status = unsafe { text(hip_sys::hiprtcGetErrorString(status)) };
    Err(Cause::Compile { call, status, log: String::new() })
}
