// Streams, events and graphs. Their handles are CUDA's own.
#include "status.h"

using hip_nvidia::check;

static_assert(hipStreamNonBlocking == cudaStreamNonBlocking);
static_assert(hipEventBlockingSync == cudaEventBlockingSync &&
              hipEventDisableTiming == cudaEventDisableTiming);
static_assert(int(hipStreamCaptureModeGlobal) == cudaStreamCaptureModeGlobal &&
              int(hipStreamCaptureModeThreadLocal) == cudaStreamCaptureModeThreadLocal &&
              int(hipStreamCaptureModeRelaxed) == cudaStreamCaptureModeRelaxed);

hipError_t hipStreamCreate(hipStream_t* stream) { return check(cudaStreamCreate(stream)); }

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return check(cudaStreamCreateWithFlags(stream, flags));
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  return check(cudaStreamCreateWithPriority(stream, flags, priority));
}

hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
  return check(cudaStreamGetPriority(stream, priority));
}

// HIP drains a stream before it destroys it, and CUDA does not.
hipError_t hipStreamDestroy(hipStream_t stream) {
  cudaError_t drained = cudaStreamSynchronize(stream);
  TRY(cudaStreamDestroy(stream));
  return check(drained);
}

hipError_t hipStreamSynchronize(hipStream_t stream) { return check(cudaStreamSynchronize(stream)); }

hipError_t hipStreamQuery(hipStream_t stream) { return check(cudaStreamQuery(stream)); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return check(cudaStreamWaitEvent(stream, event, flags));
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
  return check(cudaLaunchHostFunc(stream, function, data));
}

hipError_t hipEventCreate(hipEvent_t* event) { return check(cudaEventCreate(event)); }

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return check(cudaEventCreateWithFlags(event, flags));
}

hipError_t hipEventDestroy(hipEvent_t event) { return check(cudaEventDestroy(event)); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return check(cudaEventRecord(event, stream));
}

hipError_t hipEventQuery(hipEvent_t event) { return check(cudaEventQuery(event)); }

hipError_t hipEventSynchronize(hipEvent_t event) { return check(cudaEventSynchronize(event)); }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  return check(cudaEventElapsedTime(milliseconds, start, stop));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  return check(cudaStreamBeginCapture(stream, cudaStreamCaptureMode(mode)));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  return check(cudaStreamEndCapture(stream, graph));
}

// CUDA no longer gives a log or the node at fault.
hipError_t hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph,
                               hipGraphNode_t* error_node, char* log, size_t log_size) {
  if (error_node) *error_node = nullptr;
  if (log && log_size > 0) *log = '\0';
  return check(cudaGraphInstantiateWithFlags(executable, graph, 0));
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
  return check(cudaGraphLaunch(executable, stream));
}

hipError_t hipGraphDestroy(hipGraph_t graph) { return check(cudaGraphDestroy(graph)); }

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  return check(cudaGraphExecDestroy(executable));
}
