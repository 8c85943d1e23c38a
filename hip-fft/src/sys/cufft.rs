// Written by bindgen through hip-vendor/regenerate.sh. Do not edit.
pub const CUFFT_FORWARD: i32 = -1;
pub const CUFFT_INVERSE: u32 = 1;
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
pub type cuFloatComplex = float2;
pub type cuDoubleComplex = double2;
pub type cuComplex = cuFloatComplex;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct CUstream_st {
    _unused: [u8; 0],
}
pub type cudaStream_t = *mut CUstream_st;
pub const CUFFT_SUCCESS: cufftResult_t = 0;
pub type cufftResult_t = core::ffi::c_uint;
pub use self::cufftResult_t as cufftResult;
pub type cufftReal = f32;
pub type cufftDoubleReal = f64;
pub type cufftComplex = cuComplex;
pub type cufftDoubleComplex = cuDoubleComplex;
pub const CUFFT_R2C: cufftType_t = 42;
pub const CUFFT_C2R: cufftType_t = 44;
pub const CUFFT_C2C: cufftType_t = 41;
pub const CUFFT_D2Z: cufftType_t = 106;
pub const CUFFT_Z2D: cufftType_t = 108;
pub const CUFFT_Z2Z: cufftType_t = 105;
pub type cufftType_t = core::ffi::c_uint;
pub use self::cufftType_t as cufftType;
pub type cufftHandle = core::ffi::c_int;
hip_vendor::functions! {
    pub fn cufftMakePlanMany64(
        plan: cufftHandle,
        rank: core::ffi::c_int,
        n: *mut core::ffi::c_longlong,
        inembed: *mut core::ffi::c_longlong,
        istride: core::ffi::c_longlong,
        idist: core::ffi::c_longlong,
        onembed: *mut core::ffi::c_longlong,
        ostride: core::ffi::c_longlong,
        odist: core::ffi::c_longlong,
        type_: cufftType,
        batch: core::ffi::c_longlong,
        workSize: *mut usize,
    ) -> cufftResult;
    pub fn cufftCreate(handle: *mut cufftHandle) -> cufftResult;
    pub fn cufftSetWorkArea(plan: cufftHandle, workArea: *mut core::ffi::c_void) -> cufftResult;
    pub fn cufftSetAutoAllocation(plan: cufftHandle, autoAllocate: core::ffi::c_int)
        -> cufftResult;
    pub fn cufftExecC2C(
        plan: cufftHandle,
        idata: *mut cufftComplex,
        odata: *mut cufftComplex,
        direction: core::ffi::c_int,
    ) -> cufftResult;
    pub fn cufftExecR2C(
        plan: cufftHandle,
        idata: *mut cufftReal,
        odata: *mut cufftComplex,
    ) -> cufftResult;
    pub fn cufftExecC2R(
        plan: cufftHandle,
        idata: *mut cufftComplex,
        odata: *mut cufftReal,
    ) -> cufftResult;
    pub fn cufftExecZ2Z(
        plan: cufftHandle,
        idata: *mut cufftDoubleComplex,
        odata: *mut cufftDoubleComplex,
        direction: core::ffi::c_int,
    ) -> cufftResult;
    pub fn cufftExecD2Z(
        plan: cufftHandle,
        idata: *mut cufftDoubleReal,
        odata: *mut cufftDoubleComplex,
    ) -> cufftResult;
    pub fn cufftExecZ2D(
        plan: cufftHandle,
        idata: *mut cufftDoubleComplex,
        odata: *mut cufftDoubleReal,
    ) -> cufftResult;
    pub fn cufftSetStream(plan: cufftHandle, stream: cudaStream_t) -> cufftResult;
    pub fn cufftDestroy(plan: cufftHandle) -> cufftResult;
}
