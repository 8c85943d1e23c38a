//! What HIP keeps for each thread.

use crate::status::Status;
use std::cell::Cell;

// Neither has a destructor, so calls from other thread-locals' destructors work.
thread_local! {
    pub static DEVICE: Cell<usize> = const { Cell::new(0) };
    pub static LAST_ERROR: Cell<Status> = const { Cell::new(Status::SUCCESS) };
}
