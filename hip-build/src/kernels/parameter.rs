//! A kernel's parameter or a struct's field, and the sizes that tie it to the others.

use std::fmt;

use super::types::Type;

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub line: usize,
    /// The value's type, or that of the memory's elements.
    pub ty: Type,
    pub memory: Option<Memory>,
    /// An integer that has any takes its value from them, and they must agree.
    pub measures: Vec<Measure>,
    /// The sizes that an array must have.
    pub demands: Vec<Demand>,
}

/// How a parameter borrows device memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory {
    pub mutable: bool,
    pub matrix: bool,
    pub optional: bool,
}

/// The name of a parameter or a field, and those of the fields within it: `grid.density`.
pub type Path = Vec<String>;

/// One size of one array.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    /// The array's method: one of [`DIMENSIONS`].
    pub dimension: &'static str,
    pub array: Path,
}

/// A slice has the first, and a matrix the others.
pub const DIMENSIONS: [&str; 4] = ["len", "rows", "cols", "pitch"];

#[derive(Debug, PartialEq)]
pub struct Demand {
    pub dimension: &'static str,
    pub size: Size,
    pub or_more: bool,
}

/// A number that is computed at each launch.
#[derive(Debug, PartialEq)]
pub struct Size {
    /// As it is declared.
    pub text: String,
    pub term: Term,
}

#[derive(Debug, PartialEq)]
pub enum Term {
    Number(u64),
    /// A template's integer parameter.
    Generic(String),
    /// An integer parameter or field.
    Value(Path),
    Measure(Measure),
    /// A method of `usize`, such as `checked_add`.
    Call(&'static str, Box<[Term; 2]>),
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

    /// The fields, if it is a struct that is passed by value.
    pub fn fields(&self) -> impl Iterator<Item = &Parameter> {
        let fields = match (&self.ty, self.memory) {
            (Type::Struct(declared), None) => &declared.fields[..],
            _ => &[],
        };
        fields.iter().map(|field| &field.parameter)
    }

    /// Whether it is a struct with arrays in it.
    pub fn holds_arrays(&self) -> bool {
        self.memory.is_none() && self.ty.holds_arrays()
    }

    /// Itself, or all fields of a struct of arrays, each with its path.
    pub fn flattened(&self) -> Vec<(Path, &Parameter)> {
        if !self.holds_arrays() {
            return vec![(vec![self.name.clone()], self)];
        }
        let mut all = Vec::from_iter(self.fields().flat_map(Self::flattened));
        all.iter_mut().for_each(|(path, _)| path.insert(0, self.name.clone()));
        all
    }

    /// The arrays among [`Self::flattened`].
    pub fn arrays(&self) -> impl Iterator<Item = (Path, Memory)> {
        self.flattened().into_iter().filter_map(|(path, each)| Some((path, each.memory?)))
    }

    /// The type as it is declared.
    pub fn declared_type(&self) -> String {
        let ty = &self.ty;
        match self.memory {
            Some(memory) if memory.matrix => memory.borrow("", &format!("Matrix<{ty}>")),
            Some(memory) => memory.borrow("", &format!("[{ty}]")),
            None => ty.to_string(),
        }
    }
}

impl Memory {
    /// Puts the reference, and the `Option` if there is one, around `referent`.
    pub fn borrow(self, lifetime: &str, referent: &str) -> String {
        let reference = format!("&{lifetime}{}{referent}", if self.mutable { "mut " } else { "" });
        if self.optional { format!("Option<{reference}>") } else { reference }
    }

    pub fn has(self, dimension: &str) -> bool {
        self.matrix == (dimension != "len")
    }
}

/// The parameter as it is declared.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.declared_type())
    }
}
