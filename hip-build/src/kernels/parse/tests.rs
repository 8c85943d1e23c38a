use super::parse;

#[test]
fn a_bad_declaration_is_refused_with_its_cause() {
    const PADDED: &str = "#[repr(C)] struct P { a: u8, b: u32 }";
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
        ("const X: f32 = 1.0;", "expected an integer type"),
        ("fn k(x: u8, x: u8);", "two parameters are named `x`"),
        ("fn k(_: u8);", "needs a name"),
        ("fn k() -> i32;", "returns nothing"),
        ("fn k(); fn k();", "`k` is declared twice"),
        ("#[cfg(test)] fn k();", "unknown attribute"),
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
        let error = parse(&format!("{PADDED}\n{text}")).expect_err(text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.span().start().line, 2, "{text}");
    }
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
