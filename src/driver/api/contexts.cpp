#include "cpu/services/services.h"
#include "driver/api/api.h"
#include "driver/core/context.h"
#include "driver/core/host_thread.h"
#include "driver/core/lock.h"
#include "driver/memory/allocation.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"
#include "support/alignment.h"

#include <algorithm>
#include <bit>

namespace cuweft::driver {
namespace {

// A thread's local memory, stack included, is limited to 512 KiB less what the driver keeps.
constexpr size_t kMaxStackBytes = 523'712;

unsigned checkedFlags(unsigned flags) {
  requireFlags(flags, CU_CTX_FLAGS_MASK);
  require(std::popcount(flags & CU_CTX_SCHED_MASK) <= 1);
  return flags;
}

Context &primaryOf(CUdevice ordinal) {
  Device &device = Device::from(ordinal);
  if (!device.primaryContext) device.primaryContext = std::make_shared<Context>(device);
  return *device.primaryContext;
}

const Context &currentEvenIfReset() {
  const Context *current = Context::currentIfAny();
  return current && current->isPrimary() ? *current : Context::currentEvenIfSpoiled();
}

void endContext(Context &context) {
  const std::shared_ptr<Context> held = context.share();
  if (context.isActive()) context.drain();
  if (!context.isActive()) return;
  Capture::abandonAllIn(context);
  std::vector<std::shared_ptr<cpu::Memory>> memory = removeAllocationsOf(context);
  context.deactivate();
  releaseUnlocked(memory);
}

size_t &limitOf(const Context &context, CUlimit limit) {
  Context::State &state = context.state();
  if (limit == CU_LIMIT_MALLOC_HEAP_SIZE) return state.services->heapBytes;
  if (limit == CU_LIMIT_PRINTF_FIFO_SIZE) return state.services->printfBytes;
  require(unsigned(limit) < CU_LIMIT_MAX);
  require(state.limits.contains(limit), CUDA_ERROR_UNSUPPORTED_LIMIT);
  return state.limits[limit];
}

} // namespace

void api::cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  Context &primary = primaryOf(device);
  required(context) = primary.handle();
  primary.activate();
  ++Device::from(device).primaryRetains;
}

void api::cuDevicePrimaryCtxRelease(CUdevice device) {
  unsigned &retains = Device::from(device).primaryRetains;
  require(retains > 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--retains == 0) api::cuDevicePrimaryCtxReset(device);
}

void api::cuDevicePrimaryCtxReset(CUdevice device) {
  endContext(primaryOf(device));
  primaryOf(device).flags = 0;
}

void api::cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  requireFlags(flags, ~unsigned{CU_CTX_MAP_HOST});
  primaryOf(device).flags = checkedFlags(flags);
}

void api::cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  required(flags) = primaryOf(device).flags;
  required(active) = primaryOf(device).isActive();
}

void api::cuCtxCreate(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                      CUdevice device) {
  require(context);
  if (parameters) {
    require(parameters->numExecAffinityParams == 0, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
    if (parameters->cigParams) refuse("sharing a context with graphics");
  }
  const auto created = std::make_shared<Context>(Device::from(device));
  created->flags = checkedFlags(flags);
  created->activate();
  thisThread().contexts.push_back(created);
  *context = created->publish();
}

void api::cuCtxDestroy(CUcontext context) {
  require(context);
  const std::shared_ptr<Context> destroyed = Context::from(context).share();
  require(!destroyed->isPrimary(), CUDA_ERROR_INVALID_CONTEXT);
  destroyed->withdraw();
  endContext(*destroyed);
  if (Context::currentIfAny() == destroyed.get()) thisThread().contexts.pop_back();
}

void api::cuCtxAttach(CUcontext *context, unsigned flags) {
  require(flags == 0);
  required(context) = Context::current().handle();
  ++Context::current().attachments;
}

void api::cuCtxDetach(CUcontext context) {
  Context *const found = Context::find(context);
  if (!found || found->attachments == 0) return api::cuCtxDestroy(context);
  --found->attachments;
}

void api::cuCtxPushCurrent(CUcontext context) {
  require(context);
  thisThread().contexts.push_back(Context::from(context).share());
}

void api::cuCtxPopCurrent(CUcontext *context) {
  require(Context::currentIfAny(), CUDA_ERROR_INVALID_CONTEXT);
  setOptional(context, Context::currentIfAny()->handle());
  thisThread().contexts.pop_back();
}

void api::cuCtxSetCurrent(CUcontext context) {
  std::shared_ptr<Context> next = context ? Context::from(context).share() : nullptr;
  if (Context::currentIfAny()) thisThread().contexts.pop_back();
  if (next) thisThread().contexts.push_back(std::move(next));
}

void api::cuCtxGetCurrent(CUcontext *context) {
  const Context *current = Context::currentIfAny();
  required(context) = current ? current->handle() : nullptr;
}

void api::cuCtxGetDevice(CUdevice *device) { required(device) = currentEvenIfReset().device(); }

void api::cuCtxGetFlags(unsigned *flags) {
  const Context &context = currentEvenIfReset();
  required(flags) = context.flags | (context.isPrimary() ? CU_CTX_MAP_HOST : 0);
}

void api::cuCtxSetFlags(unsigned flags) { Context::current().flags = checkedFlags(flags); }

void api::cuCtxGetId(CUcontext context, unsigned long long *id) {
  required(id) = (context ? Context::from(context) : Context::currentEvenIfSpoiled()).state().id;
}

void api::cuCtxGetApiVersion(CUcontext context, unsigned *version) {
  const Context *asked = context ? Context::find(context) : Context::currentIfAny();
  require(asked && asked->isActive(), CUDA_ERROR_INVALID_CONTEXT);
  // The last version that changed what a context is.
  required(version) = 3020;
}

void api::cuCtxSynchronize() {
  Context &context = Context::current();
  Capture::forbidAnyIn(context);
  context.synchronize();
}

void api::cuCtxSetLimit(CUlimit limit, size_t value) {
  Capture::forbidUnsafeCall();
  Context &context = Context::current();
  // Running kernels read the limits.
  context.synchronize();
  const cpu::ContextServices &services = *context.state().services;
  switch (limit) {
  case CU_LIMIT_STACK_SIZE:
    require(value <= kMaxStackBytes);
    value = roundUp(value, 16);
    break;
  case CU_LIMIT_MALLOC_HEAP_SIZE: require(!services.heapUsed()); break;
  case CU_LIMIT_PRINTF_FIFO_SIZE: require(!services.printfUsed()); break;
  case CU_LIMIT_MAX_L2_FETCH_GRANULARITY: require(value <= 128); break;
  case CU_LIMIT_PERSISTING_L2_CACHE_SIZE:
    require(value <= size_t(attributeOf(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE)));
    break;
  default: break;
  }
  limitOf(context, limit) = value;
}

void api::cuCtxGetLimit(size_t *value, CUlimit limit) {
  required(value) = limitOf(Context::current(), limit);
}

void api::cuCtxSetCacheConfig(CUfunc_cache config) {
  Capture::forbidUnsafeCall();
  require(unsigned(config) <= CU_FUNC_CACHE_PREFER_EQUAL);
  Context::current().state().cacheConfig = config;
}

void api::cuCtxGetCacheConfig(CUfunc_cache *config) {
  required(config) = Context::current().state().cacheConfig;
}

// As on every GPU since Maxwell, the banks have one size.
void api::cuCtxSetSharedMemConfig(CUsharedconfig config) {
  Context::current();
  require(unsigned(config) <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
}

void api::cuCtxGetSharedMemConfig(CUsharedconfig *config) {
  Context::current();
  required(config) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
}

void api::cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  Context::current();
  setOptional(least, Stream::kLeastPriority);
  setOptional(greatest, Stream::kGreatestPriority);
}

void api::cuCtxResetPersistingL2Cache() { Context::current(); }

void api::cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  require(flags == 0);
  Context::current().enablePeer(Context::from(peer));
}

void api::cuCtxDisablePeerAccess(CUcontext peer) {
  Context::current().disablePeer(Context::from(peer));
}

} // namespace cuweft::driver
