//! One plan serves overlaps, graphs and threads at once.

use hip_fft::{Complex, Fft, RealFft};
use hip_rt::{Buffer, Stream};

use crate::stream;

/// A prime, for which the libraries need a work area.
const N: usize = 4099;

fn constant(stream: &Stream, value: f32) -> Buffer<Complex<f32>> {
    stream.upload(&[Complex::from(value); N]).unwrap()
}

/// The spectrum of a constant is one peak.
#[track_caller]
fn assert_peak(spectrum: &Buffer<Complex<f32>>, value: f32) {
    let mut spectrum = spectrum.to_vec().unwrap();
    spectrum[0] -= value * N as f32;
    assert!(spectrum.iter().all(|bin| bin.norm() < 0.1), "no peak for {value}");
}

#[test]
fn both_sides_of_an_overlap() {
    let stream = stream();
    let plan = Fft::new(&stream, &[N], 1).unwrap();
    let [mut left, mut right] = [1.0, 2.0].map(|value| constant(&stream, value));
    stream.overlap(|_| plan.forward(&mut left), |_| plan.forward(&mut right)).unwrap();
    drop(plan);
    assert_peak(&left, 1.0);
    assert_peak(&right, 2.0);
}

#[test]
fn threads_with_streams_of_their_own() {
    let plan = &Fft::new(&stream(), &[N], 1).unwrap();
    std::thread::scope(|scope| {
        for value in [1.0, 2.0, 3.0] {
            scope.spawn(move || {
                let stream = stream();
                let mut arrays = [(); 4].map(|()| constant(&stream, value));
                arrays.iter_mut().for_each(|data| plan.forward(data).unwrap());
                arrays.iter().for_each(|data| assert_peak(data, value));
            });
        }
    });
}

#[test]
fn a_graph_outlives_its_plan() {
    let stream = stream();
    let plan = RealFft::<f32>::new(&stream, &[N], 1).unwrap();
    // The odd start takes the signal through a copy.
    let mut signal = stream.zeros::<f32>(N + 1).unwrap();
    let mut spectrum = stream.upload(&vec![Complex::from(0.0); plan.spectrum_len()]).unwrap();
    signal.fill(5.0).unwrap();
    let graph =
        stream.capture(|_| plan.forward(&mut signal.slice_mut(1..)?, &mut spectrum)).unwrap();
    drop(plan);
    assert_peak(&spectrum, 0.0);
    for value in [1.0, 3.0] {
        signal.fill(value).unwrap();
        graph.replay().unwrap();
        assert_peak(&spectrum, value);
    }
}

#[test]
fn planning_waits_for_another_threads_capture() {
    let stream = stream();
    let (plan, mut data) = (Fft::new(&stream, &[N], 1).unwrap(), constant(&stream, 1.0));
    let (unused, other) = (Fft::<f32>::new(&stream, &[N], 2).unwrap(), crate::stream());
    let mut planner = None;
    let graph = stream.capture(|_| {
        let thread = planner.insert(std::thread::spawn(move || Fft::new(&other, &[N], 1)));
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(!thread.is_finished());
        drop(unused);
        plan.forward(&mut data)
    });
    graph.unwrap().replay().unwrap();
    assert_peak(&data, 1.0);

    let mut data = constant(&stream, 2.0);
    planner.unwrap().join().unwrap().unwrap().forward(&mut data).unwrap();
    assert_peak(&data, 2.0);
}
