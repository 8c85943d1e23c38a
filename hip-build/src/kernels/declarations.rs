//! What a declaration file declares.

use std::fmt;
use std::rc::Rc;

use super::types::{Item, Scalar, Struct, Type};

#[derive(Debug, Default)]
pub struct Declarations {
    pub constants: Vec<Constant>,
    pub structs: Vec<Rc<Struct>>,
    pub symbols: Vec<Symbol>,
    pub kernels: Vec<Kernel>,
    /// The half-precision types in use, whose headers the C++ unit needs.
    pub halves: Vec<&'static Scalar>,
}

/// An integer that both languages know.
#[derive(Debug)]
pub struct Constant {
    pub item: Item,
    pub ty: &'static Scalar,
    pub value: i128,
}

/// A `__device__` or `__constant__` variable.
#[derive(Debug)]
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

#[derive(Debug)]
pub struct Kernel {
    pub item: Item,
    pub generics: Vec<Generic>,
    pub parameters: Vec<Parameter>,
    /// A kernel that is no template has one, without arguments.
    pub instances: Vec<Instance>,
}

/// A template parameter.
#[derive(Debug)]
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

#[derive(Debug)]
pub struct Instance {
    pub arguments: Vec<Argument>,
    /// The kernel's parameters with the arguments filled in.
    pub parameters: Vec<Parameter>,
}

impl Instance {
    /// The name that errors and profilers show, such as `sum<f32, f64>`.
    pub fn name(&self, kernel: &Kernel) -> String {
        let arguments = angled(self.arguments.iter().map(Argument::to_string));
        format!("{}{arguments}", kernel.item.name.trim_start_matches("r#"))
    }
}

/// A template argument.
#[derive(Debug, PartialEq)]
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

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub line: usize,
    /// The value's type, or that of the memory's elements.
    pub ty: Type,
    pub memory: Option<Memory>,
}

/// How a parameter borrows device memory.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub mutable: bool,
    pub matrix: bool,
    pub optional: bool,
}

impl Parameter {
    /// The type that the kernel receives.
    pub fn received(&self) -> Type {
        match self.memory {
            Some(Memory { mutable, .. }) => {
                Type::Pointer { mutable, pointee: Some(Box::new(self.ty.clone())) }
            }
            None => self.ty.clone(),
        }
    }
}

impl Memory {
    /// Puts the reference, and the `Option` if there is one, around `referent`.
    pub fn borrow(self, referent: &str) -> String {
        let reference = if self.mutable { "&mut " } else { "&" };
        if self.optional {
            format!("Option<{reference}{referent}>")
        } else {
            format!("{reference}{referent}")
        }
    }
}

/// The parameter as it is declared.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, ty, .. } = self;
        let declared = match self.memory {
            Some(memory) if memory.matrix => memory.borrow(&format!("Matrix<{ty}>")),
            Some(memory) => memory.borrow(&format!("[{ty}]")),
            None => ty.to_string(),
        };
        write!(f, "{name}: {declared}")
    }
}

/// `a, b`
pub fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// `<a, b>`, or nothing for no items.
pub fn angled(items: impl Iterator<Item = String>) -> String {
    let list = listed(items);
    if list.is_empty() { list } else { format!("<{list}>") }
}
