use crate::package::Package;

/// A line of Rust, the C++ that it does not fit, and what the error says.
#[rustfmt::skip]
const MISMATCHES: &[(&str, &str, &str)] = &[
    ("fn few(x: &mut [f32]);", "__global__ void few(float*, size_t) {}", "kernel few: parameter 2 is missing in Rust"),
    ("fn many(a: u8, b: u8);", "__global__ void many(uint8_t) {}", "kernel many: parameter 2 (b: u8) is missing in C++"),
    ("fn narrow(n: u32);", "__global__ void narrow(size_t) {}", "kernel narrow: parameter 1 (n: u32) has another type"),
    ("fn sign(n: u32);", "__global__ void sign(int) {}", "kernel sign: parameter 1"),
    ("fn real(n: i32);", "__global__ void real(float) {}", "kernel real: parameter 1"),
    ("fn flag(on: u8);", "__global__ void flag(bool) {}", "kernel flag: parameter 1"),
    ("fn wide(n: u8, x: &mut [f64]);", "__global__ void wide(uint8_t, float*) {}", "kernel wide: parameter 2 (x: &mut [f64])"),
    ("fn reads(x: &[f32]);", "__global__ void reads(float*) {}", "kernel reads: parameter 1 (x: &[f32]) has another type or constness"),
    ("fn writes(x: &mut [f32]);", "__global__ void writes(const float*) {}", "kernel writes: parameter 1"),
    ("fn address(x: u64);", "__global__ void address(float*) {}", "kernel address: parameter 1"),
    ("fn lanes(x: [f32; 3]);", "__global__ void lanes(float4) {}", "kernel lanes: parameter 1"),
    ("fn lane(x: [f32; 4]);", "__global__ void lane(int4) {}", "kernel lane: parameter 1"),
    ("fn halves(x: &[bf16]);", "__global__ void halves(const __half*) {}", "kernel halves: parameter 1"),
    ("#[instances(<f64>)] fn each<T>(x: T);", "template <class T> __global__ void each(float) {}", "kernel each<f64>: parameter 1 (x: f64)"),
    ("#[repr(C)] struct A { a: i32, b: i32 }", "struct A { int b, a; };", "struct A: field b is at byte 4 in Rust"),
    ("#[repr(C)] struct B { a: i32 }", "struct B { float a; };", "struct B: field a: i32 has another type"),
    ("#[repr(C)] struct C { a: i32 }", "struct C { int a, b; };", "struct C takes 4 bytes in Rust"),
    ("#[repr(C)] struct D { a: [i32; 4] }", "struct alignas(16) D { int a[4]; };", "struct D is aligned to 4 bytes in Rust"),
    ("#[repr(C)] struct E { a: f64, b: i32 }", "struct E { double a; int b, c; };", "struct E has more fields in C++"),
    ("fn other(x: B);", "__global__ void other(C) {}", "kernel other: parameter 1 (x: B)"),
    ("static longer: [i32; 11];", "__constant__ int longer[10];", "symbol longer: [i32; 11] has another type or length"),
    ("static typed: [i32; 10];", "__device__ float typed[10];", "symbol typed: [i32; 10]"),
    ("static fixed: i32;", "__constant__ const int fixed = 1;", "symbol fixed is const in C++"),
    ("const ALL: u64 = 0xffff_ffff_ffff_ffff;", "constexpr int ALL = -1;", "constant ALL"),
    ("const STEP: f64 = 0.1;", "constexpr float STEP = 0.1f;", "constant STEP is 0.1 in Rust"),
    ("#[cpp = \"real_t\"] type Real = f32;", "using real_t = double;", "type Real is f32 in Rust"),
    ("fn parts(z: &[Complex<f32>]);", "__global__ void parts(const double2*) {}", "kernel parts: parameter 1 (z: &[Complex<f32>])"),
    ("#[repr(C)] struct F { x: &[f32] }", "struct F { float* x; };", "struct F: field x: &[f32] has another type"),
];

const HEADERS: &str = "#include <hip/hip_fp16.h>\n#include <hip/hip_runtime.h>\n";

pub fn each_mismatch_names_its_kernel_and_parameter() {
    // clang gives up after 20 errors.
    for cases in MISMATCHES.chunks(7) {
        let rust = Vec::from_iter(cases.iter().map(|case| case.0)).join("\n");
        let cpp = Vec::from_iter(cases.iter().map(|case| case.1)).join("\n");
        let package = Package::new(&[("k.rs", &rust), ("k.cpp", &format!("{HEADERS}{cpp}"))]);
        let message = package.fails(&["k.rs"]);
        for (line, (_, _, expected)) in (1..).zip(cases) {
            let reported = |text: &str| points_at(text, "k.rs", line) && text.contains(expected);
            assert!(message.lines().any(reported), "no {expected:?} at line {line} in\n{message}");
        }
    }
}

pub fn a_mismatch_shows_the_cpp_type() {
    let rust = "fn k(x: &[f32]);\n#[repr(C)] struct S { a: f32 }\nstatic table: u8;";
    let cpp = "__global__ void k(const double*) {} struct S { int a; }; \
               __device__ float table;";
    let package = Package::new(&[("k.rs", rust), ("k.cpp", &format!("{HEADERS}{cpp}"))]);
    let message = package.fails(&["k.rs"]).replace(' ', "");
    for shown in ["constdouble*", "int", "float"] {
        assert!(message.contains(&format!("the_cpp_type_is<{shown},")), "no {shown} in\n{message}");
    }
}

pub fn a_constructor_hides_no_field_in_padding() {
    let rust = "\n#[repr(C)] struct P { a: f64, b: i32 }";
    let cpp = "struct P { double a; int b, count; P(double); };";
    let message = Package::new(&[("k.rs", rust), ("k.cpp", cpp)]).fails(&["k.rs"]);
    assert!(message.lines().any(|text| points_at(text, "k.rs", 2)), "{message}");
}

pub fn equivalent_types_match() {
    let rust = "
        fn integers(a: usize, b: u64, c: isize, d: u8, e: i8, f: u32);
        fn pointers(a: &[f32], b: Option<&mut Matrix<u8>>, c: &[f64], d: *const *mut c_void);
        fn brains(x: &[half::bf16]);
        #[repr(C, align(16))] #[cpp = \"Pair<int, double>\"] struct Pair { r#in: i32, out: f64 }
        #[instances(<u64>, <usize>)] fn twice<T>(pair: Pair);
        #[instances(<f32>)] fn hidden<T>();
        fn reverse(x: &mut [i32]);
        #[instances(<f32>)] fn fill<T>(x: T);
        #[repr(C)] struct Built { a: f64, b: i32 }
        static volatile_flag: [i32; 2];
        const LOWEST: i64 = -(1 << 63);
        use std::ffi::c_int;
        #[cpp = \"wide\"] type Real = c_double;
        const TENTH: f32 = 0.1;
        const THIRD: Real = -1.0 / 3.0;
        fn names(a: c_int, b: c_ulonglong, c: c_char, d: size_t, e: Real);
        #[instances(<c_longlong>)] fn only_long_long<T>(x: &mut [T]);
        fn waves(a: &[Complex<f32>], b: &mut [Complex64], c: num_complex::Complex<Real>);";
    let cpp = "
        #include <hip/hip_runtime.h>
        enum Colour { red };
        template <class A, class B> struct alignas(16) Pair { A in; B out; };
        __global__ void integers(unsigned long long, size_t, long long, char, char, Colour) {}
        __global__ void pointers(const float* const __restrict__, bool*, const void*, void* const*) {}
        template <class T> __global__ void twice(Pair<int, double>) {}
        template <class T> static __global__ void hidden() {}
        __device__ volatile int2 volatile_flag;
        #include <hip/hip_bfloat16.h>
        __global__ void brains(const hip_bfloat16*) {}
        #include <algorithm>
        using namespace std;
        __global__ void reverse(int* x) { *x = min(*x, sizeof x) + max(0, 1.5f) + min(x[1], x[2]); }
        template <class T> __global__ void fill(T) {}
        struct Built { double a; int b; Built(double); };
        int main(int, char**) {}
        using wide = double;
        #define TENTH 0.1
        constexpr wide THIRD = -1.0 / 3;
        __global__ void names(int, unsigned long long, char, size_t, wide) {}
        template <class T> __global__ void only_long_long(T* x) { [[maybe_unused]] long long* same = x; }
        #include <complex>
        __global__ void waves(const std::complex<float>*, std::complex<double>*, double2) {}
        #define LOWEST INT64_MIN
        #define T a macro of the source
        #define N another
        #define Rust yet another";
    let told = Package::new(&[("k.rs", rust), ("k.hip", cpp)]).builds(&["k.rs"]);
    assert!(!told.contains("cargo::warning"), "{told}");
}

pub fn errors_point_at_the_users_files() {
    let package = Package::new(&[
        ("syntax.rs", "\nfn kernel(x: f33);"),
        ("unfinished.rs", "\nfn k()\n"),
        ("lonely.rs", ""),
        ("k.rs", "\nfn misspelt();\nstatic unknown: i32;"),
        ("k.cpp", "\n\n\nint value = undeclared;"),
        ("other/k.rs", ""),
    ]);
    let begins = |arguments, start| {
        let message = package.fails(arguments);
        assert!(message.starts_with(start), "{message}");
    };
    begins(&["syntax.rs"], "error: syntax.rs:2:14: kernel `kernel`: parameter `x`: unknown type");
    begins(&["unfinished.rs"], "error: unfinished.rs:2:7: expected `;`");
    begins(&["k.cpp"], "error: k.cpp: `Kernels::new` takes the `.rs` file");
    begins(&["absent.rs"], "error: absent.rs: No such file");
    begins(&["lonely.rs"], "error: lonely.cpp: No such file");
    begins(
        &["k.rs", "other/k.rs"],
        "error: other/k.rs: `include_kernels!` could not tell it from k.rs",
    );

    let message = package.fails(&["k.rs"]);
    for (file, line, name) in
        [("k.cpp", 4, "undeclared"), ("k.rs", 2, "misspelt"), ("k.rs", 3, "unknown")]
    {
        let reported = |text: &str| points_at(text, file, line) && text.contains(name);
        assert!(message.lines().any(reported), "no {name} in\n{message}");
    }
}

/// Whether `text` is an error at that place, as g++ and clang or as nvcc write it.
fn points_at(text: &str, file: &str, line: usize) -> bool {
    text.contains("error")
        && (text.contains(&format!("{file}:{line}:")) || text.contains(&format!("{file}({line})")))
}
