//! Finds, in PTX, the loops in which an NVIDIA wave comes apart.

use std::collections::{BTreeSet, HashMap};

/// A `.loc`: file, line and column.
type Place = [usize; 3];

/// The source lines of some instructions, and of the calls that they were inlined at. Lines of all
/// files are in one set, which at worst guards a statement for nothing.
#[derive(Default)]
pub(super) struct Lines {
    /// In loops that may be waiting for another thread.
    pub waits: BTreeSet<usize>,
    pub barriers: BTreeSet<usize>,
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

struct Function {
    is_kernel: bool,
    /// hip-kernels joins its waves up by itself, and is tuned without guards.
    is_exempt: bool,
    instructions: Vec<(Kind, Place)>,
    /// Those that are a `Wait` in a loop without a barrier.
    waits: Vec<Place>,
}

impl Function {
    fn places(&self, kind: Kind) -> impl Iterator<Item = Place> {
        self.instructions.iter().filter(move |it| it.0 == kind).map(|it| it.1)
    }

    fn has(&self, kind: Kind) -> bool {
        self.places(kind).next().is_some()
    }
}

/// `None` if no shuffle or vote can follow such a loop. The lines need `-lineinfo`.
pub(super) fn find(ptx: &str) -> Option<Lines> {
    let (mut functions, callers) = read(ptx);
    functions.retain(|it| !it.is_exempt);
    let called = || functions.iter().filter(|it| !it.is_kernel);
    let (calls_vote, calls_wait) =
        (called().any(|it| it.has(Kind::ActiveMask)), called().any(|it| it.has(Kind::Wait)));
    let may_vote = |it: &Function| it.has(Kind::ActiveMask) || (calls_vote && it.has(Kind::Call));
    let any_votes = functions.iter().any(may_vote);

    let (mut waits, mut barriers) = (Vec::new(), Vec::new());
    for function in functions.iter().filter(|it| may_vote(it) || (any_votes && !it.is_kernel)) {
        waits.extend(&function.waits);
        waits.extend(function.places(Kind::Call).filter(|_| calls_wait));
        barriers.extend(function.places(Kind::Barrier));
    }
    let lines = |mut left: Vec<Place>| {
        let mut seen = BTreeSet::new();
        while let Some(place) = left.pop() {
            if seen.insert(place) {
                left.extend(callers.get(&place).into_iter().flatten());
            }
        }
        seen.iter().map(|[_, line, _]| *line).collect()
    };
    (!waits.is_empty()).then(|| Lines { waits: lines(waits), barriers: lines(barriers) })
}

/// The functions, and the calls that each place was inlined at.
fn read(ptx: &str) -> (Vec<Function>, HashMap<Place, Vec<Place>>) {
    let (mut functions, mut callers) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    let (mut place, mut labels) = (Place::default(), HashMap::new());
    for line in ptx.lines() {
        if !line.starts_with('\t') && (line.contains(".entry ") || line.contains(".func ")) {
            let is_kernel = line.contains(".entry ");
            let is_exempt = line.contains(" _ZN11hip_kernels");
            functions.push(Function {
                is_kernel,
                is_exempt,
                instructions: Vec::new(),
                waits: Vec::new(),
            });
        }
        let Some(function) = functions.last_mut() else { continue };
        let words = line.split([' ', '\t', ',', ';', '{']);
        let mut words = words.filter(|word| !word.is_empty() && !word.starts_with('@'));
        let operation = words.next().unwrap_or_default();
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
            }
        } else if kind(operation) != Kind::Other {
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
    fn waits(body: &str) -> Option<Vec<usize>> {
        let body = body.replace(" | ", "\n\t");
        let ptx = format!(".visible .entry k()\n{{\n\t{body}\n\tactivemask.b32 %r1;\n}}");
        super::find(&ptx).map(|lines| Vec::from_iter(lines.waits))
    }

    #[test]
    fn only_a_loop_that_may_wait_needs_guards() {
        let atomic =
            ".loc 1 3 5, function_name $L__s, inlined_at 2 40 7 | atom.global.cas.b32 %r2;";
        assert_eq!(waits(&format!("$L1: | {atomic} | @%p1 bra $L1;")), Some(vec![3, 40]));
        assert_eq!(waits(&format!("{atomic} | $L1: | @%p1 bra $L1;")), None);
        assert_eq!(waits(&format!("@%p1 bra $L1; | {atomic} | $L1:")), None);
        assert_eq!(waits(&format!("$L1: | {atomic} | bar.sync 0; | @%p1 bra $L1;")), None);
    }
}
