use crate::raw::rtc;
use crate::{Device, Result};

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
pub struct Program(rtc::Input);

/// What a [`Program`] compiled to, ready for [`Module::load`](crate::Module::load).
#[derive(Clone, Debug)]
pub struct CodeObject(rtc::Output);

impl Program {
    /// A program of this source, in C++17 unless an option says otherwise.
    /// HIP's built-ins need no `#include`.
    pub fn new(source: impl Into<String>) -> Self {
        Self(rtc::Input { source: source.into(), ..rtc::Input::default() })
    }

    /// Adds a header for the source to include by `name`.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.0.headers.push((name.into(), text.into()));
        self
    }

    /// Adds one compiler option, such as `-DTILE=16`.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.0.options.push(option.into());
        self
    }

    /// Asks for a kernel by its C++ name, such as `scale<float>`, which instantiates a template.
    /// [`CodeObject::symbol`] then gives its symbol.
    pub fn instance(mut self, name: impl Into<String>) -> Self {
        self.0.instances.insert(name.into());
        self
    }

    /// Compiles for `device`. The error holds the compiler's log.
    #[track_caller]
    pub fn compile(&self, device: Device) -> Result<CodeObject> {
        Ok(CodeObject(self.0.compile(device.0.ordinal, &device.properties().arch)?))
    }
}

impl CodeObject {
    /// The code object, which can also be saved and loaded in a later run on the same kind of card.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The symbol of a name given to [`Program::instance`]. Any other name is taken to be
    /// `extern "C"`, and comes back as it is.
    pub fn symbol<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.symbols.get(name).map_or(name, String::as_str)
    }

    /// The compiler's warnings.
    pub fn log(&self) -> &str {
        &self.0.log
    }
}
