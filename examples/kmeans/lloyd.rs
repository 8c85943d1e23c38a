//! Lloyd's iterations: one gemm, and maps and reductions of the functions in
//! `kernels/examples/kmeans.cpp`. The steps are scikit-learn's, so the results agree with it.

use anyhow::{Result, ensure};
use hip_blas::{Scalar, Transpose, gemm};
use hip_kernels::{Broadcast, Operand, Summable, column_sums, gather_rows, sums_by_label};
use hip_rt::Buffer;

use kernels::{Functions, average, differs, gap, minus, score};

mod kernels {
    hip_rt::include_kernels!("kmeans");
}

pub trait Real: Scalar + Summable<Sum = Self> + Functions + From<f32> + Into<f64> {}
impl Real for f32 {}
impl Real for f64 {}

/// The most elements of a temporary matrix. More points than fit are taken in chunks.
const CHUNK: usize = 1 << 28;

pub struct Lloyd<T: Real> {
    points: Buffer<T, 2>,
    centres: Buffer<T, 2>,
    pub labels: Buffer<i64>,
    previous: Buffer<i64>,
    /// The products of a chunk of points with every centre.
    dots: Buffer<T, 2>,
}

impl<T: Real> Lloyd<T> {
    pub fn new(mut points: Buffer<T, 2>, mut centres: Buffer<T, 2>) -> Result<Self> {
        let (stream, rows, k) = (points.stream().clone(), points.rows(), centres.rows());
        // Far from the origin, |c|² - 2x·c would lose the distances to rounding.
        let (mut sums, mut mean) = (stream.zeros(points.cols())?, stream.zeros(points.cols())?);
        column_sums(&points, &mut sums)?;
        average::map_in_place(&mut mean, &sums, rows as u64)?;
        for (matrix, name) in [(&mut points, "points"), (&mut centres, "centres")] {
            minus::map_in_place(matrix, mean.each_row())?;
            let mut squares = stream.zeros::<T>(1)?;
            gap::sum(&*matrix, Operand::value(T::zero()), &mut squares)?;
            let finite = squares.get(0)?.into().is_finite();
            ensure!(finite, "the {name} hold a NaN, an infinity, or numbers too large to square");
        }
        let dots = stream.zeros_dense((CHUNK / k).clamp(1, rows), k)?;
        let (labels, previous) = (stream.upload(&vec![-1; rows])?, stream.zeros(rows)?);
        Ok(Self { points, centres, labels, previous, dots })
    }

    /// Gives each point the label of its nearest centre.
    pub fn assign(&mut self) -> Result<()> {
        let Self { points, centres, labels, previous, dots } = self;
        let mut squares = points.stream().zeros::<T>(centres.rows())?;
        gap::row_sums(&*centres, Operand::value(T::zero()), &mut squares)?;
        std::mem::swap(labels, previous);
        let chunk = dots.rows();
        for (points, mut labels) in points.row_chunks(chunk)?.zip(labels.chunks_mut(chunk)?) {
            let mut dots = dots.block_mut(..points.rows(), ..)?;
            gemm(T::one(), &points, centres.t(), T::zero(), &mut dots)?;
            score::row_argmin(&dots, squares.each_row(), &mut labels)?;
        }
        Ok(())
    }

    /// Labels the points and moves each centre to the mean of its own. Gives how many labels changed.
    pub fn iterate(&mut self) -> Result<i64> {
        self.assign()?;
        let (stream, k) = (self.points.stream(), self.centres.rows());
        let (mut sums, mut counts) = (stream.zeros_dense(k, self.points.cols())?, stream.zeros(k)?);
        let mut changed = stream.zeros(1)?;
        differs::sum(&self.labels, &self.previous, &mut changed)?;
        sums_by_label(&self.points, &self.labels, &mut sums, &mut counts)?;
        // The host waits only here.
        let (changed, sizes) = (changed.get(0)?, counts.to_vec()?);
        if sizes.contains(&0) {
            sums_by_label(&self.points, &self.refilled(&sizes)?, &mut sums, &mut counts)?;
        }
        average::map_in_place(&mut self.centres, &sums, counts.each_column())?;
        Ok(changed)
    }

    /// Labels by which each empty cluster has one of the points farthest from their centres.
    fn refilled(&self, sizes: &[u64]) -> Result<Buffer<i64>> {
        let (mut labels, distances) = (self.labels.to_vec()?, self.distances()?);
        let mut far = Vec::from_iter((0..labels.len()).filter(|&point| distances[point] > 0.0));
        far.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
        for (empty, point) in (0..sizes.len()).filter(|&label| sizes[label] == 0).zip(far) {
            labels[point] = empty as i64;
        }
        Ok(self.points.stream().upload(&labels)?)
    }

    /// The squared distance from each point to its centre, without the gemm's cancellation.
    fn distances(&self) -> Result<Vec<f64>> {
        let (stream, mut all) = (self.points.stream(), Vec::new());
        let chunk = CHUNK.div_ceil(self.points.cols());
        for (points, labels) in self.points.row_chunks(chunk)?.zip(self.labels.chunks(chunk)?) {
            let mut own = stream.zeros_dense(points.rows(), points.cols())?;
            let mut distances = stream.zeros::<T>(points.rows())?;
            gather_rows(&self.centres, &labels, T::zero(), &mut own)?;
            gap::row_sums(&points, &own, &mut distances)?;
            all.extend(distances.to_vec()?.into_iter().map(Into::<f64>::into));
        }
        Ok(all)
    }

    pub fn inertia(&self) -> Result<f64> {
        Ok(self.distances()?.iter().sum())
    }
}
