// Every hipError_t, as X(name, value, description).
#pragma once

// clang-format off
#define HIP_DETAIL_STATUSES(X) \
  X(hipSuccess, 0, "no error") \
  X(hipErrorInvalidValue, 1, "invalid argument") \
  X(hipErrorOutOfMemory, 2, "out of memory") \
  X(hipErrorNotInitialized, 3, "the runtime could not be initialised") \
  X(hipErrorDeinitialized, 4, "the runtime is shutting down") \
  X(hipErrorInvalidConfiguration, 9, "invalid launch configuration") \
  X(hipErrorInvalidPitchValue, 12, "invalid pitch") \
  X(hipErrorInvalidSymbol, 13, "invalid device symbol") \
  X(hipErrorInvalidDevicePointer, 17, "invalid device pointer") \
  X(hipErrorInvalidMemcpyDirection, 21, "invalid copy direction") \
  X(hipErrorInsufficientDriver, 35, "the driver is older than the runtime needs") \
  X(hipErrorMissingConfiguration, 52, "the launch has no configuration") \
  X(hipErrorPriorLaunchFailure, 53, "an earlier launch failed") \
  X(hipErrorInvalidDeviceFunction, 98, "invalid device function") \
  X(hipErrorNoDevice, 100, "no device was found") \
  X(hipErrorInvalidDevice, 101, "invalid device ordinal") \
  X(hipErrorInvalidImage, 200, "invalid code object") \
  X(hipErrorInvalidContext, 201, "invalid device context") \
  X(hipErrorMapFailed, 205, "memory could not be mapped") \
  X(hipErrorUnmapFailed, 206, "memory could not be unmapped") \
  X(hipErrorNoBinaryForGpu, 209, "the program holds no code for this device") \
  X(hipErrorECCNotCorrectable, 214, "uncorrectable memory error") \
  X(hipErrorUnsupportedLimit, 215, "the device has no such limit") \
  X(hipErrorContextAlreadyInUse, 216, "the device is in exclusive use") \
  X(hipErrorPeerAccessUnsupported, 217, "these devices cannot access each other") \
  X(hipErrorInvalidKernelFile, 218, "invalid kernel file") \
  X(hipErrorInvalidSource, 300, "invalid kernel source") \
  X(hipErrorFileNotFound, 301, "file not found") \
  X(hipErrorSharedObjectSymbolNotFound, 302, "a symbol of a shared object is missing") \
  X(hipErrorSharedObjectInitFailed, 303, "a shared object could not be initialised") \
  X(hipErrorOperatingSystem, 304, "a call to the operating system failed") \
  X(hipErrorInvalidHandle, 400, "invalid handle") \
  X(hipErrorIllegalState, 401, "the operation is not possible in the present state") \
  X(hipErrorNotFound, 500, "no symbol has that name") \
  X(hipErrorNotReady, 600, "the work is still running") \
  X(hipErrorIllegalAddress, 700, "a kernel used an illegal address") \
  X(hipErrorLaunchOutOfResources, 701, "the launch needs too many resources") \
  X(hipErrorLaunchTimeOut, 702, "the kernel ran out of time") \
  X(hipErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
  X(hipErrorPeerAccessNotEnabled, 705, "peer access is not enabled") \
  X(hipErrorSetOnActiveProcess, 708, "the device is already in use by this process") \
  X(hipErrorContextIsDestroyed, 709, "the context is destroyed") \
  X(hipErrorAssert, 710, "a device assertion failed") \
  X(hipErrorHostMemoryAlreadyRegistered, 712, "the host memory is already registered") \
  X(hipErrorHostMemoryNotRegistered, 713, "the host memory is not registered") \
  X(hipErrorLaunchFailure, 719, "the launch failed") \
  X(hipErrorCooperativeLaunchTooLarge, 720, "too many blocks for a cooperative launch") \
  X(hipErrorNotSupported, 801, "the operation is not supported") \
  X(hipErrorStreamCaptureUnsupported, 900, "the operation is not allowed during a capture") \
  X(hipErrorStreamCaptureInvalidated, 901, "an earlier error invalidated the capture") \
  X(hipErrorStreamCaptureMerge, 902, "the operation would merge two captures") \
  X(hipErrorStreamCaptureUnmatched, 903, "the capture did not begin on this stream") \
  X(hipErrorStreamCaptureUnjoined, 904, "the capture has a fork that was not joined") \
  X(hipErrorStreamCaptureIsolation, 905, "the dependency crosses the boundary of a capture") \
  X(hipErrorStreamCaptureImplicit, 906, "the null stream would depend on a capture") \
  X(hipErrorCapturedEvent, 907, "the event was last recorded in a capture") \
  X(hipErrorStreamCaptureWrongThread, 908, "the capture began on another thread") \
  X(hipErrorUnknown, 999, "unknown error")
// clang-format on
