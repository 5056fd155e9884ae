// The runtime calls that a kernel may make. abi/nested_launch.h says how launches work.
// Queued work runs one piece at a time and in order, so streams and events have nothing to do.
#pragma once

#include "abi/nested_launch.h"

#include <cuda_runtime_api.h>

extern "C" {
cuweft::abi::LaunchQueue CUWEFT_LAUNCH_QUEUE;

void *malloc(size_t bytes);
void free(void *memory);
void __assertfail(const char *message, const char *file, unsigned line, const char *function,
                  size_t characterSize);
}

namespace cuweft::libdevice {

using abi::LaunchQueue;

inline abi::QueueState &queueState() {
  if (!CUWEFT_LAUNCH_QUEUE.state.isOpen)
    __assertfail("a kernel that calls the runtime is launched by the runtime, outside any graph",
                 "cuweft", 0, "dynamic parallelism", 1);
  return CUWEFT_LAUNCH_QUEUE.state;
}

template <class Count> Count take(Count &count, Count amount) {
  return __atomic_fetch_add(&count, amount, __ATOMIC_RELAXED);
}

inline unsigned long long rankInGrid() {
  unsigned long long rank = 0;
#define CUWEFT_NEST(index, axis)                                                                   \
  rank = rank * __nvvm_read_ptx_sreg_n##index##_##axis() + __nvvm_read_ptx_sreg_##index##_##axis()
  CUWEFT_NEST(ctaid, z), CUWEFT_NEST(ctaid, y), CUWEFT_NEST(ctaid, x);
  CUWEFT_NEST(tid, z), CUWEFT_NEST(tid, y), CUWEFT_NEST(tid, x);
#undef CUWEFT_NEST
  return rank;
}

// Null if the thread has none of its own. The runtime clears the entries that a grid used.
inline cudaError_t *ownError() {
  const unsigned count = __atomic_load_n(&queueState().errors, __ATOMIC_RELAXED);
  for (unsigned i = 0; i < count && i < LaunchQueue::kErrors; ++i) {
    LaunchQueue::LastError &entry = CUWEFT_LAUNCH_QUEUE.errors[i];
    if (__atomic_load_n(&entry.thread, __ATOMIC_RELAXED) == rankInGrid() + 1) return &entry.error;
  }
  return nullptr;
}

[[gnu::noinline]] inline cudaError_t fail(cudaError_t error) {
  if (cudaError_t *own = ownError()) return *own = error;
  const unsigned index = take(queueState().errors, 1u);
  if (index >= LaunchQueue::kErrors) return queueState().errorOfOthers = error;
  LaunchQueue::LastError &entry = CUWEFT_LAUNCH_QUEUE.errors[index];
  __atomic_store_n(&entry.thread, rankInGrid() + 1, __ATOMIC_RELAXED);
  return entry.error = error;
}

template <class Value> cudaError_t answer(Value *to, Value value) {
  if (!to) return fail(cudaErrorInvalidValue);
  *to = value;
  return cudaSuccess;
}

inline bool fits(dim3 size, dim3 largest) {
  return size.x - 1 < largest.x && size.y - 1 < largest.y && size.z - 1 < largest.z;
}

inline cudaError_t enqueue(const void *kernel, const void *arguments, dim3 grid, dim3 block,
                           unsigned sharedBytes, cudaStream_t stream) {
  if (!kernel) return fail(cudaErrorInvalidDeviceFunction);
  if (!fits(grid, {INT_MAX, 65535, 65535}) || !fits(block, {1024, 1024, 64}) ||
      block.x * block.y * block.z > 1024 || sharedBytes > 48 << 10)
    return fail(cudaErrorInvalidConfiguration);
  const unsigned index = take(queueState().launches, 1u);
  if (index >= LaunchQueue::kLaunches) return fail(cudaErrorLaunchPendingCountExceeded);
  const char *const start = CUWEFT_LAUNCH_QUEUE.arguments;
  const unsigned argumentsAt = arguments ? static_cast<const char *>(arguments) - start : 0;
  abi::QueuedLaunch &launch = CUWEFT_LAUNCH_QUEUE.launches[index];
  launch = {static_cast<const abi::KernelName *>(kernel),
            grid,
            block,
            sharedBytes,
            argumentsAt,
            stream == cudaStreamTailLaunch,
            0};
  // The child may start at once, and must see all that this thread has written.
  __nvvm_membar_sys();
  __atomic_store_n(&launch.parent, unsigned(__nvvm_read_ptx_sreg_gridid()) | 1u << 31,
                   __ATOMIC_RELAXED);
  return cudaSuccess;
}

inline void *reserveArguments(size_t bytes) {
  constexpr size_t kAlignment = 64;
  const unsigned long long size = (bytes + kAlignment - 1) & -kAlignment;
  const unsigned long long at = take(queueState().argumentBytes, size);
  if (at + size <= LaunchQueue::kArgumentBytes) return CUWEFT_LAUNCH_QUEUE.arguments + at;
  fail(cudaErrorLaunchPendingCountExceeded);
  return nullptr;
}

// A copy, or a fill if it has no source.
struct Transfer {
  cudaPitchedPtr to, from;
  cudaExtent extent;
  int value;
};

inline char *byteAt(const cudaPitchedPtr &memory, size_t x, size_t y, size_t z) {
  return static_cast<char *>(memory.ptr) + (z * memory.ysize + y) * memory.pitch + x;
}

// The host's calls cannot reach memory from a kernel's malloc, so a kernel does the work.
extern "C" [[clang::nvptx_kernel]] void __cuweft_transfer(Transfer transfer) {
  const auto [width, height, depth] = transfer.extent;
  const size_t threads = size_t(__nvvm_read_ptx_sreg_nctaid_x()) * __nvvm_read_ptx_sreg_ntid_x();
  for (size_t i = rankInGrid(); i < width * height * depth; i += threads) {
    const size_t x = i % width, y = i / width % height, z = i / width / height;
    *byteAt(transfer.to, x, y, z) =
        transfer.from.ptr ? *byteAt(transfer.from, x, y, z) : char(transfer.value);
  }
}

inline cudaError_t enqueue(const Transfer &transfer, cudaStream_t stream) {
  constexpr unsigned kThreads = 256, kMostBlocks = 1024;
  const auto [width, height, depth] = transfer.extent;
  const size_t blocks = (width * height * depth + kThreads - 1) / kThreads;
  if (blocks == 0) return cudaSuccess;
  if (!transfer.to.ptr) return fail(cudaErrorInvalidValue);
  auto *const arguments = static_cast<Transfer *>(reserveArguments(sizeof transfer));
  if (!arguments) return cudaErrorLaunchPendingCountExceeded;
  *arguments = transfer;
  return enqueue(reinterpret_cast<const void *>(__cuweft_transfer), arguments,
                 blocks < kMostBlocks ? blocks : kMostBlocks, kThreads, 0, stream);
}

inline cudaPitchedPtr rows(const void *memory, size_t pitch) {
  return {const_cast<void *>(memory), pitch, 0, 0};
}

inline cudaError_t copy(const Transfer &transfer, cudaMemcpyKind kind, cudaStream_t stream) {
  if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection);
  return transfer.from.ptr ? enqueue(transfer, stream) : fail(cudaErrorInvalidValue);
}

// Any handle will do that is none of the special ones.
template <class Handle> cudaError_t create(Handle *handle) {
  return answer(handle, reinterpret_cast<Handle>(0x100));
}

extern "C" {

void *cudaGetParameterBuffer(size_t, size_t bytes) { return reserveArguments(bytes); }

cudaError_t cudaLaunchDevice(void *kernel, void *arguments, dim3 grid, dim3 block,
                             unsigned sharedBytes, cudaStream_t stream) {
  return enqueue(kernel, arguments, grid, block, sharedBytes, stream);
}

cudaError_t cudaPeekAtLastError() {
  const cudaError_t *own = ownError();
  return own ? *own : queueState().errorOfOthers;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  if (cudaError_t *own = ownError()) *own = cudaSuccess;
  return error;
}

[[gnu::noinline]] const char *cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define __CUWEFT_ERROR(name, value, text)                                                          \
  case name: return #name;
#include <cuweft/runtime/errors.inc>
#undef __CUWEFT_ERROR
  }
  return "unrecognized error code";
}

[[gnu::noinline]] const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define __CUWEFT_ERROR(name, value, text)                                                          \
  case name: return text;
#include <cuweft/runtime/errors.inc>
#undef __CUWEFT_ERROR
  }
  return cudaGetErrorName(error);
}

cudaError_t cudaRuntimeGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaGetDevice(int *device) { return answer(device, queueState().device); }

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  if (device != queueState().device) return fail(cudaErrorInvalidDevice);
  if (attribute <= 0 || attribute >= cudaDevAttrMax) return fail(cudaErrorInvalidValue);
  return answer(value, queueState().attributes[attribute]);
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  if (unsigned(limit) > cudaLimitDevRuntimePendingLaunchCount)
    return fail(cudaErrorUnsupportedLimit);
  return answer(value, size_t(queueState().limits[limit]));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) { return create(stream); }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return flags & cudaEventDisableTiming ? create(event) : fail(cudaErrorInvalidValue);
}

cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t, unsigned) { return cudaSuccess; }

// Inlined, an allocation that is not used would be dropped, and its failure with it.
[[gnu::noinline]] cudaError_t cudaMalloc(void **memory, size_t bytes) {
  if (!memory) return fail(cudaErrorInvalidValue);
  *memory = bytes ? malloc(bytes) : nullptr;
  return *memory || !bytes ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

cudaError_t cudaFree(void *memory) {
  free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy({rows(to, toPitch), rows(from, fromPitch), {width, height, 1}, 0}, kind, stream);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *wanted, cudaStream_t stream) {
  if (!wanted || wanted->srcArray || wanted->dstArray) return fail(cudaErrorInvalidValue);
  const auto from = [](cudaPitchedPtr memory, cudaPos at) {
    memory.ptr = byteAt(memory, at.x, at.y, at.z);
    return memory;
  };
  return copy({from(wanted->dstPtr, wanted->dstPos), from(wanted->srcPtr, wanted->srcPos),
               wanted->extent, 0},
              wanted->kind, stream);
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(memory, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2DAsync(void *memory, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync(rows(memory, pitch), value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return enqueue({memory, {}, extent, value}, stream);
}

} // extern "C"

} // namespace cuweft::libdevice
