const FUNCTIONS: usize = 22;

/// Applies each function of the math library to each argument, by its overloaded name.
#[instances(<f32>, <f64>)]
fn overloaded<T>(arguments: &[T], out: &mut [[T; FUNCTIONS]]);

/// The same by the names that end in `f`.
fn suffixed(arguments: &[f32], out: &mut [[f32; FUNCTIONS]]);

/// The fast, less exact `__expf`, `__logf`, `__sinf`, `__cosf`, `__powf` and `__fdividef`.
fn approximate(arguments: &[f32], out: &mut [[f32; 6]]);

fn bits(arguments: &[u64], out: &mut [[u64; 10]]);
fn conversions(arguments: &[f32], out: &mut [[i32; 8]]);

/// `min` and `max`, mostly of a signed and an unsigned number.
fn extremes(negative: i32, small: u32, out: &mut [[f64; 8]]);

/// Halves of `min` and `max`, wherever a program can name them.
fn halved_extremes(a: i32, b: u32, out: &mut [[f64; 10]]);

/// Arithmetic on vectors and pairs of halves that come from their constructors.
fn constructed(scale: &[[f32; 4]], out: &mut [[f32; 8]]);
