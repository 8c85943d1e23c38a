use std::{fmt, io};

use crate::error::{excerpt, invalid};

/// The type of a file's elements. It prints as NumPy's name for it, such as `float32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dtype {
    /// `bool`: a byte, which loads as 0 or 1.
    Bool,
    /// `int8`.
    I8,
    /// `int16`.
    I16,
    /// `int32`.
    I32,
    /// `int64`.
    I64,
    /// `uint8`.
    U8,
    /// `uint16`.
    U16,
    /// `uint32`.
    U32,
    /// `uint64`.
    U64,
    /// `float16`.
    F16,
    /// `float32`.
    F32,
    /// `float64`.
    F64,
    /// The `longdouble` of x86-64. A file does not say which of several formats its `longdouble`
    /// has, and NumPy takes the host's, so other hosts refuse it.
    LongDouble,
    /// `complex64`: two `float32`.
    Complex64,
    /// `complex128`: two `float64`.
    Complex128,
}

/// Each type in the order above, with its name, and the letter and the size of its code.
const TYPES: [(Dtype, &str, char, usize); 15] = [
    (Dtype::Bool, "bool", 'b', 1),
    (Dtype::I8, "int8", 'i', 1),
    (Dtype::I16, "int16", 'i', 2),
    (Dtype::I32, "int32", 'i', 4),
    (Dtype::I64, "int64", 'i', 8),
    (Dtype::U8, "uint8", 'u', 1),
    (Dtype::U16, "uint16", 'u', 2),
    (Dtype::U32, "uint32", 'u', 4),
    (Dtype::U64, "uint64", 'u', 8),
    (Dtype::F16, "float16", 'f', 2),
    (Dtype::F32, "float32", 'f', 4),
    (Dtype::F64, "float64", 'f', 8),
    (Dtype::LongDouble, "longdouble", 'f', 16),
    (Dtype::Complex64, "complex64", 'c', 8),
    (Dtype::Complex128, "complex128", 'c', 16),
];

/// The marks of the host's byte order and of the other one.
const BYTE_ORDERS: (u8, u8) = if cfg!(target_endian = "big") { (b'>', b'<') } else { (b'<', b'>') };

/// The end of every refusal of a type.
pub(crate) const SUPPORTED: &str = "only numbers and bools are supported";

impl Dtype {
    /// The bytes that an element takes in a file.
    pub fn size(self) -> usize {
        TYPES[self as usize].3
    }

    /// NumPy's letter for the kind of type: `b`, `i`, `u`, `f` or `c`.
    pub fn kind(self) -> char {
        TYPES[self as usize].2
    }

    /// The code for a header, such as `<f4`.
    pub(crate) fn descr(self) -> String {
        let order = if self.size() == 1 { b'|' } else { BYTE_ORDERS.0 };
        format!("{}{}{}", char::from(order), self.kind(), self.size())
    }

    /// Reads such a code, and tells whether its bytes are the other way round from the host's.
    pub(crate) fn parse(descr: &[u8]) -> io::Result<(Self, bool)> {
        let (swapped, code) = match descr {
            [order @ (b'<' | b'>' | b'|' | b'='), code @ ..] => (*order == BYTE_ORDERS.1, code),
            code => (false, code),
        };
        let found =
            TYPES.iter().find(|(.., kind, size)| format!("{kind}{size}").as_bytes() == code);
        let contents = match (found, code) {
            (Some((Self::LongDouble, ..)), _) if !cfg!(target_arch = "x86_64") => {
                "longdoubles, which can be read only on x86-64"
            }
            (Some(&(dtype, ..)), _) => return Ok((dtype, swapped)),
            (_, b"c32") => {
                return Err(invalid("it holds complex longdoubles: save it as complex128"));
            }
            (_, [b'O', ..]) => "Python objects",
            (_, [b'U' | b'S' | b'a', ..]) => "text strings",
            (_, [b'M' | b'm', ..]) => "dates or durations",
            (_, [b'V', ..]) => "raw bytes",
            _ => "an unknown type",
        };
        Err(invalid(format!("its dtype {} holds {contents}; {SUPPORTED}", excerpt(descr))))
    }

    /// Reverses the bytes of each number, of which a complex element has two.
    pub(crate) fn swap_bytes(self, elements: &mut [u8]) {
        // The size is a constant so that the compiler uses byte-swap instructions.
        fn reverse_each<const SIZE: usize>(bytes: &mut [u8]) {
            bytes.chunks_exact_mut(SIZE).for_each(<[u8]>::reverse);
        }
        match if self.kind() == 'c' { self.size() / 2 } else { self.size() } {
            2 => reverse_each::<2>(elements),
            4 => reverse_each::<4>(elements),
            8 => reverse_each::<8>(elements),
            16 => reverse_each::<16>(elements),
            _ => {}
        }
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(TYPES[*self as usize].1)
    }
}
