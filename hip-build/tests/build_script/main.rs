//! Runs `Kernels` as cargo does, with the compiler that `HIP_PLATFORM` chooses.
//!
//! This program is both the tests and, in a child process, the build script that they run.

mod headers;
mod package;
mod rebuilds;
mod signatures;

use libtest_mimic::{Arguments, Trial};

macro_rules! trials {
    ($($module:ident::$test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!(stringify!($module), "::", stringify!($test)), || {
            $module::$test();
            Ok(())
        })),*]
    };
}

fn main() {
    if package::is_build_script() {
        return package::build_script();
    }
    let trials = trials![
        headers::only_amd_gets_an_installed_header,
        rebuilds::only_what_read_a_changed_input_is_compiled,
        rebuilds::docs_rs_generates_rust_and_compiles_nothing,
        signatures::each_mismatch_names_its_kernel_and_parameter,
        signatures::a_mismatch_shows_the_cpp_type,
        signatures::a_constructor_hides_no_field_in_padding,
        signatures::equivalent_types_match,
        signatures::errors_point_at_the_users_files,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
