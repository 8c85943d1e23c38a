use std::fs;

use crate::package::Package;

const DEVICE_ONLY: &str = "
#include <hip/hip_runtime.h>
#if defined(__HIP_DEVICE_COMPILE__) || defined(__HIP_PLATFORM_CPU__)
#include \"device.hpp\"
#endif";

const FILES: [(&str, &str); 7] = [
    ("a.rs", "const STEP: u32 = 1;"),
    ("a.cpp", "#include <outer.hpp>\n"),
    ("my include/outer.hpp", "#include \"inner.hpp\"\n"),
    ("my include/inner.hpp", "#define STEP 1\n"),
    ("b.rs", "const SIZE: u32 = 2;"),
    ("b.cpp", DEVICE_ONLY),
    ("device.hpp", "#warning still here\n"),
];

pub fn only_what_read_a_changed_input_is_compiled() {
    let package = Package::new(&FILES);
    let times = || {
        let objects = package.made("o");
        Vec::from_iter(objects.iter().map(|path| fs::metadata(path).unwrap().modified().unwrap()))
    };
    // Whether the build compiles a and b.
    let compiles = |size: &str| {
        let before = times();
        let told = package.builds(&["a.rs", "b.rs", size]);
        let watched = |file| {
            told.lines().any(|line| line.contains("rerun-if-changed=") && line.ends_with(file))
        };
        assert!(FILES.iter().all(|(file, _)| watched(*file)), "{told}");
        assert!(!told.contains(&format!("changed={}", package.out_dir.display())), "{told}");
        assert!(told.contains("still here"), "a warning lasts until it is dealt with: {told}");
        Vec::from_iter(times().iter().enumerate().map(|(i, time)| before.get(i) != Some(time)))
    };
    assert_eq!(compiles("SIZE=2"), [true, true]);
    assert_eq!(compiles("SIZE=2"), [false, false]);
    assert_eq!(compiles("SIZE=(1 + 1)"), [false, true]);

    package.write("my include/inner.hpp", "#define STEP 2\n");
    for _ in 0..2 {
        assert!(package.fails(&["a.rs"]).contains("constant STEP is 1 in Rust"));
    }
    package.write("a.rs", "const STEP: u32 = 2;");
    assert_eq!(compiles("SIZE=(1 + 1)"), [true, false]);
}

pub fn docs_rs_generates_rust_and_compiles_nothing() {
    let package = Package::new(&[("a.rs", "/// Its docs.\nfn kernel();"), ("a.cpp", "not C++")]);
    let output = package.command(&["a.rs"]).env("DOCS_RS", "1").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let code = fs::read_to_string(package.out_dir.join("a.rs")).unwrap();
    assert!(code.contains("pub unsafe fn kernel") && code.contains("Its docs."), "{code}");
    assert!(!code.contains("#[link(") && package.made("o").is_empty());
}
