//! Fails unless each crate's launch functions reach that crate's kernels.

use hip_rt::{Device, Launch, Result};

mod kernels {
    hip_rt::include_kernels!("answer");
}

fn main() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    macro_rules! answers {
        ($kernels:path) => {{
            use $kernels as from;
            let mut out = stream.zeros(3)?;
            let pair = from::lower_case { r#type: 20, camelCase: 300 };
            // SAFETY: one thread writes three elements.
            unsafe {
                from::plainKernel(&stream, Launch::new(1, 1), 1, pair, 4000, &mut out)?;
                from::generic(&stream, Launch::new(1, 1), &mut out)?;
            }
            from::checked(&from::arrays { r#in: &stream.upload(&[0, 0, 10])? }, &mut out)?;
            out.to_vec()?
        }};
    }
    assert_eq!(answers!(library::kernels), [1, 4321, 11]);
    assert_eq!(answers!(kernels), [2, 4321, 12]);

    library::kernels::unused.on(&stream)?.fill(7)?;
    assert_eq!(kernels::unused.on(&stream)?.to_vec()?, [0; 10]);
    assert_eq!(library::kernels::unused.on(&stream)?.to_vec()?, [7; 10]);
    Ok(())
}
