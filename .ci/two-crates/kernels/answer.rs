//! Names that the generated code must cope with.

#[repr(C)]
struct lower_case {
    r#type: i32,
    camelCase: i32,
}

static unused: [i32; 10];

/// Writes the answer and the sum of its arguments, "quoted" and with a \ in its docs.
fn plainKernel(stream: i32, launch: lower_case, unused: i32, r#in: &mut [i32]);

#[instances(<i32>)]
fn generic<T>(out: &mut [T]);

#[repr(C)]
struct arrays {
    r#in: &[i32],
    #[len(r#in)]
    unused: c_int,
}

#[threads(stream.unused)]
#[instances(<i32>)]
safe fn checked<T>(stream: arrays, #[len = stream.unused] launch: &mut [T]);

trait Both: generic + checked {}

#[cpp = "generic<float>"]
fn never_called(out: &mut [f32]);
