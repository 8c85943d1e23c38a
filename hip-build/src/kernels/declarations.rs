//! What a declaration file declares.

use std::fmt;
use std::rc::Rc;

use super::parameter::{Parameter, Path, Size};
use super::types::{Item, Scalar, Struct, Type};

#[derive(Default)]
pub struct Declarations {
    pub aliases: Vec<Alias>,
    pub constants: Vec<Constant>,
    pub structs: Vec<Rc<Struct>>,
    pub symbols: Vec<Symbol>,
    pub kernels: Vec<Kernel>,
    pub functions: Vec<Function>,
    pub sets: Vec<Set>,
    /// The half-precision types in use, whose headers the C++ unit needs.
    pub halves: Vec<&'static Scalar>,
}

/// Another name for a value type.
pub struct Alias {
    pub item: Item,
    pub ty: Type,
    /// Whether `#[cpp]` names a type to compare it with.
    pub checked: bool,
}

/// A number that both languages know.
pub struct Constant {
    pub item: Item,
    pub ty: &'static Scalar,
    pub value: Number,
}

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Single(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
        }
    }
}

/// A `__device__` or `__constant__` variable.
pub struct Symbol {
    pub item: Item,
    pub ty: Type,
}

impl Symbol {
    /// The element type and count of the view that Rust gets.
    pub fn elements(&self) -> (&Type, usize) {
        match &self.ty {
            Type::Array(element, len) => (element, *len),
            single => (single, 1),
        }
    }
}

/// What kernels and functions of elements have in common.
pub struct Signature {
    pub item: Item,
    pub safe: bool,
    pub generics: Vec<Generic>,
    pub parameters: Vec<Parameter>,
    pub output: Option<Type>,
    /// What is no template has one, without arguments.
    pub instances: Vec<Instance>,
}

/// A `__global__` function.
pub struct Kernel {
    pub signature: Signature,
    /// Without one, the caller gives a `Launch`.
    pub grid: Option<Grid>,
    pub stream: StreamSource,
}

pub struct Grid {
    pub extent: Vec<Size>,
    /// Whether `extent` counts blocks, not threads.
    pub of_blocks: bool,
    pub block: Vec<Size>,
    pub shared_bytes: Option<Size>,
}

#[derive(PartialEq)]
pub enum StreamSource {
    Caller,
    Arrays,
    Array(Path),
}

/// A `__device__` function of single elements.
pub struct Function {
    pub signature: Signature,
    pub operations: Vec<Operation>,
}

/// A family of hip-kernels' kernels, to be instantiated with a function.
#[derive(Debug, PartialEq)]
pub enum Operation {
    Map,
    /// The name of one of hip-kernels' operators in a declaration, and in C++.
    Reduce(&'static str, &'static str),
    /// A reduction by a declared function, with that function's instance for each of this one's.
    Fold {
        operator: String,
        instances: Vec<usize>,
    },
}

/// A trait for the types that have an instance of each of some templates.
pub struct Set {
    pub item: Item,
    /// Each template's name, with arguments among which is `Self`.
    pub members: Vec<(String, Vec<Argument>)>,
}

/// A template parameter.
pub enum Generic {
    Type(String),
    Const(String, &'static Scalar),
}

impl Generic {
    pub fn name(&self) -> &str {
        match self {
            Self::Type(name) | Self::Const(name, _) => name,
        }
    }
}

pub struct Instance {
    pub arguments: Vec<Argument>,
    /// The signature's parameters and result with the arguments filled in.
    pub parameters: Vec<Parameter>,
    pub output: Option<Type>,
}

impl Instance {
    /// The name that errors and profilers show, such as `sum<f32, f64>`.
    pub fn name(&self, signature: &Signature) -> String {
        let arguments = angled(self.arguments.iter().map(Argument::to_string));
        format!("{}{arguments}", unraw(&signature.item.name))
    }
}

/// A template argument.
pub enum Argument {
    Type(Type),
    Integer(i128),
    Bool(bool),
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(ty) => ty.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Bool(value) => value.fmt(f),
        }
    }
}

pub fn unraw(name: &str) -> &str {
    name.trim_start_matches("r#")
}

/// `a, b`
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// `<a, b>`, or nothing for no items.
pub fn angled(items: impl IntoIterator<Item = String>) -> String {
    let list = listed(items);
    if list.is_empty() { list } else { format!("<{list}>") }
}
