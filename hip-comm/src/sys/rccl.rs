// Written by bindgen through hip-vendor/regenerate.sh. Do not edit.
pub const NCCL_UNIQUE_ID_BYTES: u32 = 128;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ihipStream_t {
    _unused: [u8; 0],
}
pub type hipStream_t = *mut ihipStream_t;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ncclComm {
    _unused: [u8; 0],
}
pub type ncclComm_t = *mut ncclComm;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ncclUniqueId {
    pub internal: [core::ffi::c_char; 128usize],
}
pub const ncclSuccess: ncclResult_t = 0;
pub type ncclResult_t = core::ffi::c_uint;
pub const ncclSum: ncclRedOp_t = 0;
pub const ncclProd: ncclRedOp_t = 1;
pub const ncclMax: ncclRedOp_t = 2;
pub const ncclMin: ncclRedOp_t = 3;
pub const ncclAvg: ncclRedOp_t = 4;
pub type ncclRedOp_t = core::ffi::c_uint;
pub const ncclInt8: ncclDataType_t = 0;
pub const ncclUint8: ncclDataType_t = 1;
pub const ncclInt32: ncclDataType_t = 2;
pub const ncclUint32: ncclDataType_t = 3;
pub const ncclInt64: ncclDataType_t = 4;
pub const ncclUint64: ncclDataType_t = 5;
pub const ncclFloat16: ncclDataType_t = 6;
pub const ncclFloat32: ncclDataType_t = 7;
pub const ncclFloat64: ncclDataType_t = 8;
pub const ncclBfloat16: ncclDataType_t = 9;
pub type ncclDataType_t = core::ffi::c_uint;
hip_vendor::functions! {
    pub fn ncclGetVersion(version: *mut core::ffi::c_int) -> ncclResult_t;
    pub fn ncclGetUniqueId(uniqueId: *mut ncclUniqueId) -> ncclResult_t;
    pub fn ncclCommInitRank(
        comm: *mut ncclComm_t,
        nranks: core::ffi::c_int,
        commId: ncclUniqueId,
        rank: core::ffi::c_int,
    ) -> ncclResult_t;
    pub fn ncclCommInitAll(
        comm: *mut ncclComm_t,
        ndev: core::ffi::c_int,
        devlist: *const core::ffi::c_int,
    ) -> ncclResult_t;
    pub fn ncclCommDestroy(comm: ncclComm_t) -> ncclResult_t;
    pub fn ncclCommAbort(comm: ncclComm_t) -> ncclResult_t;
    pub fn ncclGetErrorString(result: ncclResult_t) -> *const core::ffi::c_char;
    pub fn ncclGetLastError(comm: ncclComm_t) -> *const core::ffi::c_char;
    pub fn ncclCommGetAsyncError(comm: ncclComm_t, asyncError: *mut ncclResult_t) -> ncclResult_t;
    pub fn ncclReduce(
        sendbuff: *const core::ffi::c_void,
        recvbuff: *mut core::ffi::c_void,
        count: usize,
        datatype: ncclDataType_t,
        op: ncclRedOp_t,
        root: core::ffi::c_int,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclBroadcast(
        sendbuff: *const core::ffi::c_void,
        recvbuff: *mut core::ffi::c_void,
        count: usize,
        datatype: ncclDataType_t,
        root: core::ffi::c_int,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclAllReduce(
        sendbuff: *const core::ffi::c_void,
        recvbuff: *mut core::ffi::c_void,
        count: usize,
        datatype: ncclDataType_t,
        op: ncclRedOp_t,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclReduceScatter(
        sendbuff: *const core::ffi::c_void,
        recvbuff: *mut core::ffi::c_void,
        recvcount: usize,
        datatype: ncclDataType_t,
        op: ncclRedOp_t,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclAllGather(
        sendbuff: *const core::ffi::c_void,
        recvbuff: *mut core::ffi::c_void,
        sendcount: usize,
        datatype: ncclDataType_t,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclSend(
        sendbuff: *const core::ffi::c_void,
        count: usize,
        datatype: ncclDataType_t,
        peer: core::ffi::c_int,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclRecv(
        recvbuff: *mut core::ffi::c_void,
        count: usize,
        datatype: ncclDataType_t,
        peer: core::ffi::c_int,
        comm: ncclComm_t,
        stream: hipStream_t,
    ) -> ncclResult_t;
    pub fn ncclGroupStart() -> ncclResult_t;
    pub fn ncclGroupEnd() -> ncclResult_t;
}
