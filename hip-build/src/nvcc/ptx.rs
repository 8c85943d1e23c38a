//! Finds, in PTX, the loops in which an NVIDIA wave comes apart.

use std::collections::{BTreeSet, HashMap};

/// A `.loc`: file, line and column.
type Place = [usize; 3];

/// A file, as [`file_key`] gives it, and a line in it.
pub(super) type Line = (String, usize);

/// Tells files apart by a directive that names one. PTX and the preprocessor differ in the folder
/// and in how they escape other characters, so only the letters of the name count.
pub(super) fn file_key(directive: &str) -> Option<String> {
    let (path, _) = directive.split_once('"')?.1.rsplit_once('"')?;
    Some(path.rsplit('/').next()?.chars().filter(char::is_ascii_alphabetic).collect())
}

/// The source lines of some instructions, and of the calls that they were inlined at.
#[derive(Default)]
pub(super) struct Lines {
    /// In loops that may be waiting for another thread.
    pub waits: BTreeSet<Line>,
    pub barriers: BTreeSet<Line>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// An atomic or a volatile load.
    Wait,
    Barrier,
    /// A shuffle or vote of HIP's begins with it.
    ActiveMask,
    Call,
    Other,
}

#[derive(Default)]
struct Function {
    is_kernel: bool,
    /// hip-kernels joins its waves up by itself, and is tuned without guards.
    is_exempt: bool,
    /// CUB is written for NVIDIA's waves. Only a user's functor in it can need guards, by voting.
    is_cub: bool,
    instructions: Vec<(Kind, Place)>,
    /// Those that are a `Wait` in a loop without a barrier.
    waits: Vec<Place>,
    /// Whether it reads shared or volatile memory after such a loop, or after a call, with no
    /// barrier between. Its lanes may be passing data to each other.
    reads_after_loop: bool,
    reads_after_call: bool,
}

impl Function {
    fn places(&self, kind: Kind) -> impl Iterator<Item = Place> {
        self.instructions.iter().filter(move |it| it.0 == kind).map(|it| it.1)
    }

    fn has(&self, kind: Kind) -> bool {
        self.places(kind).next().is_some()
    }
}

/// `None` if no lane can need another after such a loop. The lines need `-lineinfo`.
pub(super) fn find(ptx: &str) -> Option<Lines> {
    let (mut functions, callers) = read(ptx);
    functions.retain(|it| !it.is_exempt);
    let called = || functions.iter().filter(|it| !it.is_kernel);
    let (calls_vote, calls_wait) =
        (called().any(|it| it.has(Kind::ActiveMask)), called().any(|it| it.has(Kind::Wait)));
    let needs_wave = |it: &Function| {
        let votes = it.has(Kind::ActiveMask) || (calls_vote && it.has(Kind::Call));
        let reads = it.reads_after_loop || (calls_wait && it.reads_after_call);
        votes || (reads && !it.is_cub)
    };
    let any_needs = functions.iter().any(needs_wave);

    let (mut waits, mut barriers) = (Vec::new(), Vec::new());
    for function in functions.iter().filter(|it| needs_wave(it) || (any_needs && !it.is_kernel)) {
        waits.extend(&function.waits);
        waits.extend(function.places(Kind::Call).filter(|_| calls_wait));
        barriers.extend(function.places(Kind::Barrier));
    }
    let file = |line: &str| {
        let number = line.trim_start().strip_prefix(".file")?.split_whitespace().next()?;
        Some((number.parse().ok()?, file_key(line)?))
    };
    let files: HashMap<usize, _> = ptx.lines().filter_map(file).collect();
    let lines = |mut left: Vec<Place>| {
        let mut seen = BTreeSet::new();
        while let Some(place) = left.pop() {
            if seen.insert(place) {
                left.extend(callers.get(&place).into_iter().flatten());
            }
        }
        seen.iter().filter_map(|[file, line, _]| Some((files.get(file)?.clone(), *line))).collect()
    };
    (!waits.is_empty()).then(|| Lines { waits: lines(waits), barriers: lines(barriers) })
}

/// The functions, and the calls that each place was inlined at.
fn read(ptx: &str) -> (Vec<Function>, HashMap<Place, Vec<Place>>) {
    let (mut functions, mut callers) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    let (mut place, mut labels) = (Place::default(), HashMap::new());
    let (mut after_loop, mut after_call) = (false, false);
    for line in ptx.lines() {
        if !line.starts_with('\t') && (line.contains(".entry ") || line.contains(".func ")) {
            let is_kernel = line.contains(".entry ");
            let is_exempt = line.contains(" _ZN11hip_kernels");
            let is_cub = line.contains(" _ZN3cub");
            functions.push(Function { is_kernel, is_exempt, is_cub, ..Function::default() });
            (after_loop, after_call) = (false, false);
        }
        let Some(function) = functions.last_mut() else { continue };
        let words = line.split([' ', '\t', ',', ';', '{']);
        let mut words = words.filter(|word| !word.is_empty() && !word.starts_with('@'));
        let operation = words.next().unwrap_or_default();
        if operation.starts_with("ld.shared") || operation.starts_with("ld.volatile") {
            function.reads_after_loop |= after_loop;
            function.reads_after_call |= after_call;
        }
        if operation == ".loc" {
            let numbers: Vec<_> = words.filter_map(|word| word.parse().ok()).collect();
            place = numbers.first_chunk().copied().unwrap_or_default();
            let caller = numbers.last_chunk().filter(|_| line.contains("inlined_at"));
            callers.entry(place).or_default().extend(caller);
        } else if let Some(label) = operation.strip_suffix(':') {
            labels.insert(label, function.instructions.len());
        } else if operation == "bra" || operation == "bra.uni" {
            let start = words.next().and_then(|label| labels.get(label));
            let body = start.and_then(|&start| function.instructions.get(start..)).unwrap_or(&[]);
            if body.iter().all(|it| it.0 != Kind::Barrier) {
                function.waits.extend(body.iter().filter(|it| it.0 == Kind::Wait).map(|it| it.1));
                after_loop |= body.iter().any(|it| it.0 == Kind::Wait);
            }
        } else if kind(operation) != Kind::Other {
            match kind(operation) {
                Kind::Barrier => (after_loop, after_call) = (false, false),
                Kind::Call => after_call = true,
                _ => {}
            }
            function.instructions.push((kind(operation), place));
        }
    }
    (functions, callers)
}

fn kind(operation: &str) -> Kind {
    let is = |starts: &[&str]| starts.iter().any(|start| operation.starts_with(start));
    match () {
        _ if is(&["atom.", "ld.volatile", "ld.relaxed", "ld.acquire"]) => Kind::Wait,
        _ if is(&["bar.sync", "bar.red", "barrier."]) => Kind::Barrier,
        _ if is(&["activemask"]) => Kind::ActiveMask,
        _ if is(&["call"]) => Kind::Call,
        _ => Kind::Other,
    }
}

#[cfg(test)]
mod tests {
    fn waits(body: &str) -> Option<String> {
        let body = body.replace(" | ", "\n\t");
        let ptx = format!(".visible .entry k()\n{{\n\t{body}\n\tactivemask.b32 %r1;\n}}");
        let files = "\n\t.file\t1 \"/cuda/atomic.h\"\n\t.file\t2 \"/my/k\\303\\251.cpp\"";
        super::find(&(ptx + files)).map(|lines| format!("{:?}", lines.waits))
    }

    #[test]
    fn only_a_loop_that_may_wait_needs_guards() {
        let atomic =
            ".loc 1 3 5, function_name $L__s, inlined_at 2 40 7 | atom.global.cas.b32 %r2;";
        let found = waits(&format!("$L1: | {atomic} | @%p1 bra $L1;"));
        assert_eq!(found.as_deref(), Some(r#"{("atomich", 3), ("kcpp", 40)}"#));
        assert_eq!(waits(&format!("{atomic} | $L1: | @%p1 bra $L1;")), None);
        assert_eq!(waits(&format!("@%p1 bra $L1; | {atomic} | $L1:")), None);
        assert_eq!(waits(&format!("$L1: | {atomic} | bar.sync 0; | @%p1 bra $L1;")), None);
    }

    #[test]
    fn a_read_of_shared_memory_needs_the_wave_until_a_barrier() {
        let needs_guards = |rest: &str| {
            let start = ".entry k()\n\t$L1:\n\tatom.global.cas.b32 %r2;\n\t@%p1 bra $L1;\n\t";
            super::find(&format!("{start}{rest}")).is_some()
        };
        assert!(needs_guards("ld.shared.u32 %r3;") && needs_guards("ld.volatile.global.u32 %r3;"));
        assert!(!needs_guards("ld.global.u32 %r3;"));
        assert!(!needs_guards("bar.sync 0;\n\tld.shared.u32 %r3;"));
    }
}
