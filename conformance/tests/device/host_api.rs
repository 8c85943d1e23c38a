//! The C++ host code of kernels/host_api.cpp.

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            unsafe extern "C" {
                safe fn $name() -> i32;
            }
            assert_eq!($name(), 0, "the line that failed in kernels/host_api.cpp");
        }
    )*};
}

cases! {
    use_registered_memory_and_a_callback
    use_complex_numbers_in_stream_ordered_memory
    use_a_volume
    launch_in_other_ways
    load_a_module_from_a_file
    describe_the_device
}
