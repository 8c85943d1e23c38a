//! The types that can cross from Rust to a kernel, and their layout.

use std::fmt;
use std::rc::Rc;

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

impl Scalar {
    pub fn named(name: &str) -> Option<&'static Self> {
        SCALARS.iter().find(|scalar| scalar.rust == name)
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
            Self::Scalar(_) | Self::Generic(_) => None,
            Self::Pointer { .. } => Some("it holds a pointer".into()),
            Self::Array(element, _) => element.why_not_pod(),
            Self::Struct(declared) => declared.why_not_pod(),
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
    pub ty: Type,
    pub offset: usize,
}

impl Struct {
    /// Lays the fields out as C does. `None` if the size overflows.
    pub fn new(
        item: Item,
        derives: Vec<String>,
        least_align: usize,
        members: Vec<(Item, Type)>,
    ) -> Option<Self> {
        let (mut end, mut align) = (0_usize, least_align);
        let mut fields = Vec::new();
        for (item, ty) in members {
            let (field_size, field_align) = ty.layout();
            let offset = end.checked_next_multiple_of(field_align)?;
            end = offset.checked_add(field_size)?;
            align = align.max(field_align);
            fields.push(Field { item, ty, offset });
        }
        let size = end.checked_next_multiple_of(align)?;
        Some(Self { item, derives, fields, size, align })
    }

    pub fn has_padding(&self) -> bool {
        self.fields.iter().map(|field| field.ty.layout().0).sum::<usize>() != self.size
    }

    pub fn why_not_pod(&self) -> Option<String> {
        if self.has_padding() {
            return Some(format!(
                "`{}` has padding (give the gaps fields of their own, in both languages)",
                self.item.name
            ));
        }
        self.fields.iter().find_map(|field| field.ty.why_not_pod())
    }
}
