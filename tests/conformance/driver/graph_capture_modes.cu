// Which calls each capture mode forbids, joins between captures, and ending a capture in the wrong place.
// flags: -lcuda
#include <atomic>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <thread>
#include <unistd.h>

const char *nameOf(CUresult result) {
  const char *name = "unknown";
  cuGetErrorName(result, &name);
  return name;
}
#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, nameOf(__VA_ARGS__))

CUstream stream, other;
CUevent event;
CUdeviceptr memory;
CUgraphExec executable;

template <class Action> void capturing(CUstreamCaptureMode mode, Action action) {
  cuStreamBeginCapture(stream, mode);
  cuMemsetD8Async(memory, 0, 4, stream);
  action();
  CUgraph graph;
  printf("  end: %s\n", nameOf(cuStreamEndCapture(stream, &graph)));
}
#define GLOBAL(...) capturing(CU_STREAM_CAPTURE_MODE_GLOBAL, [&] { __VA_ARGS__; })

int main() {
  cudaFree(nullptr);
  CUcontext context;
  CUgraph graph;
  CUdeviceptr more;
  CUstreamCaptureStatus status;
  float ms;
  cuCtxGetCurrent(&context);
  cuStreamCreate(&stream, 0);
  cuStreamCreate(&other, CU_STREAM_NON_BLOCKING);
  cuEventCreate(&event, 0);
  cuMemAlloc(&memory, 16);
  cuGraphCreate(&graph, 0);
  cuGraphInstantiate(&executable, graph, 0);
  const auto elsewhere = [&](auto action) { std::thread([&] { cuCtxSetCurrent(context); action(); }).join(); };

  GLOBAL(SHOW(cuStreamWaitEvent(stream, event, 0)));
  cuEventRecord(event, other);
  cuEventSynchronize(event);
  GLOBAL(SHOW(cuStreamWaitEvent(stream, event, 0)));
  GLOBAL(SHOW(cuStreamSynchronize(other)));
  GLOBAL(SHOW(cuStreamQuery(other)));
  GLOBAL(SHOW(cuEventQuery(event)));
  GLOBAL(SHOW(cuEventSynchronize(event)));
  GLOBAL(SHOW(cuEventElapsedTime(&ms, event, event)));
  GLOBAL(SHOW(cuMemsetD8Async(memory, 0, 4, other)));
  GLOBAL(SHOW(cuMemAllocAsync(&more, 16, other)));
  GLOBAL(SHOW(cuStreamIsCapturing(nullptr, &status)));
  GLOBAL(SHOW(cuGraphLaunch(executable, stream)));
  GLOBAL(SHOW(cuMemFreeAsync(memory, stream)));
  GLOBAL(SHOW(cuMemsetD8Async(memory, 0, 4096, stream)));
  GLOBAL(elsewhere([&] { SHOW(cuMemAlloc(&more, 16)); }));
  capturing(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, [&] { elsewhere([&] { SHOW(cuMemAlloc(&more, 32)); }); });
  GLOBAL(elsewhere([&] { SHOW(cuStreamEndCapture(stream, &graph)); }));
  GLOBAL(cuEventRecord(event, stream); cuStreamWaitEvent(other, event, 0); SHOW(cuStreamEndCapture(other, &graph)));
  GLOBAL(cuEventRecord(event, stream); cuStreamWaitEvent(other, event, 0));
  SHOW(cuEventQuery(event));
  SHOW(cuStreamWaitEvent(other, event, 0));
  GLOBAL(cuStreamBeginCapture(other, CU_STREAM_CAPTURE_MODE_RELAXED); cuEventRecord(event, stream);
         SHOW(cuStreamWaitEvent(other, event, 0)); SHOW(cuStreamEndCapture(other, &graph)));
  SHOW(cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_EXTERNAL));
}
