#[operations(map)]
#[instances(<f32, f64>, <f32, i32>, <f32, i64>, <f32, f16>, <f32, bf16>)]
#[instances(<f64, f32>, <f64, i32>, <f64, i64>, <f64, f16>, <f64, bf16>)]
#[instances(<i32, f32>, <i32, f64>, <i32, i64>, <i32, f16>, <i32, bf16>)]
#[instances(<i64, f32>, <i64, f64>, <i64, i32>, <i64, f16>, <i64, bf16>)]
#[instances(<f16, f32>, <f16, f64>, <f16, i32>, <f16, i64>, <f16, bf16>)]
#[instances(<bf16, f32>, <bf16, f64>, <bf16, i32>, <bf16, i64>, <bf16, f16>)]
safe fn convert<T, U>(from: T) -> U;
