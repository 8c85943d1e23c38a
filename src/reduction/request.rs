//! What a caller asks of a reduction.

use hip_rt::{Cause, Result};

use super::declared;

/// The terms of one result.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Over {
    Rows,
    Columns,
    All,
}

/// What an operator makes of its total.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Sum,
    /// The same, and each sum also replaces its first term.
    SumInPlace,
    Mean,
    Variance {
        ddof: usize,
    },
    Norm,
    Min,
    Max,
    ArgMin,
    ArgMax,
    Fold,
}

impl Over {
    /// The number of results, and of terms in each.
    pub(super) fn counts(self, rows: usize, cols: usize) -> (usize, usize) {
        match self {
            Self::Rows => (rows, cols),
            Self::Columns => (cols, rows),
            Self::All => (1, rows * cols),
        }
    }

    /// Checks that an output of `len` elements has one for each of `results`.
    #[track_caller]
    pub(super) fn check(self, statistic: Statistic, results: usize, len: usize) -> Result<()> {
        let is_sum = matches!(statistic, Statistic::Sum | Statistic::SumInPlace);
        let verb = if is_sum { "sum" } else { "reduce" };
        let lines = match self {
            _ if len == results => return Ok(()),
            Self::Rows => format!("{results} rows"),
            Self::Columns => format!("{results} columns"),
            Self::All => "1 array".to_owned(),
        };
        let problem = format!("cannot {verb} {lines} into {len} elements: the lengths differ");
        Err(Cause::Shape(problem).into())
    }
}

impl Statistic {
    /// The kernels' parameter, for results of `terms` terms each.
    pub(super) fn output(self, results: *mut u8, terms: usize) -> declared::Output {
        let (statistic, ddof) = match self {
            Self::Sum | Self::SumInPlace => (declared::SUM, 0),
            Self::Mean => (declared::MEAN, 0),
            Self::Variance { ddof } => (declared::VARIANCE, ddof),
            Self::Norm => (declared::NORM, 0),
            Self::Min => (declared::MIN, 0),
            Self::Max => (declared::MAX, 0),
            Self::ArgMin => (declared::ARGMIN, 0),
            Self::ArgMax => (declared::ARGMAX, 0),
            Self::Fold => (declared::FOLD, 0),
        };
        let divisor = terms.saturating_sub(ddof) as f64;
        declared::Output {
            results: results.cast(),
            divisor,
            inverse: divisor.recip(),
            per_term: (terms as f64).recip(),
            statistic,
            in_place: self == Self::SumInPlace,
        }
    }

    /// The byte that fills its result for no terms: zero, or NaN.
    #[track_caller]
    pub(super) fn of_nothing(self) -> Result<u8> {
        let what = match self {
            Self::Sum | Self::SumInPlace | Self::Norm => return Ok(0),
            Self::Mean | Self::Variance { .. } => return Ok(0xff),
            Self::Min | Self::ArgMin => "find the minimum of",
            Self::Max | Self::ArgMax => "find the maximum of",
            Self::Fold => "apply an operator to",
        };
        Err(Cause::Shape(format!("cannot {what} no elements")).into())
    }
}
