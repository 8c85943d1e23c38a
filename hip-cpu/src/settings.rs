//! The `HIP_CPU_*` environment variables.

use crate::fault::report;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The architecture that kernels are built for.
pub const NATIVE_ARCH: &str = "cpu";

/// Each worker may map 1,024 stacks, and a process has about 65,000 mappings.
const MAX_WORKERS: usize = 16;

/// A thread's stack also holds its `thread_local`s, and so every kernel's shared memory.
pub const STACK_SIZE: usize = 64 << 20;

pub struct Settings {
    pub devices: usize,
    pub wave_width: u32,
    pub memory: usize,
    pub alignment: usize,
    pub workers: usize,
    /// The architecture of each device in turn. Never empty.
    archs: Vec<String>,
    pub seed: Option<u64>,
    pub failure: Option<Failure>,
    pub leaks: bool,
    /// Whether to stop at what a release of AMD's runtime gets wrong.
    pub faults: bool,
    /// Whether every variable had an acceptable value.
    pub valid: bool,
}

impl Settings {
    pub fn arch(&self, device: usize) -> &str {
        &self.archs[device % self.archs.len()]
    }
}

/// The call to fail: the `number`th of all calls, or of those to `function`.
pub struct Failure {
    pub function: Option<String>,
    pub number: u64,
}

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let mut reader = Reader { valid: true };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Settings {
        devices: reader.read("DEVICES", "0 to 64", within(0..=64)).unwrap_or(1),
        wave_width: reader
            .read("WAVE", "32 or 64", |text| text.parse().ok().filter(|n| [32, 64].contains(n)))
            .unwrap_or(64),
        memory: reader
            .read("MEMORY", "a size such as 4096, 64K, 512M or 2G", size)
            .unwrap_or_else(spare_memory),
        alignment: reader
            .read("ALIGNMENT", "a power of two up to 256", |text| {
                within(1..=256)(text).filter(|n| n.is_power_of_two())
            })
            .unwrap_or(256),
        workers: reader
            .read("THREADS", "1 to 16", within(1..=MAX_WORKERS))
            .unwrap_or(cores.min(MAX_WORKERS)),
        archs: reader
            .read("ARCH", "names of under 256 bytes, with commas between", names)
            .unwrap_or_else(|| vec![NATIVE_ARCH.to_owned()]),
        seed: reader.read("SEED", "a whole number", |text| text.parse().ok()),
        failure: reader.read("FAIL_CALL", "a number from 1, as in 3 or hipMalloc:3", failure),
        leaks: reader.read("LEAKS", "0 or 1", within(0..=1)) == Some(1),
        faults: reader.read("FAULTS", "0 or 1", within(0..=1)) == Some(1),
        valid: reader.valid,
    }
});

struct Reader {
    valid: bool,
}

impl Reader {
    /// An empty variable counts as unset.
    fn read<T>(&mut self, name: &str, form: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = std::env::var_os(format!("HIP_CPU_{name}")).filter(|text| !text.is_empty())?;
        let value = text.to_str().and_then(parse);
        if value.is_none() {
            report(format_args!("HIP_CPU_{name} is {text:?}, but must be {form}"));
            self.valid = false;
        }
        value
    }
}

fn within(range: RangeInclusive<usize>) -> impl Fn(&str) -> Option<usize> {
    move |text| text.parse().ok().filter(|number| range.contains(number))
}

fn size(text: &str) -> Option<usize> {
    let (digits, unit) = [("K", 1 << 10), ("M", 1 << 20), ("G", 1 << 30), ("", 1)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))?;
    digits.parse::<usize>().ok()?.checked_mul(unit)
}

fn names(text: &str) -> Option<Vec<String>> {
    text.split(',').map(|name| (1..256).contains(&name.len()).then(|| name.to_owned())).collect()
}

fn failure(text: &str) -> Option<Failure> {
    let (function, number) = text.split_once(':').unzip();
    Some(Failure {
        function: function.map(str::to_owned),
        number: number.unwrap_or(text).parse().ok().filter(|&n| n > 0)?,
    })
}

pub fn page_size() -> usize {
    // SAFETY: sysconf only reads a system constant.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Half the machine's memory, up to the 16 GiB of a DCU.
pub fn spare_memory() -> usize {
    // SAFETY: sysconf only reads a system constant.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as usize;
    (pages / 2).saturating_mul(page_size()).min(16 << 30)
}
