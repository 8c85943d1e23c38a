//! A struct's arrays are borrowed as parameters are.

use hip_conformance::declarations::{Fields, Sources, advance};

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let [mut x, mut y, mut z, a] = [(); 4].map(|()| stream.zeros::<f64>(1).unwrap());
    let sources = Sources { x: &a, y: &a, z: Some(&x) };
    let (ex, ey, ez) = (&mut *x, &mut *y, &mut *z);
    let (hx, hy, hz, cx, cy, cz) = (&*a, &*a, &*a, &*a, &*a, &*a);
    advance(1.0, &mut Fields { ex, ey, ez, hx, hy, hz, cx, cy, cz, negate: false, sources })
}
