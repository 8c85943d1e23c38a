//! Times a start, and all-reduces of several sizes, on the back end that `HIP_COMM_BACKEND` names.
//!
//! ```sh
//! cargo build --release -p hip-comm --features mpi --example latency
//! mpirun -n 4 target/release/examples/latency
//! ```

use std::time::Instant;

use hip_comm::mpi::{self, Threading};
use hip_comm::{Communicator, Op, Options};
use hip_rt::{Device, Result};

fn main() -> Result<()> {
    let (universe, _) = mpi::initialize_with_threading(Threading::Funneled).expect("MPI starts");
    let stream = Device::for_local_rank()?.stream()?;
    let start = Instant::now();
    let mut ranks = Communicator::from_mpi(&stream, &universe.world(), Options::new())?;
    let prints = ranks.rank() == 0;
    if prints {
        println!("{ranks:?}: started in {:.2?}", start.elapsed());
    }

    for (len, calls) in [(1, 100), (1 << 16, 100), (1 << 24, 5)] {
        let (input, mut output) = (stream.upload(&vec![1.0f32; len])?, stream.zeros(len)?);
        let mut sum =
            |calls| (0..calls).try_for_each(|_| ranks.all_reduce(&input, &mut output, Op::Sum));
        // The first calls connect, and teach the ranks the loop.
        sum(5)?;
        let time = stream.time(|| sum(calls))? / calls;
        assert_eq!(output.get(len - 1)?, ranks.size() as f32);
        if prints {
            println!("{:>9} bytes: {time:.1?} a call", 4 * len);
        }
    }
    Ok(())
}
