//! The matrices that each section sums.

use std::fmt;
use std::num::NonZeroUsize;

use serde::Serialize;

use crate::Section;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    F32,
    F64,
    I32,
    F16,
    Bf16,
}

impl Type {
    pub fn size(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::F64 => 8,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Shape {
    pub element: Type,
    pub rows: usize,
    pub cols: usize,
    pub pitch: usize,
    /// The elements before the first.
    pub offset: usize,
    /// Whether its columns are summed, and not its rows.
    pub down: bool,
}

impl Shape {
    pub fn filling(bytes: usize, element: Type, cols: usize, down: bool) -> Self {
        Self { element, rows: bytes / element.size() / cols, cols, pitch: cols, offset: 0, down }
    }

    pub fn sums(&self) -> usize {
        if self.down { self.cols } else { self.rows }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = if self.down { "columns" } else { "rows" };
        write!(f, "{lines} {} {} x {}", self.element, self.rows, self.cols)?;
        if self.pitch != self.cols {
            write!(f, ", pitch {}", self.pitch)?;
        }
        if self.offset > 0 {
            write!(f, ", from {}", self.offset)?;
        }
        Ok(())
    }
}

/// The `chosen` widths, or else round ones, an odd and even series, and some drawn from `seed`.
pub fn widths(chosen: &[NonZeroUsize], seed: u64, len: usize) -> Vec<usize> {
    if !chosen.is_empty() {
        return Vec::from_iter(chosen.iter().map(|width| width.get()));
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut widths = vec![2, 4, 8, 16, 33, 64, 257, 1024, 10_001, len / 4, len / 3, len / 2, len];
    widths.extend((0..8).map(|power| 10_usize.pow(power)));
    widths.extend((2..34).map(|step| (1.7_f64.powi(step) as usize & !1) + (step as usize + 1) % 2));
    widths.extend((0..12).map(|_| (len as f64).powf(rng.f64()) as usize));
    widths.sort_unstable();
    widths.dedup();
    widths
}

pub fn of(section: Section, bytes: usize, widths: &[usize]) -> Vec<Shape> {
    let sweep = |bytes, element, down, step| {
        let widths = widths.iter().step_by(step);
        widths.map(move |&cols| Shape::filling(bytes, element, cols, down))
    };
    let both = |bytes, element, step| [false, true].map(|down| sweep(bytes, element, down, step));
    let mut shapes: Vec<_> = match section {
        Section::Rows => sweep(bytes, Type::F32, false, 1).collect(),
        Section::Columns => sweep(bytes, Type::F32, true, 1).collect(),
        Section::Types => [Type::F64, Type::I32, Type::F16, Type::Bf16]
            .into_iter()
            .flat_map(|element| both(bytes, element, 3))
            .flatten()
            .collect(),
        Section::Views => {
            let plain = both(bytes, Type::F32, 3).into_iter().flatten();
            plain.flat_map(views).collect()
        }
        Section::Blocks => [(1, 16), (8, 16), (33, 64), (100, 128), (257, 320), (500, 1000)]
            .into_iter()
            .flat_map(|(cols, pitch)| {
                [false, true]
                    .map(|down| Shape { cols, ..Shape::filling(bytes, Type::F32, pitch, down) })
            })
            .collect(),
        Section::Small => [4_000, 400_000, 4_000_000, 16_000_000, 40_000_000]
            .into_iter()
            .flat_map(|bytes| both(bytes, Type::F32, 5))
            .flatten()
            .collect(),
        _ => vec![Shape::filling(bytes, Type::F32, (bytes / 4).isqrt(), false)],
    };
    shapes.retain(|shape| shape.rows > 0);
    shapes
}

/// The matrix from an odd address and, if gaps add under a tenth, with two kinds of them.
fn views(shape: Shape) -> impl Iterator<Item = Shape> {
    let cols = shape.cols;
    [(cols, 1), (cols + 3, 2), ((cols + 1).next_multiple_of(64), 0)]
        .into_iter()
        .filter(move |(pitch, _)| (pitch - cols) * 10 < cols)
        .map(move |(pitch, offset)| Shape { pitch, offset, ..shape })
}
