//! What the planner is given, and what it decides.

use super::declared::{LongColumns, LongRows, ShortColumns, ShortRows};
use crate::card::Card;
use crate::grid::BLOCK;
use crate::layout::Layout;

/// A reduction of a matrix that is not empty.
pub struct Job<'a> {
    /// The first is an array, which gives the shape.
    pub operands: &'a [Layout],
    pub result_size: usize,
    pub card: Card,
    /// Whether the operands fit in the cache.
    pub cached: bool,
    /// Whether it has one operand, and an operator as cheap as a sum.
    pub is_light: bool,
}

impl<'a> Job<'a> {
    pub fn new(operands: &'a [Layout], result_size: usize, card: Card) -> Self {
        let cached = card.caches(operands.iter().map(Layout::bytes).sum());
        Self { operands, result_size, card, cached, is_light: true }
    }

    pub fn lead(&self) -> Layout {
        self.operands[0]
    }

    /// Whether to mark what is read as the first to leave the cache.
    pub fn streams(&self) -> bool {
        !self.cached && self.card.tuning.streaming == 1
    }

    /// Whether the gaps between an operand's rows are too small for the memory to skip.
    pub fn is_dense(&self, operand: Layout) -> bool {
        operand.gap_bytes() < self.card.tuning.burst_bytes
    }
}

/// A kernel of kernels/reduction/, with its parameter.
#[derive(Debug)]
pub enum Plan {
    ShortRows(ShortRows),
    LongRows(LongRows),
    ShortColumns(ShortColumns),
    LongColumns(LongColumns),
}

impl Plan {
    /// A thread of the short columns takes `neighbours` of them.
    pub fn blocks(&self, neighbours: usize) -> usize {
        match self {
            Self::ShortRows(plan) => plan.rows.div_ceil(plan.tile_rows as usize),
            Self::LongRows(plan) => plan.blocks(),
            Self::ShortColumns(plan) => plan.cols.div_ceil(BLOCK * neighbours),
            Self::LongColumns(plan) => plan.strips as usize * plan.pieces as usize,
        }
    }

    /// The totals that each block hands over, if blocks share results.
    pub fn shared_totals(&self) -> Option<usize> {
        match self {
            Self::LongRows(plan) if plan.pieces > 1 || plan.whole_blocks > 1 => Some(1),
            Self::LongColumns(plan) if plan.pieces > 1 => {
                Some((plan.strip_width / plan.fold) as usize)
            }
            _ => None,
        }
    }
}

impl LongRows {
    pub(super) fn blocks(&self) -> usize {
        self.rows.div_ceil((BLOCK >> self.lane_bits) * self.turns as usize) * self.pieces as usize
    }
}
