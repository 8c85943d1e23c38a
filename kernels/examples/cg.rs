/// q = A p, and the terms of p . q. `p` has one more row above, and one below.
#[threads(terms.len())]
safe fn laplacian(
    #[len = (rows + 2) * n] p: &[f64],
    #[len = rows * n] q: &mut [f64],
    #[len = rows.div_ceil(8) * n] terms: &mut [f64],
    rows: usize,
    n: usize,
);

/// r -= rr / pq * q while rr > goal, and the terms of r . r.
#[threads(terms.len())]
safe fn residual(
    #[len = 1] rr: &[f64],
    #[len = 1] pq: &[f64],
    goal: f64,
    #[len = rows * n] q: &[f64],
    #[len = rows * n] r: &mut [f64],
    #[len = rows.div_ceil(8) * n] terms: &mut [f64],
    rows: usize,
    n: usize,
);

/// While rr > goal: x += rr / pq * p, p = r + next_rr / rr * p, and one more iteration is counted.
#[threads(cells)]
safe fn advance(
    #[len = 1] rr: &[f64],
    #[len = 1] pq: &[f64],
    #[len = 1] next_rr: &[f64],
    goal: f64,
    r: &[f64],
    p: &mut [f64],
    x: &mut [f64],
    #[len = 1] iterations: &mut [u64],
    #[len(r, p, x)] cells: usize,
);
