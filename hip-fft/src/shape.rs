use hip_rt::Cause;

/// The axes of a transform, slowest first, and how many such arrays follow each other.
#[derive(Clone, Debug)]
pub struct Shape {
    pub axes: Vec<usize>,
    pub batch: usize,
    /// The elements of the whole batch.
    pub len: usize,
}

impl Shape {
    pub fn new(axes: &[usize], batch: usize) -> Result<Self, Cause> {
        if !(1..=3).contains(&axes.len()) || axes.contains(&0) {
            let problem = format!("a transform has 1 to 3 axes of at least 1 point, not {axes:?}");
            return Err(Cause::Invalid(problem));
        }
        let points = axes.iter().try_fold(1, |points: usize, &axis| points.checked_mul(axis));
        // 16 bytes are the largest element.
        let bytes = points.and_then(|points| points.checked_mul(batch.max(1))?.checked_mul(16));
        bytes.filter(|&bytes| isize::try_from(bytes).is_ok()).ok_or(Cause::TooLarge)?;
        Ok(Self::of(axes.to_vec(), batch))
    }

    fn of(axes: Vec<usize>, batch: usize) -> Self {
        Self { len: axes.iter().product::<usize>() * batch, axes, batch }
    }

    /// The points of one transform.
    pub fn points(&self) -> usize {
        self.axes.iter().product()
    }

    pub fn last(&self) -> usize {
        self.axes[self.axes.len() - 1]
    }

    /// The shape of the spectrum of real numbers.
    pub fn halved(&self) -> Self {
        let outer = &self.axes[..self.axes.len() - 1];
        Self::of([outer, &[self.last() / 2 + 1]].concat(), self.batch)
    }

    /// Without its axes of one point, which change nothing and which hipFFT refused before ROCm 6.1.
    pub fn squeezed(&self) -> Self {
        Self::of(self.axes.iter().copied().filter(|&axis| axis > 1).collect(), self.batch)
    }

    /// Checks that an array holds the batch, with whole axes in each row.
    #[inline]
    pub fn check(&self, name: &str, [rows, cols, _]: [usize; 3]) -> Result<(), Cause> {
        let mut widths = self.axes.iter().rev().scan(1, |width, axis| {
            *width *= axis;
            Some(*width)
        });
        if rows * cols == self.len && (rows <= 1 || widths.any(|width| width == cols)) {
            return Ok(());
        }
        let found = if rows == 1 { cols.to_string() } else { format!("{rows} x {cols}") };
        let Self { axes, batch, len } = self;
        Err(Cause::Shape(format!(
            "`{name}` has {found} elements, but the plan needs {len}: {batch} of the shape {axes:?}"
        )))
    }
}
