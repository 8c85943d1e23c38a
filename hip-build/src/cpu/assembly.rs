//! Edits the compiler's assembly, which says what each call is for and which line made it.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::path::PathBuf;

/// Bytes left free before each thread-local variable, and the most after it. hip-cpu knows them too.
const GAP_BEFORE: usize = 256;
const MAX_GAP_AFTER: usize = 4096;

/// In the order of `Atomic` in `hooks.h`.
#[rustfmt::skip]
const ATOMICS: [&str; 12] = [
    "load", "store", "exchange", "fetch_add", "fetch_sub", "fetch_and", "fetch_or", "fetch_xor",
    "fetch_nand", "compare_exchange_weak", "compare_exchange_strong", "compare_exchange_val",
];

/// The headers whose loads and stores are hip-cpu's own, and not the kernel's.
const MACHINERY: [&str; 5] = ["thread.h", "kernel.h", "collectives.h", "checks.h", "hooks.h"];

/// Which loads and stores call hip-cpu first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hooks {
    None,
    Volatile,
    All,
}

/// A line of assembly, as GCC and Clang write it.
pub(super) enum Line<'a> {
    /// The name keeps its escapes.
    File {
        number: u32,
        name: String,
    },
    Location {
        file: u32,
        line: u32,
    },
    /// The linker keeps only one file's sections of each group.
    Section {
        name: &'a str,
        group: Option<&'a str>,
    },
    Binding {
        name: &'a str,
        is_weak: bool,
    },
    /// One that is no local label.
    Label(&'a str),
    Alias {
        name: &'a str,
        target: &'a str,
    },
    Zeros(usize),
    Protected(&'a str),
    /// A variable of which a whole process has one.
    Unique(&'a str),
    /// That of a variable.
    Size {
        name: &'a str,
        bytes: usize,
    },
    /// A call through a pointer has no target.
    Call {
        mnemonic: &'a str,
        target: Option<&'a str>,
    },
    Other,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Self {
        Self::try_parse(line).unwrap_or(Self::Other)
    }

    fn try_parse(line: &'a str) -> Option<Self> {
        // Most lines go here, which matters in an unoptimised build script.
        if !matches!(
            line.as_bytes(),
            [b'\t', b'.' | b'c' | b'j' | b'b', ..] | [b'_' | b'A'..=b'z', ..]
        ) {
            return None;
        }
        let mut words = line.split_ascii_whitespace();
        let (first, second) = (words.next()?, words.next().unwrap_or_default());
        Some(match first {
            ".loc" => {
                Self::Location { file: second.parse().ok()?, line: words.next()?.parse().ok()? }
            }
            ".file" => Self::File { number: second.parse().ok()?, name: path(line)? },
            ".section" | ".text" | ".data" | ".bss" => {
                let group = second.strip_suffix(",comdat").and_then(|it| it.rsplit(',').next());
                Self::Section { name: second, group }
            }
            ".weak" | ".globl" | ".global" => {
                Self::Binding { name: second, is_weak: first == ".weak" }
            }
            ".set" => second.split_once(',').map(|(name, target)| Self::Alias { name, target })?,
            ".size" => {
                Self::Size { name: second.strip_suffix(',')?, bytes: words.next()?.parse().ok()? }
            }
            ".protected" => Self::Protected(second),
            ".type" if words.next() == Some("@gnu_unique_object") => {
                Self::Unique(second.strip_suffix(',')?)
            }
            ".zero" => Self::Zeros(second.parse().ok()?),
            "blr" => Self::Call { mnemonic: first, target: None },
            "call" | "callq" | "bl" | "jmp" => {
                let name = second.trim_start_matches('*').split('@').next();
                let is_direct = !second.starts_with('*') || second.contains("@GOTPCREL");
                if first == "jmp" && (!is_direct || second.starts_with('.')) {
                    return None;
                }
                Self::Call { mnemonic: first, target: name.filter(|_| is_direct) }
            }
            _ => Self::Label(first.strip_suffix(':').filter(|_| !line.starts_with('\t'))?),
        })
    }
}

/// The path in a `.file` line. Clang gives a folder and a name.
fn path(line: &str) -> Option<String> {
    let is_bare = |&at: &usize| (at - line[..at].trim_end_matches('\\').len()) % 2 == 0;
    let quotes: Vec<_> = line.match_indices('"').map(|(at, _)| at).filter(is_bare).collect();
    let parts = quotes.chunks_exact(2).map(|pair| &line[pair[0] + 1..pair[1]]);
    parts.collect::<PathBuf>().into_os_string().into_string().ok()
}

/// The name and size of each instance of a `__device__` variable template.
///
/// The rewriting has made them protected. A program may protect its own symbols too, but only a
/// variable's size is a number, and a plain global's name is not mangled.
pub(super) fn variable_instances(assembly: &str) -> Vec<(&str, usize)> {
    let (mut instances, mut protected) = (Vec::new(), "");
    for line in assembly.lines() {
        match Line::parse(line) {
            Line::Protected(name) if name.starts_with("_Z") && name.ends_with('E') => {
                protected = name
            }
            Line::Size { name, bytes } if name == protected => instances.push((name, bytes)),
            _ => {}
        }
    }
    instances
}

/// Calls hip-cpu's hooks in place of the sanitizer's, leaves gaps round shared variables, hides
/// the `private` symbols, and lists the `instances` for the runtime.
/// `unique` must differ between the files of a program.
pub(super) fn finish(
    assembly: &str,
    hooks: Hooks,
    private: &HashSet<String>,
    instances: &[(&str, usize)],
    unique: u64,
) -> String {
    let mut calls = Calls::default();
    let mut result = String::with_capacity(assembly.len());
    let (mut is_thread_local, mut label) = (false, "");
    for line in assembly.lines() {
        let mut replacement = None;
        match Line::parse(line) {
            Line::File { number, name } => _ = calls.files.insert(number, name),
            Line::Location { file, line } => calls.locate(file, line),
            Line::Section { name, group } => {
                is_thread_local = name.starts_with(".tbss");
                if group.is_some_and(|group| private.contains(group)) {
                    replacement = Some(line.replace(",comdat", &format!(".{unique:x},comdat")));
                }
            }
            Line::Binding { name, .. } | Line::Unique(name) if private.contains(name) => continue,
            Line::Label(name) => {
                (label, calls.user_place) = (name, None);
                calls.is_in_hook = name.starts_with("hipCpu");
                if is_thread_local && is_shared(name) {
                    replacement = Some(format!("\t.zero {GAP_BEFORE}\n{line}"));
                }
            }
            Line::Zeros(size) if is_thread_local && is_shared(std::mem::take(&mut label)) => {
                let gap = size.clamp(GAP_BEFORE, MAX_GAP_AFTER);
                replacement = Some(format!("\t.zero {}", size + gap));
            }
            Line::Call { mnemonic, target: Some(target) } if hooks != Hooks::None => {
                replacement = calls.redirect(mnemonic, target, hooks);
            }
            _ => {}
        }
        result.push_str(replacement.as_deref().unwrap_or(line));
        result.push('\n');
    }
    // These are `VariableRecord`s, and the last has no address.
    result += "\t.data\n\t.balign 8\nhipCpuInstances:\n";
    for (name, bytes) in instances {
        _ = writeln!(result, "\t.quad 0, {name}, {bytes}, 1");
    }
    result + "\t.quad 0, 0, 0, 0\n" + &calls.table()
}

/// Whether a thread-local variable is anything but the compiler's or hip-cpu's own.
fn is_shared(name: &str) -> bool {
    !name.is_empty() && !name.starts_with("_ZGV") && !name.contains("__hip_block_")
}

#[derive(Default)]
struct Calls {
    files: BTreeMap<u32, String>,
    /// The file and line of the code at hand.
    place: (u32, u32),
    /// The latest place in this function that lies outside HIP's and the system's headers.
    user_place: Option<(u32, u32)>,
    is_machinery: bool,
    is_in_hook: bool,
    /// An `Access` for each redirected call.
    accesses: String,
    count: usize,
}

impl Calls {
    fn locate(&mut self, file: u32, line: u32) {
        if line == 0 {
            return;
        }
        let name = self.files.get(&file).map_or("", String::as_str);
        let header = name.rsplit_once("hip/cpu_detail/").map(|(_, header)| header);
        self.place = (file, line);
        self.is_machinery = header.is_some_and(|header| MACHINERY.contains(&header));
        if header.is_none() && !name.contains("hip/detail/") && !name.contains("/c++/") {
            self.user_place = Some(self.place);
        }
    }

    /// What takes the place of a call or a tail call, if anything does.
    fn redirect(&mut self, mnemonic: &str, target: &str, hooks: Hooks) -> Option<String> {
        let is_wanted = hooks == Hooks::All && !self.is_machinery && !self.is_in_hook;
        let (hook, size, operation) = match target.strip_prefix("__tsan_") {
            Some(name) => match hook(name)? {
                ("Read" | "Write", ..) if !is_wanted => ("", 0, 0),
                hook => hook,
            },
            None if is_wanted && matches!(target, "memcpy" | "memmove") => ("Move", 0, 0),
            None if is_wanted && target == "memset" => ("Set", 0, 0),
            None if target == "__ubsan_handle_float_cast_overflow" => ("Overflow", 0, 0),
            None => return None,
        };
        if hook.is_empty() {
            return Some(if mnemonic == "jmp" { "\tret" } else { "" }.to_owned());
        }
        let (file, line) = self.user_place.unwrap_or(self.place);
        let offset = 16 * self.count;
        self.count += 1;
        _ = writeln!(self.accesses, "\t.long .Lhip_file{file}-., {line}, {size}, {operation}");
        let suffix = match hook {
            "Read" | "Write" if size != 0 => size.to_string(),
            _ => String::new(),
        };
        Some(format!(
            "\tleaq .Lhip_accesses+{offset}(%rip), %r9\n\t{mnemonic} hipCpu{hook}{suffix}"
        ))
    }

    fn table(&self) -> String {
        if self.count == 0 {
            return String::new();
        }
        let mut table =
            format!("\t.section .rodata\n\t.balign 16\n.Lhip_accesses:\n{}", self.accesses);
        for (number, name) in &self.files {
            _ = writeln!(table, ".Lhip_file{number}:\n\t.string \"{name}\"");
        }
        table
    }
}

/// For a function of the sanitizer, less its prefix: the hook, the access's size, and the atomic
/// operation. The hook is empty where there is nothing to do.
fn hook(name: &str) -> Option<(&'static str, usize, usize)> {
    let name = name.trim_start_matches("unaligned_");
    let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let size = name[kind.len()..].parse().unwrap_or(0);
    let hook = match kind {
        "read" | "read_range" => "Read",
        "write" | "write_range" => "Write",
        "loose_read" => "LooseRead",
        "volatile_read" => "VolatileRead",
        "volatile_write" => "VolatileWrite",
        "memcpy" | "memmove" => "Move",
        "memset" => "Set",
        "atomic_thread_fence" => "Fence",
        "atomic_signal_fence" => "BlockFence",
        "init" | "vptr_read" | "vptr_update" => "",
        _ => {
            let (bits, operation) = name.strip_prefix("atomic")?.split_once('_')?;
            let bits = bits.parse::<usize>().ok().filter(|&bits| bits <= 64)?;
            return Some(("Atomic", bits / 8, ATOMICS.iter().position(|it| *it == operation)?));
        }
    };
    Some((hook, size, 0))
}
