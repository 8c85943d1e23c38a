// Written by bindgen through hip-vendor/regenerate.sh. Do not edit.
pub const HIPFFT_FORWARD: i32 = -1;
pub const HIPFFT_BACKWARD: u32 = 1;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct float2 {
    pub x: f32,
    pub y: f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct double2 {
    pub x: f64,
    pub y: f64,
}
pub type hipFloatComplex = float2;
pub type hipDoubleComplex = double2;
pub type hipComplex = hipFloatComplex;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ihipStream_t {
    _unused: [u8; 0],
}
pub type hipStream_t = *mut ihipStream_t;
pub const HIPFFT_SUCCESS: hipfftResult_t = 0;
pub type hipfftResult_t = core::ffi::c_uint;
pub use self::hipfftResult_t as hipfftResult;
pub const HIPFFT_R2C: hipfftType_t = 42;
pub const HIPFFT_C2R: hipfftType_t = 44;
pub const HIPFFT_C2C: hipfftType_t = 41;
pub const HIPFFT_D2Z: hipfftType_t = 106;
pub const HIPFFT_Z2D: hipfftType_t = 108;
pub const HIPFFT_Z2Z: hipfftType_t = 105;
pub type hipfftType_t = core::ffi::c_uint;
pub use self::hipfftType_t as hipfftType;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipfftHandle_t {
    _unused: [u8; 0],
}
pub type hipfftHandle = *mut hipfftHandle_t;
pub type hipfftComplex = hipComplex;
pub type hipfftDoubleComplex = hipDoubleComplex;
pub type hipfftReal = f32;
pub type hipfftDoubleReal = f64;
hip_vendor::functions! {
    pub fn hipfftCreate(plan: *mut hipfftHandle) -> hipfftResult;
    pub fn hipfftMakePlanMany64(
        plan: hipfftHandle,
        rank: core::ffi::c_int,
        n: *mut core::ffi::c_longlong,
        inembed: *mut core::ffi::c_longlong,
        istride: core::ffi::c_longlong,
        idist: core::ffi::c_longlong,
        onembed: *mut core::ffi::c_longlong,
        ostride: core::ffi::c_longlong,
        odist: core::ffi::c_longlong,
        type_: hipfftType,
        batch: core::ffi::c_longlong,
        workSize: *mut usize,
    ) -> hipfftResult;
    pub fn hipfftSetAutoAllocation(
        plan: hipfftHandle,
        autoAllocate: core::ffi::c_int,
    ) -> hipfftResult;
    pub fn hipfftSetWorkArea(plan: hipfftHandle, workArea: *mut core::ffi::c_void) -> hipfftResult;
    pub fn hipfftExecC2C(
        plan: hipfftHandle,
        idata: *mut hipfftComplex,
        odata: *mut hipfftComplex,
        direction: core::ffi::c_int,
    ) -> hipfftResult;
    pub fn hipfftExecR2C(
        plan: hipfftHandle,
        idata: *mut hipfftReal,
        odata: *mut hipfftComplex,
    ) -> hipfftResult;
    pub fn hipfftExecC2R(
        plan: hipfftHandle,
        idata: *mut hipfftComplex,
        odata: *mut hipfftReal,
    ) -> hipfftResult;
    pub fn hipfftExecZ2Z(
        plan: hipfftHandle,
        idata: *mut hipfftDoubleComplex,
        odata: *mut hipfftDoubleComplex,
        direction: core::ffi::c_int,
    ) -> hipfftResult;
    pub fn hipfftExecD2Z(
        plan: hipfftHandle,
        idata: *mut hipfftDoubleReal,
        odata: *mut hipfftDoubleComplex,
    ) -> hipfftResult;
    pub fn hipfftExecZ2D(
        plan: hipfftHandle,
        idata: *mut hipfftDoubleComplex,
        odata: *mut hipfftDoubleReal,
    ) -> hipfftResult;
    pub fn hipfftSetStream(plan: hipfftHandle, stream: hipStream_t) -> hipfftResult;
    pub fn hipfftDestroy(plan: hipfftHandle) -> hipfftResult;
}
