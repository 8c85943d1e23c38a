//! Every collective against its definition, for `Communicator` and `Cards` alike.

use std::fmt::Debug;

use hip_comm::{Call, Message, Number, Op};
use hip_rt::half::{bf16, f16};
use hip_rt::{Buffer, DeviceMatrix, Result, Stream};

/// The ranks of this process, and how they make one call each.
pub struct Ranks<'r> {
    pub size: usize,
    pub own: Vec<(usize, Stream)>,
    pub run: &'r mut dyn for<'a> FnMut(Vec<Call<'a>>) -> Result<()>,
}

/// In the gaps of matrices, and in outputs before a call.
const UNTOUCHED: i32 = 99;

/// A test number. The cases use whole numbers that every type holds exactly.
trait Element: Number + PartialEq + Debug {
    fn of(value: f64) -> Self;
}

macro_rules! elements {
    ($($type:ty),*: $of:expr) => {$(
        impl Element for $type {
            fn of(value: f64) -> Self {
                $of(value)
            }
        }
    )*};
}

elements!(i8, u8, i32, u32, i64, u64: |value| value as i64 as Self);
elements!(f32, f64: |value| value as Self);
elements!(f16, bf16: Self::from_f64);

fn value(rank: usize, index: usize) -> i32 {
    (rank * 1_000_003 + index) as i32
}

/// A share of `rows` x `cols` elements, in a matrix with `gap` more columns.
#[derive(Clone, Copy, Debug)]
struct Shape {
    rows: usize,
    cols: usize,
    gap: usize,
}

impl Shape {
    /// The matrix with its gaps, for this many shares.
    fn frame(self, shares: usize, element: impl Fn(usize) -> i32) -> Vec<i32> {
        let Self { rows, cols, gap } = self;
        let cell = |row, col| if col < cols { element(row * cols + col) } else { UNTOUCHED };
        (0..shares * rows).flat_map(|row| (0..cols + gap).map(move |col| cell(row, col))).collect()
    }
}

type Matrix = DeviceMatrix<i32>;

impl Ranks<'_> {
    pub fn check_all(&mut self) -> Result<()> {
        for (rows, cols, gap) in [(0, 5, 0), (3, 0, 2), (1, 1, 0), (1, 1001, 0), (7, 13, 3)] {
            self.check_shape(Shape { rows, cols, gap })?;
        }
        self.check_longer_than_a_piece()?;
        self.check_messages()?;
        self.check_numbers()
    }

    /// Makes a call on an input and an output of so many shares. `expected` gives an element of the
    /// output from the rank and the index. The output starts as the input if that is `None`.
    fn check(
        &mut self,
        shape: Shape,
        (inputs, outputs): (Option<usize>, usize),
        call: impl for<'a> Fn(&'a Matrix, &'a mut Matrix) -> Call<'a>,
        expected: impl Fn(usize, usize) -> i32,
    ) -> Result<()> {
        let Shape { rows, cols, gap } = shape;
        let (in_place, inputs) = (inputs.is_none(), inputs.unwrap_or(0));
        let mut arrays = Vec::new();
        for &(rank, ref stream) in &self.own {
            let start = |at| if in_place { value(rank, at) } else { UNTOUCHED };
            let input = stream.upload(&shape.frame(inputs, |at| value(rank, at)))?;
            arrays.push((input, stream.upload(&shape.frame(outputs, start))?));
        }
        let mut views = Vec::new();
        for (input, output) in &mut arrays {
            let input = input.pitched(inputs * rows, cols, cols + gap)?;
            views.push((input, output.pitched_mut(outputs * rows, cols, cols + gap)?));
        }
        let calls: Vec<_> = views.iter_mut().map(|(input, output)| call(input, output)).collect();
        let name = format!("{:?}", calls[0]);
        (self.run)(calls)?;
        for (&(rank, _), (input, output)) in self.own.iter().zip(&arrays) {
            let right = output.to_vec()? == shape.frame(outputs, |at| expected(rank, at));
            assert!(right, "the output of rank {rank} for {shape:?} in {name}");
            assert!(input.to_vec()? == shape.frame(inputs, |at| value(rank, at)), "{name}");
        }
        Ok(())
    }

    fn check_shape(&mut self, shape: Shape) -> Result<()> {
        let (size, len, root, op) = (self.size, shape.rows * shape.cols, self.size - 1, Op::Sum);
        let sum = |at| (0..size).map(|rank| value(rank, at)).sum::<i32>();

        self.check(shape, (Some(1), 1), |x, y| Call::all_reduce(x, y, op), |_, at| sum(at))?;
        self.check(shape, (None, 1), |_, y| Call::all_reduce_in_place(y, op), |_, at| sum(at))?;

        let reduced = |rank, at| if rank == root { sum(at) } else { UNTOUCHED };
        self.check(shape, (Some(1), 1), |x, y| Call::reduce(x, y, op, root), reduced)?;
        let reduced = |rank, at| if rank == 0 { sum(at) } else { value(rank, at) };
        self.check(shape, (None, 1), |_, y| Call::reduce_in_place(y, op, 0), reduced)?;

        let scattered = |rank, at| sum(rank * len + at);
        self.check(shape, (Some(size), 1), |x, y| Call::reduce_scatter(x, y, op), scattered)?;
        let scattered = |rank, at| if at / len == rank { sum(at) } else { value(rank, at) };
        self.check(shape, (None, size), |_, y| Call::reduce_scatter_in_place(y, op), scattered)?;

        self.check(shape, (None, 1), |_, y| Call::broadcast(y, root), |_, at| value(root, at))?;

        let gathered = |_, at| value(at / len, at % len);
        self.check(shape, (Some(1), size), |x, y| Call::all_gather(x, y), gathered)?;
        let gathered = |_, at| value(at / len, at);
        self.check(shape, (None, size), |_, y| Call::all_gather_in_place(y), gathered)?;

        let swapped = |rank, at| value(at / len, rank * len + at % len);
        self.check(shape, (Some(size), size), |x, y| Call::all_to_all(x, y), swapped)
    }

    /// Over MPI, a share moves in pieces of 4 MiB.
    fn check_longer_than_a_piece(&mut self) -> Result<()> {
        if self.size != 2 {
            return Ok(());
        }
        let len = (1 << 20) + 3;
        let shape = Shape { rows: 1, cols: len, gap: 0 };
        let sum = |rank, at| value(0, rank * len + at) + value(1, rank * len + at);
        self.check(shape, (Some(2), 1), |x, y| Call::reduce_scatter(x, y, Op::Sum), sum)?;
        let gathered = |_, at| value(at / len, at);
        self.check(shape, (None, 2), |_, y| Call::all_gather_in_place(y), gathered)?;
        let swapped = |rank, at| value(at / len, rank * len + at % len);
        self.check(shape, (Some(2), 2), |x, y| Call::all_to_all(x, y), swapped)
    }

    /// Each rank sends each, itself included, up to three messages of random lengths.
    fn check_messages(&mut self) -> Result<()> {
        for seed in 0..6 {
            let between = |from: usize, to: usize| {
                let mut random = fastrand::Rng::with_seed((seed * 100 + from * 10 + to) as u64);
                let lengths: Vec<_> =
                    (0..random.usize(..4)).map(|_| random.usize(..5).pow(5)).collect();
                let message = |len| (0..len).map(|_| [random.u8(..); 3]).collect::<Vec<_>>();
                lengths.into_iter().map(message).collect::<Vec<_>>()
            };
            // For each rank: the peer, whether it sends, the array, and what that must end as.
            let mut ranks = Vec::new();
            for &(rank, ref stream) in &self.own {
                let mut arrays: Vec<(usize, bool, Buffer<[u8; 3]>, _)> = Vec::new();
                for peer in 0..self.size {
                    for message in between(peer, rank) {
                        arrays.push((peer, false, stream.zeros(message.len())?, message));
                    }
                    for message in between(rank, peer) {
                        arrays.push((peer, true, stream.upload(&message)?, message));
                    }
                }
                ranks.push(arrays);
            }
            let calls = ranks.iter_mut().map(|arrays| {
                Call::exchange(arrays.iter_mut().map(|(peer, sends, array, _)| match sends {
                    true => Message::send(array, *peer),
                    false => Message::receive(array, *peer),
                }))
            });
            (self.run)(calls.collect())?;
            for (peer, _, array, message) in ranks.iter().flatten() {
                assert!(array.to_vec()? == *message, "seed {seed}, peer {peer}");
            }
        }
        Ok(())
    }

    fn check_numbers(&mut self) -> Result<()> {
        self.check_ops::<i8>(true)?;
        self.check_ops::<u8>(false)?;
        self.check_ops::<i32>(true)?;
        self.check_ops::<u32>(false)?;
        self.check_ops::<i64>(true)?;
        self.check_ops::<u64>(false)?;
        self.check_ops::<f16>(true)?;
        self.check_ops::<bf16>(true)?;
        self.check_ops::<f32>(true)?;
        self.check_ops::<f64>(true)?;

        let (size, some) = (self.size, |rank| vec![if rank == 0 { u64::MAX } else { 1 }; 70]);
        self.reduces(some, Op::Max, &[u64::MAX; 70])?;
        self.reduces(|_| vec![200u8; 70], Op::Sum, &[(200 * size) as u8; 70])?;
        // The sum of these would overflow.
        let large = [f16::from_f32(49152.0)];
        self.reduces(|_| large.to_vec(), Op::Mean, &large)
    }

    fn check_ops<T: Element>(&mut self, signed: bool) -> Result<()> {
        let (size, lowest) = (self.size, if signed { -2.0 } else { 0.0 });
        let small = |rank: usize, at: usize| (at >> rank & 3) as f64 + lowest;
        for op in [Op::Sum, Op::Product, Op::Max, Op::Min, Op::Mean] {
            // Thirds are not exact in floats.
            let scale = if op == Op::Mean && size == 3 { 3.0 } else { 1.0 };
            let expected = (0..37).map(|at| {
                let all = (0..size).map(|rank| scale * small(rank, at));
                T::of(match op {
                    Op::Sum => all.sum(),
                    Op::Product => all.product(),
                    Op::Max => all.fold(f64::MIN, f64::max),
                    Op::Min => all.fold(f64::MAX, f64::min),
                    Op::Mean => all.sum::<f64>() / size as f64,
                })
            });
            let input = |rank| (0..37).map(|at| T::of(scale * small(rank, at))).collect();
            self.reduces(input, op, &expected.collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn reduces<T: Element>(
        &mut self,
        input: impl Fn(usize) -> Vec<T>,
        op: Op,
        expected: &[T],
    ) -> Result<()> {
        let arrays = self.own.iter().map(|(rank, stream)| stream.upload(&input(*rank)));
        let mut arrays = arrays.collect::<Result<Vec<_>>>()?;
        (self.run)(arrays.iter_mut().map(|array| Call::all_reduce_in_place(array, op)).collect())?;
        for array in arrays {
            assert_eq!(array.to_vec()?, expected, "{op:?} of {array:?}");
        }
        Ok(())
    }
}
