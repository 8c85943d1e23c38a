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

#[cpp = "generic<float>"]
fn never_called(out: &mut [f32]);
