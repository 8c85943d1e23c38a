use super::super::declarations::{Declarations, Operation, StreamSource};

fn parse(text: &str) -> syn::Result<Declarations> {
    let set = [
        ("CARGO_FEATURE_HALF_FLOATS", "1"),
        ("CARGO_CFG_UNIX", ""),
        ("CARGO_CFG_TARGET_FEATURE", "sse,sse2"),
        ("DEP_HIP_KERNELS_INCLUDE", "/headers"),
    ];
    super::parse(text, &|name| Some(set.iter().find(|(each, _)| *each == name)?.1.to_owned()))
}

#[test]
fn a_bad_declaration_is_refused_with_its_cause() {
    const PADDED: &str = "#[repr(C)] struct P { a: u8, b: u32 } #[repr(C)] struct A { x: &[u8] }";
    let cases = [
        ("fn k(p: &P);", "kernel `k`: parameter `p`: a kernel cannot follow a reference"),
        ("fn k(p: &[P]);", "`P` has padding"),
        ("static S: [P; 2];", "symbol `S`: device memory cannot hold `[P; 2]`"),
        ("fn k(x: &[bool]);", "use `u8`"),
        ("fn k(x: &[*mut f32]);", "holds a pointer"),
        ("fn k(x: Vec<f32>);", "parameter `x`: unknown type"),
        ("fn k(x: Option<f32>);", "only device memory can be optional"),
        ("fn k(x: [f32; 0]);", "at least one element"),
        ("fn k(x: [f32; N]);", "expected a 64-bit integer"),
        ("const N: u64 = 1 << 64;", "constant `N`: expected a 64-bit integer"),
        ("const N: u64 = 1 / 0;", "constant `N`: expected a 64-bit integer"),
        ("const X: bool = true;", "expected an integer type, `f32` or `f64`"),
        ("const X: f32 = 1;", "expected a finite float"),
        ("const X: f32 = 1e30 * 1e30;", "expected a finite float"),
        ("type V<T> = T;", "an alias has no parameters"),
        ("type V = &[f32];", "type `V`: unknown type"),
        ("fn k(z: Complex<i32>);", "parts are `f32` or `f64`"),
        ("fn k() {}", "the body is in C++"),
        ("fn k(x: &[A]);", "`A` borrows arrays"),
        ("fn k(x: [A; 2]);", "`A` borrows arrays"),
        ("safe fn k(x: *const u8);", "`x` holds a raw pointer"),
        ("#[repr(C)] struct R { p: [*mut u8; 1] } safe fn k(r: R);", "`r` holds a raw pointer"),
        ("fn k(#[len(y)] n: usize);", "parameter `n`: there is no `y`"),
        ("fn k(a: A, #[len(a.y)] n: usize);", "there is no `a.y`"),
        ("fn k(m: &Matrix<u8>, #[len(m)] n: usize);", "`m` is no slice"),
        ("fn k(x: &[u8], #[rows(x)] n: usize);", "`x` is no matrix"),
        ("fn k(x: &[u8], #[len(x)] n: f32);", "goes on an integer"),
        ("fn k(#[len()] n: u8);", "goes on an integer"),
        ("fn k(#[rows = 1] x: &[u8]);", "on a matrix"),
        ("fn k(#[size(x)] n: u8);", "unknown attribute"),
        ("fn k(#[len = a] x: &[u8], a: f32);", "`a` is no integer"),
        ("fn k(#[len = n % 2] x: &[u8], n: u8);", "expected a size"),
        ("#[threads(-1)] fn k();", "expected a size"),
        ("#[threads(1, 1, 1, 1)] fn k();", "one to three sizes"),
        ("#[threads(1)] #[threads(2)] fn k();", "given twice"),
        ("#[threads(1)] #[blocks(2)] fn k();", "not both"),
        ("#[block_size(64)] fn k();", "needs `threads` or `blocks`"),
        ("#[stream(x)] fn k(x: Option<&[u8]>);", "not optional"),
        ("trait R {}", "expected only a list of templates"),
        ("trait R: k {}", "`k` is no kernel or function"),
        ("fn k(); trait R: k {}", "`k` is no template"),
        ("#[instances(<u8, u8>)] fn k<T, S>(); trait R: k {}", "give all its arguments"),
        ("fn f(x: u8) -> u8;", "is `safe`"),
        ("safe fn f(x: &[u8]) -> u8;", "cannot take `x: &[u8]`"),
        ("safe fn f(x: u8) -> bool;", "use `u8`"),
        ("#[operations(mean)] safe fn f(x: f32) -> f32;", "unknown operation `mean`"),
        ("#[operations(sum)] safe fn f(x: f32) -> u8;", "not `u8`"),
        ("#[operations(f)] safe fn f(x: f32) -> f32;", "must make one `f32` from two"),
        ("#[instances(<u64>, <c_ulong>)] fn k<T>();", "listed twice"),
        ("fn k(x: u8, x: u8);", "two parameters are named `x`"),
        ("fn k(_: u8);", "needs a name"),
        ("fn k() -> i32;", "returns nothing"),
        ("fn k(); fn k();", "`k` is declared twice"),
        ("#[cfg(test)] fn k();", "cannot know `test`"),
        ("#[cfg(not(a, b))] fn k();", "`not` of one"),
        ("#[inline] fn k();", "unknown attribute"),
        ("enum E {}", "expected `fn`"),
        ("fn k<T>(x: T);", "needs `#[instances"),
        ("#[instances(<f32>)] fn k<T: Copy>();", "no bounds"),
        ("#[instances(<f32, f64>)] fn k<T>();", "expected 1 template arguments"),
        ("#[instances(<f32>, <f32>)] fn k<T>();", "listed twice"),
        ("#[instances(<3>)] fn k<T>();", "does not fit the parameter `T`"),
        ("#[instances(<true>)] fn k<const N: u32>();", "expected a 64-bit integer"),
        ("struct S { a: u8 }", "struct `S`: it needs `#[repr(C)]`"),
        ("#[repr(C, packed)] struct S { a: u8 }", "expected `C` or `align(N)`"),
        ("#[repr(C, align(0))] struct S { a: u8 }", "power of two"),
        ("#[repr(C)] struct S(u8);", "fields need names"),
        ("#[repr(C)] struct S {}", "empty struct"),
        ("#[repr(C)] struct S { a: u8, b: [u64; 1 << 62] }", "overflows"),
    ];
    for (text, cause) in cases {
        let error = parse(&format!("{PADDED}\n{text}")).err().expect(text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.span().start().line, 2, "{text}");
    }
}

#[test]
fn a_function_of_elements_asks_for_hip_kernels() {
    let error = super::parse("safe fn f(x: u8) -> u8;", &|_| None).err().unwrap();
    assert!(error.to_string().contains("needs hip-kernels"), "{error}");
}

#[test]
fn cfg_chooses_items_members_and_attributes() {
    let all = parse(
        r#"
        #[cfg(feature = "half-floats")] type Real = f16;
        #[cfg(not(feature = "half-floats"))] type Real = f32;
        #[cfg(any(windows, feature = "other"))] fn k(x: Unknown);
        #[repr(C)] struct S { #[cfg(windows)] a: u64, b: Real }
        #[instances(<f32>)]
        #[cfg_attr(all(unix, target_feature = "sse2"), instances(<Real>), cfg_attr(windows, other))]
        fn k<T>(#[cfg(target_feature = "ss")] a: u8, #[cfg(unix)] b: T);"#,
    )
    .unwrap();
    assert_eq!(all.structs[0].size, 2);
    let [kernel] = &all.kernels[..] else { panic!("one kernel stays") };
    let parameters = kernel.signature.instances.iter().flat_map(|instance| &instance.parameters);
    assert_eq!(Vec::from_iter(parameters.map(ToString::to_string)), ["b: f32", "b: f16"]);
}

#[test]
fn float_constants_are_rounded_as_rust_rounds_them() {
    let text = "const N: u32 = 7; const A: f32 = 0.1 * 3.0 - 1.0 / N as f32; \
                const B: f64 = -(A as f64 + 0.1);";
    const A: f32 = 0.1 * 3.0 - 1.0 / 7.0;
    let values =
        Vec::from_iter(parse(text).unwrap().constants.iter().map(|it| it.value.to_string()));
    assert_eq!(values, ["7".to_owned(), format!("{A:?}"), format!("{:?}", -(f64::from(A) + 0.1))]);
}

#[test]
fn the_caller_gives_the_stream_unless_the_declaration_uses_its_arrays() {
    for (text, by_caller) in [
        ("fn k(x: &mut [u8], n: usize);", true),
        ("safe fn k(x: Option<&mut [u8]>);", true),
        ("safe fn k(x: &mut [u8]);", false),
        ("#[stream(x)] fn k(x: &mut [u8]);", false),
        ("#[threads(n)] fn k(x: &[u8], n: u8);", false),
        ("fn k(m: &Matrix<u8>, #[pitch(m)] pitch: usize);", false),
    ] {
        assert_eq!(
            parse(text).unwrap().kernels[0].stream == StreamSource::Caller,
            by_caller,
            "{text}"
        );
    }
}

#[test]
fn a_function_gets_the_operations_that_it_lists_or_the_usual_ones() {
    let all = parse(
        "safe fn usual(x: f32) -> f32;
        safe fn unsummable(x: f32) -> u8;
        safe fn irreducible(x: [f32; 3]) -> f32;
        #[operations(times, norm, times)] safe fn listing(x: f32) -> f64;
        #[instances(<f32>, <f64>)] safe fn times<T>(a: T, b: T) -> T;",
    );
    let expected = [
        vec![Operation::Map, Operation::Reduce("sum", "Sum")],
        vec![Operation::Map],
        vec![Operation::Map],
        vec![
            Operation::Fold { operator: "times".into(), instances: vec![1] },
            Operation::Reduce("norm", "Norm"),
        ],
        vec![],
    ];
    assert_eq!(
        Vec::from_iter(all.unwrap().functions.into_iter().map(|it| it.operations)),
        expected
    );
}

#[test]
fn structs_are_laid_out_as_rust_lays_them_out() {
    macro_rules! check {
        ($(#[$repr:meta] struct $name:ident { $($field:ident: $ty:ty),* })*) => {
            $(#[$repr] struct $name { $($field: $ty),* })*
            let all = parse(stringify!($(#[$repr] struct $name { $($field: $ty),* })*)).unwrap();
            let found = all.structs.iter().map(|declared| {
                let offsets = Vec::from_iter(declared.fields.iter().map(|field| field.offset));
                (declared.size, declared.align, offsets)
            });
            let expected = [$(
                (size_of::<$name>(), align_of::<$name>(), vec![$(std::mem::offset_of!($name, $field)),*])
            ),*];
            assert_eq!(Vec::from_iter(found), expected);
        };
    }
    check! {
        #[repr(C)] struct Small { a: u8, b: [i16; 3], c: bool }
        #[repr(C, align(32))] struct Aligned { a: f32 }
        #[repr(C)] struct Nested { a: u8, b: [Small; 2 + 1], c: *const f64, d: Aligned, e: u8 }
    }
}
