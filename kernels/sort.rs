// What src/sort.rs shares with sort.cpp, beside the host function `hip_kernels_sort`.

#[repr(C)]
struct SortJob {
    keys: *const c_void,
    sorted_keys: *mut c_void,
    values: *const c_void,
    sorted_values: *mut c_void,
    len: i32,
    key_bytes: u32,
    value_bytes: u32,
    is_signed: bool,
    is_float: bool,
}

fn sort_probe();
