//! The types that can cross from Rust to a kernel, and their layout.

use std::fmt;
use std::rc::Rc;

use super::parameter::Parameter;

/// A number or `bool`.
#[derive(Debug, PartialEq)]
pub struct Scalar {
    pub rust: &'static str,
    pub cpp: &'static str,
    pub size: usize,
}

const fn scalar(rust: &'static str, cpp: &'static str, size: usize) -> Scalar {
    Scalar { rust, cpp, size }
}

/// HIP exists only on 64-bit systems.
const POINTER_SIZE: usize = 8;

static SCALARS: [Scalar; 15] = [
    scalar("bool", "bool", 1),
    scalar("i8", "::std::int8_t", 1),
    scalar("u8", "::std::uint8_t", 1),
    scalar("i16", "::std::int16_t", 2),
    scalar("u16", "::std::uint16_t", 2),
    scalar("i32", "::std::int32_t", 4),
    scalar("u32", "::std::uint32_t", 4),
    scalar("i64", "::std::int64_t", 8),
    scalar("u64", "::std::uint64_t", 8),
    scalar("isize", "::std::int64_t", POINTER_SIZE),
    scalar("usize", "::std::uint64_t", POINTER_SIZE),
    scalar("f16", "::__half", 2),
    scalar("bf16", "::hip_bfloat16", 2),
    scalar("f32", "float", 4),
    scalar("f64", "double", 8),
];

/// The names of `std::ffi` and `libc`, as 64-bit Linux has them.
static C_SCALARS: [(&str, Scalar); 16] = [
    ("c_char", scalar(if std::ffi::c_char::MIN == 0 { "u8" } else { "i8" }, "char", 1)),
    ("c_schar", scalar("i8", "signed char", 1)),
    ("c_uchar", scalar("u8", "unsigned char", 1)),
    ("c_short", scalar("i16", "short", 2)),
    ("c_ushort", scalar("u16", "unsigned short", 2)),
    ("c_int", scalar("i32", "int", 4)),
    ("c_uint", scalar("u32", "unsigned", 4)),
    ("c_long", scalar("i64", "long", 8)),
    ("c_ulong", scalar("u64", "unsigned long", 8)),
    ("c_longlong", scalar("i64", "long long", 8)),
    ("c_ulonglong", scalar("u64", "unsigned long long", 8)),
    ("c_float", scalar("f32", "float", 4)),
    ("c_double", scalar("f64", "double", 8)),
    ("size_t", scalar("usize", "::std::size_t", POINTER_SIZE)),
    ("ssize_t", scalar("isize", "::std::ptrdiff_t", POINTER_SIZE)),
    ("ptrdiff_t", scalar("isize", "::std::ptrdiff_t", POINTER_SIZE)),
];

impl Scalar {
    pub fn named(name: &str) -> Option<&'static Self> {
        let in_c = || C_SCALARS.iter().find(|(c_name, _)| *c_name == name).map(|(_, it)| it);
        SCALARS.iter().find(|scalar| scalar.rust == name).or_else(in_c)
    }

    pub fn is_float(&self) -> bool {
        matches!(self.rust, "f32" | "f64")
    }

    pub fn is_integer(&self) -> bool {
        self.rust.starts_with(['i', 'u'])
    }

    pub fn is_half(&self) -> bool {
        self.rust.ends_with("f16")
    }
}

/// A type that is passed by value or stored in device memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(&'static Scalar),
    /// A complex number, with the type of its parts.
    Complex(Box<Type>),
    Struct(Rc<Struct>),
    Array(Box<Type>, usize),
    /// A raw pointer; one to `c_void` has no pointee.
    Pointer {
        mutable: bool,
        pointee: Option<Box<Type>>,
    },
    /// A template's type parameter.
    Generic(String),
}

impl Type {
    /// The size and alignment. Struct fields and symbols, which need them, are never generic.
    pub fn layout(&self) -> (usize, usize) {
        match self {
            Self::Scalar(scalar) => (scalar.size, scalar.size),
            Self::Complex(part) => (2 * part.layout().0, part.layout().1),
            Self::Struct(declared) => (declared.size, declared.align),
            Self::Array(element, len) => {
                let (size, align) = element.layout();
                (size.saturating_mul(*len), align)
            }
            Self::Pointer { .. } | Self::Generic(_) => (POINTER_SIZE, POINTER_SIZE),
        }
    }

    /// Why the type is not `bytemuck::Pod`, if it is not.
    pub fn why_not_pod(&self) -> Option<String> {
        match self {
            Self::Scalar(scalar) if scalar.rust == "bool" => {
                Some("`bool` has invalid bit patterns (use `u8`)".into())
            }
            Self::Scalar(_) | Self::Complex(_) | Self::Generic(_) => None,
            Self::Pointer { .. } => Some("it holds a pointer".into()),
            Self::Array(element, _) => element.why_not_pod(),
            Self::Struct(declared) => declared.why_not_pod(),
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Scalar(scalar) if scalar.is_integer())
    }

    /// Whether it is a struct with arrays in it.
    pub fn holds_arrays(&self) -> bool {
        matches!(self, Self::Struct(declared) if declared.holds_arrays())
    }

    pub fn holds_raw_pointer(&self) -> bool {
        match self {
            Self::Pointer { .. } => true,
            Self::Array(element, _) => element.holds_raw_pointer(),
            Self::Struct(declared) => declared.parameters().any(|it| it.ty.holds_raw_pointer()),
            Self::Scalar(_) | Self::Complex(_) | Self::Generic(_) => false,
        }
    }

    /// Itself or its element, if C++ may have that as a vector type, which is aligned to its size.
    /// `complex` tells whether a template's parameter can be a complex number.
    pub fn vector(&self, complex: bool) -> Option<&Self> {
        match self {
            Self::Complex(_) => Some(self),
            Self::Generic(_) if complex => Some(self),
            Self::Array(element, 2 | 4)
                if matches!(**element, Self::Scalar(_) | Self::Generic(_)) =>
            {
                Some(self)
            }
            Self::Array(element, _) => element.vector(complex),
            _ => None,
        }
    }
}

/// The type as it is declared; `{:#}` gives full paths, for generated code.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) if scalar.is_half() && f.alternate() => {
                write!(f, "::hip_rt::half::{}", scalar.rust)
            }
            Self::Scalar(scalar) => f.write_str(scalar.rust),
            Self::Complex(part) if f.alternate() => {
                write!(f, "::hip_rt::num_complex::Complex<{part}>")
            }
            Self::Complex(part) => write!(f, "Complex<{part}>"),
            Self::Struct(declared) => f.write_str(&declared.item.name),
            Self::Generic(name) => f.write_str(name),
            Self::Array(element, len) => {
                f.write_str("[")?;
                element.fmt(f)?;
                write!(f, "; {len}]")
            }
            Self::Pointer { mutable, pointee } => {
                f.write_str(if *mutable { "*mut " } else { "*const " })?;
                match pointee {
                    Some(pointee) => pointee.fmt(f),
                    None if f.alternate() => f.write_str("::core::ffi::c_void"),
                    None => f.write_str("c_void"),
                }
            }
        }
    }
}

/// What everything in a declaration file has: a name in each language, docs and a place.
#[derive(Debug, PartialEq)]
pub struct Item {
    pub name: String,
    pub cpp: String,
    pub docs: Vec<String>,
    pub line: usize,
}

/// A `#[repr(C)]` struct.
#[derive(Debug, PartialEq)]
pub struct Struct {
    pub item: Item,
    pub derives: Vec<String>,
    pub fields: Vec<Field>,
    pub size: usize,
    pub align: usize,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub item: Item,
    pub parameter: Parameter,
    pub offset: usize,
}

impl Struct {
    /// Lays the fields out as C does. `None` if the size overflows.
    pub fn new(
        item: Item,
        derives: Vec<String>,
        least_align: usize,
        members: Vec<(Item, Parameter)>,
    ) -> Option<Self> {
        let (mut end, mut align) = (0_usize, least_align);
        let mut fields = Vec::new();
        for (item, parameter) in members {
            let (field_size, field_align) = parameter.received().layout();
            let offset = end.checked_next_multiple_of(field_align)?;
            end = offset.checked_add(field_size)?;
            align = align.max(field_align);
            fields.push(Field { item, parameter, offset });
        }
        let size = end.checked_next_multiple_of(align)?;
        Some(Self { item, derives, fields, size, align })
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.fields.iter().map(|field| &field.parameter)
    }

    pub fn holds_arrays(&self) -> bool {
        self.parameters().any(|field| field.memory.is_some() || field.holds_arrays())
    }

    pub fn has_padding(&self) -> bool {
        self.parameters().map(|field| field.received().layout().0).sum::<usize>() != self.size
    }

    pub fn why_not_pod(&self) -> Option<String> {
        if self.holds_arrays() {
            return Some(format!("`{}` borrows arrays", self.item.name));
        }
        if self.has_padding() {
            return Some(format!(
                "`{}` has padding (give the gaps fields of their own, in both languages)",
                self.item.name
            ));
        }
        self.parameters().find_map(|field| field.ty.why_not_pod())
    }
}
