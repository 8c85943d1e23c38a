/// Keeps the stream busy for `steps` dependent operations, on one thread.
fn dawdle(steps: u32);

/// Spins until the host sets `*gate`, or gives up, and writes which to `*opened`.
fn wait_at_gate(gate: *const u32, opened: &mut [u32]);

/// `to = 3 * to + from + term`, wrapping, with a block for each row.
fn mix(
    to: &mut Matrix<u32>,
    to_pitch: usize,
    from: &Matrix<u32>,
    from_pitch: usize,
    cols: usize,
    term: u32,
);

/// Is bounded to 256 threads.
fn bounded();

/// Fails a device assertion unless `holds`.
fn insist(holds: bool);

static ledger: [u32; 8];
