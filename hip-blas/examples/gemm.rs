//! Names the library that this build opens, and multiplies a matrix by its transpose with it.

use hip_blas::{Transpose, gemm};

fn main() -> hip_rt::Result<()> {
    if let Some(file) = hip_blas::library()? {
        println!("library: {}", file.display());
    }
    let stream = hip_rt::Device::new(0)?.stream()?;
    let a = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?.into_matrix(2, 3)?;
    let mut c = stream.zeros_2d::<f32>(2, 2)?;
    gemm(1.0, &a, a.t(), 0.0, &mut c)?;
    println!("{:?}", c.to_vec()?);
    Ok(())
}
