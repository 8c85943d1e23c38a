#[operations(map)]
#[instances(<f32>, <f64>)]
safe fn minus<T>(a: T, b: T) -> T;

/// The square of a difference.
#[operations(sum)]
#[instances(<f32>, <f64>)]
safe fn gap<T>(a: T, b: T) -> T;

/// |x - c|² less |x|², which is the same for every centre c, from x·c and |c|².
#[operations(extremes)]
#[instances(<f32>, <f64>)]
safe fn score<T>(dot: T, square: T) -> T;

/// The mean of `count` terms, or `old` if there are none.
#[operations(map)]
#[instances(<f32>, <f64>)]
safe fn average<T>(old: T, sum: T, count: u64) -> T;

#[operations(sum)]
safe fn differs(a: i64, b: i64) -> i64;

trait Functions: minus + gap + score + average {}
