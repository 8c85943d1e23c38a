use hip_fft::{Complex, Fft, RealFft};
use hip_rt::{Cause, Result};

use crate::stream;

#[track_caller]
fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.location().file(), file!(), "{error}");
    error.cause().to_string()
}

#[test]
fn shapes_that_cannot_be_planned() {
    let stream = stream();
    for axes in [&[][..], &[4, 0], &[2, 2, 2, 2]] {
        assert!(message(Fft::<f32>::new(&stream, axes, 1)).contains("1 to 3 axes of at least 1"));
    }
    assert!(message(RealFft::<f64>::new(&stream, &[1 << 40, 1 << 40], 0)).contains("too large"));
    assert!(message(Fft::<f32>::new(&stream, &[8], usize::MAX / 4)).contains("too large"));
    let captured = stream.capture(|stream| Fft::<f32>::new(stream, &[8], 1).map(drop));
    assert!(message(captured).contains("make it before the capture"));
}

#[test]
fn arrays_of_another_shape() {
    let stream = stream();
    let plan = Fft::<f32>::new(&stream, &[3, 4], 2).unwrap();
    assert_eq!(
        message(plan.forward(&mut stream.zeros(12).unwrap())),
        "`data` has 12 elements, but the plan needs 24: 2 of the shape [3, 4]"
    );
    assert!(message(plan.inverse(&mut stream.zeros_2d(8, 3).unwrap())).contains("has 8 x 3"));
    for (rows, cols) in [(6, 4), (2, 12), (1, 24)] {
        plan.forward(&mut stream.zeros_2d(rows, cols).unwrap()).unwrap();
    }

    let plan = RealFft::<f32>::new(&stream, &[8], 1).unwrap();
    let (mut signal, mut whole) = (stream.zeros(8).unwrap(), stream.zeros(8).unwrap());
    assert!(
        message(plan.forward(&mut signal, &mut whole)).starts_with("`spectrum` has 8 elements")
    );
    assert!(message(plan.inverse(&mut whole, &mut signal)).contains("the plan needs 5"));
}

#[test]
fn an_input_of_another_stream() {
    let [mut input, mut output] =
        [stream(), stream()].map(|stream| stream.zeros::<Complex<f32>>(4).unwrap());
    for (axes, batch) in [([4], 1), ([1], 4)] {
        let plan = Fft::new(output.stream(), &axes, batch).unwrap();
        let error = plan.forward_into(&mut input, &mut output).unwrap_err();
        assert!(matches!(error.cause(), Cause::WrongStream), "{error}");
    }
}

#[test]
fn the_library_has_every_function() {
    assert_eq!(hip_fft::library().unwrap().is_none(), hip_rt::PLATFORM == "cpu");
}
