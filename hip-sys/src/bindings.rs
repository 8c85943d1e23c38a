// Written by bindgen through regenerate.sh. Do not edit.

pub const hipStreamDefault: u32 = 0;
pub const hipStreamNonBlocking: u32 = 1;
pub const hipEventDefault: u32 = 0;
pub const hipEventBlockingSync: u32 = 1;
pub const hipEventDisableTiming: u32 = 2;
pub const hipHostMallocDefault: u32 = 0;
pub const hipHostMallocPortable: u32 = 1;
pub const hipHostMallocMapped: u32 = 2;
pub const hipMemAttachGlobal: u32 = 1;
impl hipError_t {
    pub const hipSuccess: hipError_t = hipError_t(0);
    pub const hipErrorInvalidValue: hipError_t = hipError_t(1);
    pub const hipErrorOutOfMemory: hipError_t = hipError_t(2);
    pub const hipErrorMemoryAllocation: hipError_t = hipError_t(2);
    pub const hipErrorNotInitialized: hipError_t = hipError_t(3);
    pub const hipErrorInitializationError: hipError_t = hipError_t(3);
    pub const hipErrorDeinitialized: hipError_t = hipError_t(4);
    pub const hipErrorProfilerDisabled: hipError_t = hipError_t(5);
    pub const hipErrorProfilerNotInitialized: hipError_t = hipError_t(6);
    pub const hipErrorProfilerAlreadyStarted: hipError_t = hipError_t(7);
    pub const hipErrorProfilerAlreadyStopped: hipError_t = hipError_t(8);
    pub const hipErrorInvalidConfiguration: hipError_t = hipError_t(9);
    pub const hipErrorInvalidPitchValue: hipError_t = hipError_t(12);
    pub const hipErrorInvalidSymbol: hipError_t = hipError_t(13);
    pub const hipErrorInvalidDevicePointer: hipError_t = hipError_t(17);
    pub const hipErrorInvalidMemcpyDirection: hipError_t = hipError_t(21);
    pub const hipErrorInsufficientDriver: hipError_t = hipError_t(35);
    pub const hipErrorMissingConfiguration: hipError_t = hipError_t(52);
    pub const hipErrorPriorLaunchFailure: hipError_t = hipError_t(53);
    pub const hipErrorInvalidDeviceFunction: hipError_t = hipError_t(98);
    pub const hipErrorNoDevice: hipError_t = hipError_t(100);
    pub const hipErrorInvalidDevice: hipError_t = hipError_t(101);
    pub const hipErrorInvalidImage: hipError_t = hipError_t(200);
    pub const hipErrorInvalidContext: hipError_t = hipError_t(201);
    pub const hipErrorContextAlreadyCurrent: hipError_t = hipError_t(202);
    pub const hipErrorMapFailed: hipError_t = hipError_t(205);
    pub const hipErrorMapBufferObjectFailed: hipError_t = hipError_t(205);
    pub const hipErrorUnmapFailed: hipError_t = hipError_t(206);
    pub const hipErrorArrayIsMapped: hipError_t = hipError_t(207);
    pub const hipErrorAlreadyMapped: hipError_t = hipError_t(208);
    pub const hipErrorNoBinaryForGpu: hipError_t = hipError_t(209);
    pub const hipErrorAlreadyAcquired: hipError_t = hipError_t(210);
    pub const hipErrorNotMapped: hipError_t = hipError_t(211);
    pub const hipErrorNotMappedAsArray: hipError_t = hipError_t(212);
    pub const hipErrorNotMappedAsPointer: hipError_t = hipError_t(213);
    pub const hipErrorECCNotCorrectable: hipError_t = hipError_t(214);
    pub const hipErrorUnsupportedLimit: hipError_t = hipError_t(215);
    pub const hipErrorContextAlreadyInUse: hipError_t = hipError_t(216);
    pub const hipErrorPeerAccessUnsupported: hipError_t = hipError_t(217);
    pub const hipErrorInvalidKernelFile: hipError_t = hipError_t(218);
    pub const hipErrorInvalidGraphicsContext: hipError_t = hipError_t(219);
    pub const hipErrorInvalidSource: hipError_t = hipError_t(300);
    pub const hipErrorFileNotFound: hipError_t = hipError_t(301);
    pub const hipErrorSharedObjectSymbolNotFound: hipError_t = hipError_t(302);
    pub const hipErrorSharedObjectInitFailed: hipError_t = hipError_t(303);
    pub const hipErrorOperatingSystem: hipError_t = hipError_t(304);
    pub const hipErrorInvalidHandle: hipError_t = hipError_t(400);
    pub const hipErrorInvalidResourceHandle: hipError_t = hipError_t(400);
    pub const hipErrorIllegalState: hipError_t = hipError_t(401);
    pub const hipErrorNotFound: hipError_t = hipError_t(500);
    pub const hipErrorNotReady: hipError_t = hipError_t(600);
    pub const hipErrorIllegalAddress: hipError_t = hipError_t(700);
    pub const hipErrorLaunchOutOfResources: hipError_t = hipError_t(701);
    pub const hipErrorLaunchTimeOut: hipError_t = hipError_t(702);
    pub const hipErrorPeerAccessAlreadyEnabled: hipError_t = hipError_t(704);
    pub const hipErrorPeerAccessNotEnabled: hipError_t = hipError_t(705);
    pub const hipErrorSetOnActiveProcess: hipError_t = hipError_t(708);
    pub const hipErrorContextIsDestroyed: hipError_t = hipError_t(709);
    pub const hipErrorAssert: hipError_t = hipError_t(710);
    pub const hipErrorHostMemoryAlreadyRegistered: hipError_t = hipError_t(712);
    pub const hipErrorHostMemoryNotRegistered: hipError_t = hipError_t(713);
    pub const hipErrorLaunchFailure: hipError_t = hipError_t(719);
    pub const hipErrorCooperativeLaunchTooLarge: hipError_t = hipError_t(720);
    pub const hipErrorNotSupported: hipError_t = hipError_t(801);
    pub const hipErrorStreamCaptureUnsupported: hipError_t = hipError_t(900);
    pub const hipErrorStreamCaptureInvalidated: hipError_t = hipError_t(901);
    pub const hipErrorStreamCaptureMerge: hipError_t = hipError_t(902);
    pub const hipErrorStreamCaptureUnmatched: hipError_t = hipError_t(903);
    pub const hipErrorStreamCaptureUnjoined: hipError_t = hipError_t(904);
    pub const hipErrorStreamCaptureIsolation: hipError_t = hipError_t(905);
    pub const hipErrorStreamCaptureImplicit: hipError_t = hipError_t(906);
    pub const hipErrorCapturedEvent: hipError_t = hipError_t(907);
    pub const hipErrorStreamCaptureWrongThread: hipError_t = hipError_t(908);
    pub const hipErrorGraphExecUpdateFailure: hipError_t = hipError_t(910);
    pub const hipErrorUnknown: hipError_t = hipError_t(999);
    pub const hipErrorRuntimeMemory: hipError_t = hipError_t(1052);
    pub const hipErrorRuntimeOther: hipError_t = hipError_t(1053);
    pub const hipErrorTbd: hipError_t = hipError_t(1054);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipError_t(pub libc::c_uint);
pub type hipDeviceptr_t = *mut libc::c_void;
impl hipMemcpyKind {
    pub const hipMemcpyHostToHost: hipMemcpyKind = hipMemcpyKind(0);
    pub const hipMemcpyHostToDevice: hipMemcpyKind = hipMemcpyKind(1);
    pub const hipMemcpyDeviceToHost: hipMemcpyKind = hipMemcpyKind(2);
    pub const hipMemcpyDeviceToDevice: hipMemcpyKind = hipMemcpyKind(3);
    pub const hipMemcpyDefault: hipMemcpyKind = hipMemcpyKind(4);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipMemcpyKind(pub libc::c_uint);
#[repr(C)]
#[derive(Debug)]
pub struct ihipStream_t {
    _unused: [u8; 0],
}
pub type hipStream_t = *mut ihipStream_t;
#[repr(C)]
#[derive(Debug)]
pub struct ihipModule_t {
    _unused: [u8; 0],
}
pub type hipModule_t = *mut ihipModule_t;
#[repr(C)]
#[derive(Debug)]
pub struct ihipModuleSymbol_t {
    _unused: [u8; 0],
}
pub type hipFunction_t = *mut ihipModuleSymbol_t;
#[repr(C)]
#[derive(Debug)]
pub struct ihipEvent_t {
    _unused: [u8; 0],
}
pub type hipEvent_t = *mut ihipEvent_t;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}
#[repr(C)]
#[derive(Debug)]
pub struct ihipGraph {
    _unused: [u8; 0],
}
pub type hipGraph_t = *mut ihipGraph;
#[repr(C)]
#[derive(Debug)]
pub struct hipGraphNode {
    _unused: [u8; 0],
}
pub type hipGraphNode_t = *mut hipGraphNode;
#[repr(C)]
#[derive(Debug)]
pub struct hipGraphExec {
    _unused: [u8; 0],
}
pub type hipGraphExec_t = *mut hipGraphExec;
impl hipStreamCaptureMode {
    pub const hipStreamCaptureModeGlobal: hipStreamCaptureMode = hipStreamCaptureMode(0);
    pub const hipStreamCaptureModeThreadLocal: hipStreamCaptureMode = hipStreamCaptureMode(1);
    pub const hipStreamCaptureModeRelaxed: hipStreamCaptureMode = hipStreamCaptureMode(2);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hipStreamCaptureMode(pub libc::c_uint);
impl hiprtcResult {
    pub const HIPRTC_SUCCESS: hiprtcResult = hiprtcResult(0);
    pub const HIPRTC_ERROR_OUT_OF_MEMORY: hiprtcResult = hiprtcResult(1);
    pub const HIPRTC_ERROR_PROGRAM_CREATION_FAILURE: hiprtcResult = hiprtcResult(2);
    pub const HIPRTC_ERROR_INVALID_INPUT: hiprtcResult = hiprtcResult(3);
    pub const HIPRTC_ERROR_INVALID_PROGRAM: hiprtcResult = hiprtcResult(4);
    pub const HIPRTC_ERROR_INVALID_OPTION: hiprtcResult = hiprtcResult(5);
    pub const HIPRTC_ERROR_COMPILATION: hiprtcResult = hiprtcResult(6);
    pub const HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE: hiprtcResult = hiprtcResult(7);
    pub const HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION: hiprtcResult = hiprtcResult(8);
    pub const HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION: hiprtcResult = hiprtcResult(9);
    pub const HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID: hiprtcResult = hiprtcResult(10);
    pub const HIPRTC_ERROR_INTERNAL_ERROR: hiprtcResult = hiprtcResult(11);
}
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hiprtcResult(pub libc::c_uint);
#[repr(C)]
#[derive(Debug)]
pub struct _hiprtcProgram {
    _unused: [u8; 0],
}
pub type hiprtcProgram = *mut _hiprtcProgram;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct hipShimDeviceInfo {
    pub name: [libc::c_char; 256usize],
    pub arch: [libc::c_char; 256usize],
    pub total_memory: usize,
    pub shared_per_block: usize,
    pub shared_per_block_opt_in: usize,
    pub shared_per_unit: usize,
    pub l2_cache: usize,
    pub compute_units: libc::c_int,
    pub wave_width: libc::c_int,
    pub max_threads_per_block: libc::c_int,
    pub max_threads_per_unit: libc::c_int,
    pub max_block: [libc::c_int; 3usize],
    pub max_grid: [libc::c_int; 3usize],
    pub clock_khz: libc::c_int,
    pub managed_memory: libc::c_int,
    pub pci_domain: libc::c_int,
    pub pci_bus: libc::c_int,
    pub pci_device: libc::c_int,
}
impl Default for hipShimDeviceInfo {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct hipShimKernelInfo {
    pub static_shared: usize,
    pub local_memory: usize,
    pub max_threads_per_block: libc::c_int,
    pub registers: libc::c_int,
}
pub const hipShimMemoryPageable: libc::c_int = 0;
pub const hipShimMemoryPinned: libc::c_int = 1;
pub const hipShimMemoryDevice: libc::c_int = 2;
pub const hipShimMemoryManaged: libc::c_int = 3;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct hipShimPointerInfo {
    pub memory: libc::c_int,
    pub device: libc::c_int,
}
unsafe extern "C" {
    pub fn hipRuntimeGetVersion(runtimeVersion: *mut libc::c_int) -> hipError_t;
    pub fn hipDeviceSynchronize() -> hipError_t;
    pub fn hipSetDevice(deviceId: libc::c_int) -> hipError_t;
    pub fn hipGetDevice(deviceId: *mut libc::c_int) -> hipError_t;
    pub fn hipGetDeviceCount(count: *mut libc::c_int) -> hipError_t;
    pub fn hipGetLastError() -> hipError_t;
    pub fn hipPeekAtLastError() -> hipError_t;
    pub fn hipGetErrorName(hip_error: hipError_t) -> *const libc::c_char;
    pub fn hipGetErrorString(hipError: hipError_t) -> *const libc::c_char;
    pub fn hipStreamCreate(stream: *mut hipStream_t) -> hipError_t;
    pub fn hipStreamCreateWithFlags(stream: *mut hipStream_t, flags: libc::c_uint) -> hipError_t;
    pub fn hipStreamCreateWithPriority(
        stream: *mut hipStream_t,
        flags: libc::c_uint,
        priority: libc::c_int,
    ) -> hipError_t;
    pub fn hipDeviceGetStreamPriorityRange(
        leastPriority: *mut libc::c_int,
        greatestPriority: *mut libc::c_int,
    ) -> hipError_t;
    pub fn hipStreamDestroy(stream: hipStream_t) -> hipError_t;
    pub fn hipStreamQuery(stream: hipStream_t) -> hipError_t;
    pub fn hipStreamSynchronize(stream: hipStream_t) -> hipError_t;
    pub fn hipStreamWaitEvent(
        stream: hipStream_t,
        event: hipEvent_t,
        flags: libc::c_uint,
    ) -> hipError_t;
    pub fn hipStreamGetPriority(stream: hipStream_t, priority: *mut libc::c_int) -> hipError_t;
    pub fn hipEventCreateWithFlags(event: *mut hipEvent_t, flags: libc::c_uint) -> hipError_t;
    pub fn hipEventCreate(event: *mut hipEvent_t) -> hipError_t;
    pub fn hipEventRecord(event: hipEvent_t, stream: hipStream_t) -> hipError_t;
    pub fn hipEventDestroy(event: hipEvent_t) -> hipError_t;
    pub fn hipEventSynchronize(event: hipEvent_t) -> hipError_t;
    pub fn hipEventElapsedTime(ms: *mut f32, start: hipEvent_t, stop: hipEvent_t) -> hipError_t;
    pub fn hipEventQuery(event: hipEvent_t) -> hipError_t;
    pub fn hipMalloc(ptr: *mut *mut libc::c_void, size: usize) -> hipError_t;
    pub fn hipHostMalloc(
        ptr: *mut *mut libc::c_void,
        size: usize,
        flags: libc::c_uint,
    ) -> hipError_t;
    pub fn hipMallocManaged(
        dev_ptr: *mut *mut libc::c_void,
        size: usize,
        flags: libc::c_uint,
    ) -> hipError_t;
    pub fn hipMallocPitch(
        ptr: *mut *mut libc::c_void,
        pitch: *mut usize,
        width: usize,
        height: usize,
    ) -> hipError_t;
    pub fn hipFree(ptr: *mut libc::c_void) -> hipError_t;
    pub fn hipHostFree(ptr: *mut libc::c_void) -> hipError_t;
    pub fn hipMemcpy(
        dst: *mut libc::c_void,
        src: *const libc::c_void,
        sizeBytes: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    pub fn hipModuleGetGlobal(
        dptr: *mut hipDeviceptr_t,
        bytes: *mut usize,
        hmod: hipModule_t,
        name: *const libc::c_char,
    ) -> hipError_t;
    pub fn hipGetSymbolAddress(
        devPtr: *mut *mut libc::c_void,
        symbol: *const libc::c_void,
    ) -> hipError_t;
    pub fn hipGetSymbolSize(size: *mut usize, symbol: *const libc::c_void) -> hipError_t;
    pub fn hipMemcpyAsync(
        dst: *mut libc::c_void,
        src: *const libc::c_void,
        sizeBytes: usize,
        kind: hipMemcpyKind,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipMemset(dst: *mut libc::c_void, value: libc::c_int, sizeBytes: usize) -> hipError_t;
    pub fn hipMemsetAsync(
        dst: *mut libc::c_void,
        value: libc::c_int,
        sizeBytes: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipMemsetD32Async(
        dst: hipDeviceptr_t,
        value: libc::c_int,
        count: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipMemset2DAsync(
        dst: *mut libc::c_void,
        pitch: usize,
        value: libc::c_int,
        width: usize,
        height: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipMemGetInfo(free: *mut usize, total: *mut usize) -> hipError_t;
    pub fn hipMemcpy2DAsync(
        dst: *mut libc::c_void,
        dpitch: usize,
        src: *const libc::c_void,
        spitch: usize,
        width: usize,
        height: usize,
        kind: hipMemcpyKind,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipDeviceCanAccessPeer(
        canAccessPeer: *mut libc::c_int,
        deviceId: libc::c_int,
        peerDeviceId: libc::c_int,
    ) -> hipError_t;
    pub fn hipDeviceEnablePeerAccess(peerDeviceId: libc::c_int, flags: libc::c_uint) -> hipError_t;
    pub fn hipMemcpyPeerAsync(
        dst: *mut libc::c_void,
        dstDeviceId: libc::c_int,
        src: *const libc::c_void,
        srcDevice: libc::c_int,
        sizeBytes: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipModuleUnload(module: hipModule_t) -> hipError_t;
    pub fn hipModuleGetFunction(
        function: *mut hipFunction_t,
        module: hipModule_t,
        kname: *const libc::c_char,
    ) -> hipError_t;
    pub fn hipModuleLoadData(module: *mut hipModule_t, image: *const libc::c_void) -> hipError_t;
    pub fn hipModuleLaunchKernel(
        f: hipFunction_t,
        gridDimX: libc::c_uint,
        gridDimY: libc::c_uint,
        gridDimZ: libc::c_uint,
        blockDimX: libc::c_uint,
        blockDimY: libc::c_uint,
        blockDimZ: libc::c_uint,
        sharedMemBytes: libc::c_uint,
        stream: hipStream_t,
        kernelParams: *mut *mut libc::c_void,
        extra: *mut *mut libc::c_void,
    ) -> hipError_t;
    pub fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
        numBlocks: *mut libc::c_int,
        f: hipFunction_t,
        blockSize: libc::c_int,
        dynSharedMemPerBlk: usize,
    ) -> hipError_t;
    pub fn hipOccupancyMaxActiveBlocksPerMultiprocessor(
        numBlocks: *mut libc::c_int,
        f: *const libc::c_void,
        blockSize: libc::c_int,
        dynSharedMemPerBlk: usize,
    ) -> hipError_t;
    pub fn hipLaunchKernel(
        function_address: *const libc::c_void,
        numBlocks: dim3,
        dimBlocks: dim3,
        args: *mut *mut libc::c_void,
        sharedMemBytes: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    pub fn hipStreamBeginCapture(stream: hipStream_t, mode: hipStreamCaptureMode) -> hipError_t;
    pub fn hipStreamEndCapture(stream: hipStream_t, pGraph: *mut hipGraph_t) -> hipError_t;
    pub fn hipGraphDestroy(graph: hipGraph_t) -> hipError_t;
    pub fn hipGraphInstantiate(
        pGraphExec: *mut hipGraphExec_t,
        graph: hipGraph_t,
        pErrorNode: *mut hipGraphNode_t,
        pLogBuffer: *mut libc::c_char,
        bufferSize: usize,
    ) -> hipError_t;
    pub fn hipGraphLaunch(graphExec: hipGraphExec_t, stream: hipStream_t) -> hipError_t;
    pub fn hipGraphExecDestroy(graphExec: hipGraphExec_t) -> hipError_t;
    pub fn hiprtcGetErrorString(result: hiprtcResult) -> *const libc::c_char;
    pub fn hiprtcAddNameExpression(
        prog: hiprtcProgram,
        name_expression: *const libc::c_char,
    ) -> hiprtcResult;
    pub fn hiprtcCompileProgram(
        prog: hiprtcProgram,
        numOptions: libc::c_int,
        options: *mut *const libc::c_char,
    ) -> hiprtcResult;
    pub fn hiprtcCreateProgram(
        prog: *mut hiprtcProgram,
        src: *const libc::c_char,
        name: *const libc::c_char,
        numHeaders: libc::c_int,
        headers: *mut *const libc::c_char,
        includeNames: *mut *const libc::c_char,
    ) -> hiprtcResult;
    pub fn hiprtcDestroyProgram(prog: *mut hiprtcProgram) -> hiprtcResult;
    pub fn hiprtcGetLoweredName(
        prog: hiprtcProgram,
        name_expression: *const libc::c_char,
        lowered_name: *mut *const libc::c_char,
    ) -> hiprtcResult;
    pub fn hiprtcGetProgramLog(prog: hiprtcProgram, log: *mut libc::c_char) -> hiprtcResult;
    pub fn hiprtcGetProgramLogSize(prog: hiprtcProgram, logSizeRet: *mut usize) -> hiprtcResult;
    pub fn hiprtcGetCode(prog: hiprtcProgram, code: *mut libc::c_char) -> hiprtcResult;
    pub fn hiprtcGetCodeSize(prog: hiprtcProgram, codeSizeRet: *mut usize) -> hiprtcResult;
    pub fn hipShimHeaderVersion() -> libc::c_int;
    pub fn hipShimGetDeviceInfo(info: *mut hipShimDeviceInfo, device: libc::c_int) -> hipError_t;
    pub fn hipShimGetPointerInfo(
        info: *mut hipShimPointerInfo,
        pointer: *const libc::c_void,
    ) -> hipError_t;
    pub fn hipShimGetKernelInfo(
        info: *mut hipShimKernelInfo,
        kernel: *const libc::c_void,
    ) -> hipError_t;
    pub fn hipShimGetFunctionInfo(
        info: *mut hipShimKernelInfo,
        function: hipFunction_t,
    ) -> hipError_t;
    pub fn hipShimAllowDynamicShared(kernel: *const libc::c_void, bytes: libc::c_int)
    -> hipError_t;
    pub fn hipShimProfilerPresent() -> libc::c_int;
    pub fn hipShimRangePush(name: *const libc::c_char);
    pub fn hipShimRangePop();
    pub fn hipShimMark(name: *const libc::c_char);
}
