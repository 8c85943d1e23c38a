// Written by bindgen through hip-vendor/regenerate.sh. Do not edit.
pub type __int32_t = core::ffi::c_int;
pub type __uint32_t = core::ffi::c_uint;
pub type __int64_t = core::ffi::c_long;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _rocblas_handle {
    _unused: [u8; 0],
}
pub type rocblas_handle = *mut _rocblas_handle;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ihipStream_t {
    _unused: [u8; 0],
}
pub type hipStream_t = *mut ihipStream_t;
pub type rocblas_int = i32;
pub type rocblas_stride = i64;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocblas_float_complex {
    pub x: f32,
    pub y: f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocblas_double_complex {
    pub x: f64,
    pub y: f64,
}
pub const rocblas_operation_none: rocblas_operation_ = 111;
pub const rocblas_operation_transpose: rocblas_operation_ = 112;
pub const rocblas_operation_conjugate_transpose: rocblas_operation_ = 113;
pub type rocblas_operation_ = core::ffi::c_uint;
pub use self::rocblas_operation_ as rocblas_operation;
pub const rocblas_fill_upper: rocblas_fill_ = 121;
pub const rocblas_fill_lower: rocblas_fill_ = 122;
pub type rocblas_fill_ = core::ffi::c_uint;
pub use self::rocblas_fill_ as rocblas_fill;
pub const rocblas_diagonal_non_unit: rocblas_diagonal_ = 131;
pub const rocblas_diagonal_unit: rocblas_diagonal_ = 132;
pub type rocblas_diagonal_ = core::ffi::c_uint;
pub use self::rocblas_diagonal_ as rocblas_diagonal;
pub const rocblas_side_left: rocblas_side_ = 141;
pub const rocblas_side_right: rocblas_side_ = 142;
pub type rocblas_side_ = core::ffi::c_uint;
pub use self::rocblas_side_ as rocblas_side;
pub const rocblas_datatype_f16_r: rocblas_datatype_ = 150;
pub const rocblas_datatype_f32_r: rocblas_datatype_ = 151;
pub const rocblas_datatype_f64_r: rocblas_datatype_ = 152;
pub const rocblas_datatype_f32_c: rocblas_datatype_ = 154;
pub const rocblas_datatype_f64_c: rocblas_datatype_ = 155;
pub const rocblas_datatype_bf16_r: rocblas_datatype_ = 168;
pub type rocblas_datatype_ = core::ffi::c_uint;
pub use self::rocblas_datatype_ as rocblas_datatype;
pub const rocblas_status_success: rocblas_status_ = 0;
pub const rocblas_status_memory_error: rocblas_status_ = 5;
pub const rocblas_status_perf_degraded: rocblas_status_ = 7;
pub type rocblas_status_ = core::ffi::c_uint;
pub use self::rocblas_status_ as rocblas_status;
pub const rocblas_pointer_mode_host: rocblas_pointer_mode_ = 0;
pub type rocblas_pointer_mode_ = core::ffi::c_uint;
pub use self::rocblas_pointer_mode_ as rocblas_pointer_mode;
pub const rocblas_atomics_not_allowed: rocblas_atomics_mode_ = 0;
pub type rocblas_atomics_mode_ = core::ffi::c_uint;
pub use self::rocblas_atomics_mode_ as rocblas_atomics_mode;
pub const rocblas_gemm_algo_standard: rocblas_gemm_algo_ = 0;
pub type rocblas_gemm_algo_ = core::ffi::c_uint;
pub use self::rocblas_gemm_algo_ as rocblas_gemm_algo;
hip_vendor::functions! {
    pub fn rocblas_create_handle(handle: *mut rocblas_handle) -> rocblas_status;
    pub fn rocblas_set_stream(handle: rocblas_handle, stream: hipStream_t) -> rocblas_status;
    pub fn rocblas_set_pointer_mode(
        handle: rocblas_handle,
        pointer_mode: rocblas_pointer_mode,
    ) -> rocblas_status;
    pub fn rocblas_set_atomics_mode(
        handle: rocblas_handle,
        atomics_mode: rocblas_atomics_mode,
    ) -> rocblas_status;
    pub fn rocblas_ssyrk(
        handle: rocblas_handle,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        n: rocblas_int,
        k: rocblas_int,
        alpha: *const f32,
        A: *const f32,
        lda: rocblas_int,
        beta: *const f32,
        C: *mut f32,
        ldc: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_dsyrk(
        handle: rocblas_handle,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        n: rocblas_int,
        k: rocblas_int,
        alpha: *const f64,
        A: *const f64,
        lda: rocblas_int,
        beta: *const f64,
        C: *mut f64,
        ldc: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_csyrk(
        handle: rocblas_handle,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        n: rocblas_int,
        k: rocblas_int,
        alpha: *const rocblas_float_complex,
        A: *const rocblas_float_complex,
        lda: rocblas_int,
        beta: *const rocblas_float_complex,
        C: *mut rocblas_float_complex,
        ldc: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_zsyrk(
        handle: rocblas_handle,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        n: rocblas_int,
        k: rocblas_int,
        alpha: *const rocblas_double_complex,
        A: *const rocblas_double_complex,
        lda: rocblas_int,
        beta: *const rocblas_double_complex,
        C: *mut rocblas_double_complex,
        ldc: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_strsm(
        handle: rocblas_handle,
        side: rocblas_side,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        diag: rocblas_diagonal,
        m: rocblas_int,
        n: rocblas_int,
        alpha: *const f32,
        A: *const f32,
        lda: rocblas_int,
        B: *mut f32,
        ldb: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_dtrsm(
        handle: rocblas_handle,
        side: rocblas_side,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        diag: rocblas_diagonal,
        m: rocblas_int,
        n: rocblas_int,
        alpha: *const f64,
        A: *const f64,
        lda: rocblas_int,
        B: *mut f64,
        ldb: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_ctrsm(
        handle: rocblas_handle,
        side: rocblas_side,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        diag: rocblas_diagonal,
        m: rocblas_int,
        n: rocblas_int,
        alpha: *const rocblas_float_complex,
        A: *const rocblas_float_complex,
        lda: rocblas_int,
        B: *mut rocblas_float_complex,
        ldb: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_ztrsm(
        handle: rocblas_handle,
        side: rocblas_side,
        uplo: rocblas_fill,
        transA: rocblas_operation,
        diag: rocblas_diagonal,
        m: rocblas_int,
        n: rocblas_int,
        alpha: *const rocblas_double_complex,
        A: *const rocblas_double_complex,
        lda: rocblas_int,
        B: *mut rocblas_double_complex,
        ldb: rocblas_int,
    ) -> rocblas_status;
    pub fn rocblas_gemm_ex(
        handle: rocblas_handle,
        transA: rocblas_operation,
        transB: rocblas_operation,
        m: rocblas_int,
        n: rocblas_int,
        k: rocblas_int,
        alpha: *const core::ffi::c_void,
        a: *const core::ffi::c_void,
        a_type: rocblas_datatype,
        lda: rocblas_int,
        b: *const core::ffi::c_void,
        b_type: rocblas_datatype,
        ldb: rocblas_int,
        beta: *const core::ffi::c_void,
        c: *const core::ffi::c_void,
        c_type: rocblas_datatype,
        ldc: rocblas_int,
        d: *mut core::ffi::c_void,
        d_type: rocblas_datatype,
        ldd: rocblas_int,
        compute_type: rocblas_datatype,
        algo: rocblas_gemm_algo,
        solution_index: i32,
        flags: u32,
    ) -> rocblas_status;
    pub fn rocblas_gemm_strided_batched_ex(
        handle: rocblas_handle,
        transA: rocblas_operation,
        transB: rocblas_operation,
        m: rocblas_int,
        n: rocblas_int,
        k: rocblas_int,
        alpha: *const core::ffi::c_void,
        a: *const core::ffi::c_void,
        a_type: rocblas_datatype,
        lda: rocblas_int,
        stride_a: rocblas_stride,
        b: *const core::ffi::c_void,
        b_type: rocblas_datatype,
        ldb: rocblas_int,
        stride_b: rocblas_stride,
        beta: *const core::ffi::c_void,
        c: *const core::ffi::c_void,
        c_type: rocblas_datatype,
        ldc: rocblas_int,
        stride_c: rocblas_stride,
        d: *mut core::ffi::c_void,
        d_type: rocblas_datatype,
        ldd: rocblas_int,
        stride_d: rocblas_stride,
        batch_count: rocblas_int,
        compute_type: rocblas_datatype,
        algo: rocblas_gemm_algo,
        solution_index: i32,
        flags: u32,
    ) -> rocblas_status;
    pub fn rocblas_get_version_string(buf: *mut core::ffi::c_char, len: usize) -> rocblas_status;
    pub fn rocblas_start_device_memory_size_query(handle: rocblas_handle) -> rocblas_status;
    pub fn rocblas_stop_device_memory_size_query(
        handle: rocblas_handle,
        size: *mut usize,
    ) -> rocblas_status;
    pub fn rocblas_set_workspace(
        handle: rocblas_handle,
        addr: *mut core::ffi::c_void,
        size: usize,
    ) -> rocblas_status;
}
