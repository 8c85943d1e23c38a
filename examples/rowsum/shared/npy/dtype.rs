//! NumPy's element types, and what each becomes on the device.

use anyhow::{Result, bail, ensure};
use bytemuck::{Pod, pod_read_unaligned};
use serde_json::Value;

/// A type for which hip-kernels has a sum.
#[derive(Clone, Copy)]
pub enum DeviceType {
    F16,
    F32,
    F64,
    I32,
    I64,
}

/// The type of the sums, for the reader of the report and the output file.
#[derive(Clone, Copy)]
pub enum SumType {
    F32,
    F64,
    I64,
    /// Summed as `i64`: a wrapping sum has the same bits with and without a sign.
    U64,
}

impl SumType {
    /// NumPy's code for it.
    pub fn descr(self) -> &'static str {
        match self {
            Self::F32 => "<f4",
            Self::F64 => "<f8",
            Self::I64 => "<i8",
            Self::U64 => "<u8",
        }
    }

    /// A sum as JSON, which has no number for NaN and infinity and gets a string for them.
    pub fn show(self, sum: impl Pod) -> Value {
        let bytes = bytemuck::bytes_of(&sum);
        let float = match self {
            Self::I64 => return pod_read_unaligned::<i64>(bytes).into(),
            Self::U64 => return pod_read_unaligned::<u64>(bytes).into(),
            Self::F32 => pod_read_unaligned::<f32>(bytes).into(),
            Self::F64 => pod_read_unaligned::<f64>(bytes),
        };
        match float {
            f64::INFINITY => "Infinity".into(),
            f64::NEG_INFINITY => "-Infinity".into(),
            _ if float.is_nan() => "NaN".into(),
            _ => float.into(),
        }
    }
}

/// Turns elements in the host's byte order into elements of the device's type.
type Convert = fn(&[u8], &mut [u8]) -> Result<()>;

/// The element type of a file.
#[derive(Clone, Copy)]
pub struct Dtype {
    pub name: &'static str,
    /// The bytes that an element takes in the file.
    pub size: usize,
    pub big_endian: bool,
    pub device: DeviceType,
    pub sum: SumType,
    /// None if the device takes the elements as they are.
    pub convert: Option<Convert>,
}

impl Dtype {
    /// Reads a code such as `<f4`.
    pub fn parse(descr: &str) -> Result<Self> {
        use {DeviceType as D, SumType as S};
        let code = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
        let (name, size, device, sum, convert): (_, _, _, _, Option<Convert>) = match code {
            "b1" => ("bool", 1, D::I32, S::I64, Some(count_true)),
            "i1" => ("int8", 1, D::I32, S::I64, Some(widen::<i8, i32>)),
            "i2" => ("int16", 2, D::I32, S::I64, Some(widen::<i16, i32>)),
            "i4" => ("int32", 4, D::I32, S::I64, None),
            "i8" => ("int64", 8, D::I64, S::I64, None),
            "u1" => ("uint8", 1, D::I32, S::U64, Some(widen::<u8, i32>)),
            "u2" => ("uint16", 2, D::I32, S::U64, Some(widen::<u16, i32>)),
            "u4" => ("uint32", 4, D::I64, S::U64, Some(widen::<u32, i64>)),
            "u8" => ("uint64", 8, D::I64, S::U64, None),
            "f2" => ("float16", 2, D::F16, S::F32, None),
            "f4" => ("float32", 4, D::F32, S::F32, None),
            "f8" => ("float64", 8, D::F64, S::F64, None),
            // The file does not say which of several formats this is. NumPy takes the host's.
            "f16" if cfg!(target_arch = "x86_64") => {
                ("longdouble", 16, D::F64, S::F64, Some(round_long_doubles))
            }
            _ => bail!("its dtype {descr:?} holds {}; {SUPPORTED}", contents(code)),
        };
        Ok(Self { name, size, big_endian: descr.starts_with('>'), device, sum, convert })
    }

    /// Whether a sum has the type of an element, so that it can take an element's place.
    pub fn holds_sums(&self) -> bool {
        self.convert.is_none() && !matches!(self.device, DeviceType::F16 | DeviceType::I32)
    }
}

/// The end of every refusal of a type.
pub const SUPPORTED: &str = "only integers, floats and bools are supported";

fn contents(code: &str) -> &'static str {
    match code.chars().next() {
        Some('c') => "complex numbers",
        Some('O') => "Python objects",
        Some('U' | 'S' | 'a') => "text strings",
        Some('M' | 'm') => "dates or durations",
        Some('V') => "raw bytes",
        _ => "an unknown type",
    }
}

fn map<A: Pod, B: Pod>(from: &[u8], to: &mut [u8], one: impl Fn(A) -> Result<B>) -> Result<()> {
    for (from, to) in from.chunks_exact(size_of::<A>()).zip(bytemuck::cast_slice_mut(to)) {
        *to = one(pod_read_unaligned(from))?;
    }
    Ok(())
}

fn widen<A: Pod, B: Pod + From<A>>(from: &[u8], to: &mut [u8]) -> Result<()> {
    map(from, to, |narrow: A| Ok(B::from(narrow)))
}

fn count_true(from: &[u8], to: &mut [u8]) -> Result<()> {
    map(from, to, |byte: u8| Ok(i32::from(byte != 0)))
}

/// Rounds x87 numbers: 64 bits of significand, 15 of exponent, the sign, and padding.
fn round_long_doubles(from: &[u8], to: &mut [u8]) -> Result<()> {
    map(from, to, |bits: u128| {
        let (significand, exponent) = (bits as u64, (bits >> 64) as i32 & 0x7fff);
        let magnitude = match (exponent, significand) {
            (0x7fff, 0x8000_0000_0000_0000) => f64::INFINITY,
            (0x7fff, _) => f64::NAN,
            (_, 0) => 0.0,
            _ => {
                // Two steps, since the whole power of two may not fit where the result does.
                let power = exponent - 16383 - 63;
                let value =
                    significand as f64 * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2);
                ensure!(
                    value.is_finite() && value != 0.0,
                    "a longdouble near 2^{} is outside the range of float64, the device's widest type",
                    power + 63
                );
                value
            }
        };
        Ok(if bits >> 79 & 1 == 1 { -magnitude } else { magnitude })
    })
}
