//! Reads the instructions that bear on whether a wave is whole.

use std::collections::HashMap;

/// A `.loc`: file, line and column.
pub(crate) type Place = [usize; 3];

/// A register or a variable, and an offset from it.
pub(crate) type Address<'a> = (&'a str, &'a str);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation<'a> {
    /// One whose result is used.
    Atomic(Address<'a>),
    /// An exchange whose result is dropped, as when a lock is released.
    Release(Address<'a>),
    VolatileLoad,
    SharedLoad,
    /// To shared or volatile memory.
    SharedStore,
    OtherStore,
    Barrier,
    WaveBarrier,
    /// Each of HIP's shuffles and votes begins with it.
    ActiveMask,
    /// Of a function, or through a register.
    Call(&'a str),
    /// A jump through a table.
    Switch,
    Branch {
        label: &'a str,
        is_conditional: bool,
    },
    Return,
}

#[derive(Default)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub operations: Vec<Operation<'a>>,
    /// One for each operation.
    pub places: Vec<Place>,
    /// The index of the operation that follows each label.
    pub labels: HashMap<&'a str, usize>,
}

#[derive(Default)]
pub(crate) struct Listing<'a> {
    pub functions: Vec<Function<'a>>,
    /// The calls that each place was inlined at.
    pub callers: HashMap<Place, Vec<Place>>,
    /// By number, each with its quotes and escapes.
    pub files: HashMap<usize, &'a str>,
}

impl<'a> Listing<'a> {
    pub fn new(ptx: &'a str) -> Self {
        let is_head = |line: &str| {
            !line.starts_with('\t') && (line.contains(".entry ") || line.contains(".func "))
        };
        let mut listing = Self::default();
        for lines in Vec::from_iter(ptx.lines()).chunk_by(|_, next| !is_head(next)) {
            listing.read(lines);
        }
        listing
    }

    fn read(&mut self, lines: &[&'a str]) {
        let head = lines[0].trim_end_matches(['(', ')', ' ']);
        let (name, is_kernel) = (head.rsplit(' ').next().unwrap_or(head), head.contains(".entry "));
        let mut function = Function { name, is_kernel, ..Function::default() };
        let (mut place, mut registers) = (Place::default(), None);
        for (number, line) in lines.iter().enumerate() {
            let mut words = words(line).skip_while(|word| word.starts_with('@'));
            let name = words.next().unwrap_or_default();
            let is = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
            let operation = match name.split('.').next().unwrap_or_default() {
                "" if name == ".loc" => {
                    let numbers: Vec<_> = words.filter_map(|word| word.parse().ok()).collect();
                    place = numbers.first_chunk().copied().unwrap_or_default();
                    let caller = numbers.last_chunk().filter(|_| line.contains("inlined_at"));
                    self.callers.entry(place).or_default().extend(caller);
                    None
                }
                "" if name == ".file" => {
                    let number = words.next().and_then(|it| it.parse::<usize>().ok());
                    self.files.extend(number.zip(line.find('"').map(|at| &line[at..])));
                    None
                }
                "atom" => {
                    registers.get_or_insert_with(|| Registers::new(lines)).atomic(name, words)
                }
                "ld" if is(&["ld.volatile", "ld.relaxed", "ld.acquire"]) => {
                    Some(Operation::VolatileLoad)
                }
                "ld" if is(&["ld.shared"]) => Some(Operation::SharedLoad),
                "st" if is(&["st.volatile", "st.shared"]) => Some(Operation::SharedStore),
                "st" => Some(Operation::OtherStore),
                "bar" if is(&["bar.warp"]) => Some(Operation::WaveBarrier),
                "bar" | "barrier" => Some(Operation::Barrier),
                "activemask" => Some(Operation::ActiveMask),
                "call" => callee(&lines[number..]).map(Operation::Call),
                "brx" => Some(Operation::Switch),
                "bra" => words
                    .next()
                    .map(|label| Operation::Branch { label, is_conditional: line.contains('@') }),
                "ret" if !line.contains('@') => Some(Operation::Return),
                _ => {
                    let next = function.operations.len();
                    function.labels.extend(name.strip_suffix(':').map(|label| (label, next)));
                    None
                }
            };
            function.operations.extend(operation);
            function.places.resize(function.operations.len(), place);
        }
        self.functions.push(function);
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '{', '}', '[', ']']).filter(|word| !word.is_empty())
}

/// It follows the result, which is in brackets, on the same line or the next.
fn callee<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let words = lines.iter().flat_map(|line| words(line));
    words.skip_while(|word| !word.starts_with("call")).skip(1).find(|word| !word.starts_with('('))
}

fn address(operand: &str) -> Address<'_> {
    operand.split_once('+').unwrap_or((operand, ""))
}

/// What one function does with its registers.
#[derive(Default)]
struct Registers<'a> {
    mentions: HashMap<&'a str, usize>,
    /// The register or variable that each is a copy of.
    origins: HashMap<&'a str, &'a str>,
}

impl<'a> Registers<'a> {
    fn new(lines: &[&'a str]) -> Self {
        let mut registers = Self::default();
        for line in lines {
            let words = Vec::from_iter(words(line));
            for word in &words {
                *registers.mentions.entry(address(word).0).or_default() += 1;
            }
            if let [name, to, from] = words[..] {
                if name.starts_with("mov.") || name.starts_with("cvta.") {
                    registers.origins.insert(to, registers.origin(from));
                }
            }
        }
        registers
    }

    fn origin(&self, register: &'a str) -> &'a str {
        self.origins.get(register).unwrap_or(&register)
    }

    fn atomic(
        &self,
        name: &str,
        mut operands: impl Iterator<Item = &'a str>,
    ) -> Option<Operation<'a>> {
        let (result, (base, offset)) = (operands.next()?, address(operands.next()?));
        let target = (self.origin(base), offset);
        if self.mentions.get(result) > Some(&1) {
            return Some(Operation::Atomic(target));
        }
        (name.contains(".exch") || name.contains(".cas")).then_some(Operation::Release(target))
    }
}
