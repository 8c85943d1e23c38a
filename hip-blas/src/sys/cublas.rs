// Written by bindgen through hip-vendor/regenerate.sh. Do not edit.
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone)]
pub struct float2 {
    pub x: f32,
    pub y: f32,
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone)]
pub struct double2 {
    pub x: f64,
    pub y: f64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct CUstream_st {
    _unused: [u8; 0],
}
pub type cudaStream_t = *mut CUstream_st;
pub type cuFloatComplex = float2;
pub type cuDoubleComplex = double2;
pub type cuComplex = cuFloatComplex;
pub const CUDA_R_16F: cudaDataType_t = 2;
pub const CUDA_R_16BF: cudaDataType_t = 14;
pub const CUDA_R_32F: cudaDataType_t = 0;
pub const CUDA_C_32F: cudaDataType_t = 4;
pub const CUDA_R_64F: cudaDataType_t = 1;
pub const CUDA_C_64F: cudaDataType_t = 5;
pub type cudaDataType_t = core::ffi::c_uint;
pub use self::cudaDataType_t as cudaDataType;
pub const CUBLAS_STATUS_SUCCESS: cublasStatus_t = 0;
pub type cublasStatus_t = core::ffi::c_uint;
pub const CUBLAS_FILL_MODE_LOWER: cublasFillMode_t = 0;
pub const CUBLAS_FILL_MODE_UPPER: cublasFillMode_t = 1;
pub type cublasFillMode_t = core::ffi::c_uint;
pub const CUBLAS_DIAG_NON_UNIT: cublasDiagType_t = 0;
pub const CUBLAS_DIAG_UNIT: cublasDiagType_t = 1;
pub type cublasDiagType_t = core::ffi::c_uint;
pub const CUBLAS_SIDE_LEFT: cublasSideMode_t = 0;
pub const CUBLAS_SIDE_RIGHT: cublasSideMode_t = 1;
pub type cublasSideMode_t = core::ffi::c_uint;
pub const CUBLAS_OP_N: cublasOperation_t = 0;
pub const CUBLAS_OP_T: cublasOperation_t = 1;
pub const CUBLAS_OP_C: cublasOperation_t = 2;
pub type cublasOperation_t = core::ffi::c_uint;
pub const CUBLAS_POINTER_MODE_HOST: cublasPointerMode_t = 0;
pub type cublasPointerMode_t = core::ffi::c_uint;
pub const CUBLAS_ATOMICS_NOT_ALLOWED: cublasAtomicsMode_t = 0;
pub type cublasAtomicsMode_t = core::ffi::c_uint;
pub const CUBLAS_GEMM_DEFAULT: cublasGemmAlgo_t = -1;
pub type cublasGemmAlgo_t = core::ffi::c_int;
pub const CUBLAS_DEFAULT_MATH: cublasMath_t = 0;
pub const CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION: cublasMath_t = 16;
pub type cublasMath_t = core::ffi::c_uint;
pub const CUBLAS_COMPUTE_32F: cublasComputeType_t = 68;
pub const CUBLAS_COMPUTE_32F_PEDANTIC: cublasComputeType_t = 69;
pub const CUBLAS_COMPUTE_64F: cublasComputeType_t = 70;
pub type cublasComputeType_t = core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct cublasContext {
    _unused: [u8; 0],
}
pub type cublasHandle_t = *mut cublasContext;
hip_vendor::functions! {
    pub fn cublasCreate_v2(handle: *mut cublasHandle_t) -> cublasStatus_t;
    pub fn cublasSetWorkspace_v2(
        handle: cublasHandle_t,
        workspace: *mut core::ffi::c_void,
        workspaceSizeInBytes: usize,
    ) -> cublasStatus_t;
    pub fn cublasSetStream_v2(handle: cublasHandle_t, streamId: cudaStream_t) -> cublasStatus_t;
    pub fn cublasSetPointerMode_v2(
        handle: cublasHandle_t,
        mode: cublasPointerMode_t,
    ) -> cublasStatus_t;
    pub fn cublasSetAtomicsMode(
        handle: cublasHandle_t,
        mode: cublasAtomicsMode_t,
    ) -> cublasStatus_t;
    pub fn cublasSetMathMode(handle: cublasHandle_t, mode: cublasMath_t) -> cublasStatus_t;
    pub fn cublasGemmEx(
        handle: cublasHandle_t,
        transa: cublasOperation_t,
        transb: cublasOperation_t,
        m: core::ffi::c_int,
        n: core::ffi::c_int,
        k: core::ffi::c_int,
        alpha: *const core::ffi::c_void,
        A: *const core::ffi::c_void,
        Atype: cudaDataType,
        lda: core::ffi::c_int,
        B: *const core::ffi::c_void,
        Btype: cudaDataType,
        ldb: core::ffi::c_int,
        beta: *const core::ffi::c_void,
        C: *mut core::ffi::c_void,
        Ctype: cudaDataType,
        ldc: core::ffi::c_int,
        computeType: cublasComputeType_t,
        algo: cublasGemmAlgo_t,
    ) -> cublasStatus_t;
    pub fn cublasSsyrk_v2(
        handle: cublasHandle_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        n: core::ffi::c_int,
        k: core::ffi::c_int,
        alpha: *const f32,
        A: *const f32,
        lda: core::ffi::c_int,
        beta: *const f32,
        C: *mut f32,
        ldc: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasDsyrk_v2(
        handle: cublasHandle_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        n: core::ffi::c_int,
        k: core::ffi::c_int,
        alpha: *const f64,
        A: *const f64,
        lda: core::ffi::c_int,
        beta: *const f64,
        C: *mut f64,
        ldc: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasCsyrk_v2(
        handle: cublasHandle_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        n: core::ffi::c_int,
        k: core::ffi::c_int,
        alpha: *const cuComplex,
        A: *const cuComplex,
        lda: core::ffi::c_int,
        beta: *const cuComplex,
        C: *mut cuComplex,
        ldc: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasZsyrk_v2(
        handle: cublasHandle_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        n: core::ffi::c_int,
        k: core::ffi::c_int,
        alpha: *const cuDoubleComplex,
        A: *const cuDoubleComplex,
        lda: core::ffi::c_int,
        beta: *const cuDoubleComplex,
        C: *mut cuDoubleComplex,
        ldc: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasStrsm_v2(
        handle: cublasHandle_t,
        side: cublasSideMode_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        diag: cublasDiagType_t,
        m: core::ffi::c_int,
        n: core::ffi::c_int,
        alpha: *const f32,
        A: *const f32,
        lda: core::ffi::c_int,
        B: *mut f32,
        ldb: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasDtrsm_v2(
        handle: cublasHandle_t,
        side: cublasSideMode_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        diag: cublasDiagType_t,
        m: core::ffi::c_int,
        n: core::ffi::c_int,
        alpha: *const f64,
        A: *const f64,
        lda: core::ffi::c_int,
        B: *mut f64,
        ldb: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasCtrsm_v2(
        handle: cublasHandle_t,
        side: cublasSideMode_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        diag: cublasDiagType_t,
        m: core::ffi::c_int,
        n: core::ffi::c_int,
        alpha: *const cuComplex,
        A: *const cuComplex,
        lda: core::ffi::c_int,
        B: *mut cuComplex,
        ldb: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasZtrsm_v2(
        handle: cublasHandle_t,
        side: cublasSideMode_t,
        uplo: cublasFillMode_t,
        trans: cublasOperation_t,
        diag: cublasDiagType_t,
        m: core::ffi::c_int,
        n: core::ffi::c_int,
        alpha: *const cuDoubleComplex,
        A: *const cuDoubleComplex,
        lda: core::ffi::c_int,
        B: *mut cuDoubleComplex,
        ldb: core::ffi::c_int,
    ) -> cublasStatus_t;
    pub fn cublasGemmStridedBatchedEx(
        handle: cublasHandle_t,
        transa: cublasOperation_t,
        transb: cublasOperation_t,
        m: core::ffi::c_int,
        n: core::ffi::c_int,
        k: core::ffi::c_int,
        alpha: *const core::ffi::c_void,
        A: *const core::ffi::c_void,
        Atype: cudaDataType,
        lda: core::ffi::c_int,
        strideA: core::ffi::c_longlong,
        B: *const core::ffi::c_void,
        Btype: cudaDataType,
        ldb: core::ffi::c_int,
        strideB: core::ffi::c_longlong,
        beta: *const core::ffi::c_void,
        C: *mut core::ffi::c_void,
        Ctype: cudaDataType,
        ldc: core::ffi::c_int,
        strideC: core::ffi::c_longlong,
        batchCount: core::ffi::c_int,
        computeType: cublasComputeType_t,
        algo: cublasGemmAlgo_t,
    ) -> cublasStatus_t;
}
