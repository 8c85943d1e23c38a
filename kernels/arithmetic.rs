// The functions of arithmetic.hpp that library.rs leaves out.

#[operations(map)]
#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
safe fn minus<T>(a: T, b: T) -> T;

#[operations(map)]
#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
safe fn times<T>(a: T, b: T) -> T;

#[operations(map)]
#[instances(<f32>, <f64>, <f16>, <bf16>)]
safe fn over<T>(a: T, b: T) -> T;

#[operations(map)]
#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
safe fn plus_product<T>(y: T, a: T, x: T) -> T;

trait Ring: minus + times + plus_product {}
trait Field: over {}
