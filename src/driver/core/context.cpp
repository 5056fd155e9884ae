#include "driver/core/context.h"

#include "cpu/memory/heap.h"
#include "cpu/services/services.h"
#include "driver/core/host_thread.h"

#include <algorithm>

namespace cuweft::driver {

Context *Context::currentIfAny() {
  const auto &contexts = thisThread().contexts;
  return contexts.empty() ? nullptr : contexts.back().get();
}

Context &Context::currentEvenIfSpoiled() {
  Context *context = currentIfAny();
  require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  require(context->isActive(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *context;
}

Context &Context::current() {
  Context &context = currentEvenIfSpoiled();
  context.requireUsable();
  return context;
}

Context &Context::fromOrCurrent(CUcontext handle) { return handle ? from(handle) : current(); }

Context::State &Context::state() const {
  require(isActive(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *state_;
}

void Context::requireUsable() const {
  if (const CUresult error = *state().stickyError) fail(error);
}

void Context::activate() {
  if (isActive()) return;
  state_ = std::make_unique<State>();
  state_->services = std::make_shared<cpu::ContextServices>(device());
  state_->limits = {
      {CU_LIMIT_STACK_SIZE, 1024},

      {CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT, 2048},
      {CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 64},
      {CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 0},
  };
  theDriver().activeContexts.push_back(this);
}

void Context::deactivate() {

  for (Context *other : theDriver().activeContexts)
    if (std::erase(other->state_->peers, this)) other->updateAccessTo(device());
  std::erase(theDriver().activeContexts, this);
  for (const Context *peer : state_->peers) updateAccessTo(peer->device());

  withdrawAllOf(*this);
  state_.reset();
}

std::vector<TaskPtr> Context::pendingWork() const {
  std::vector<TaskPtr> tasks = {state().barrier};
  for (const std::shared_ptr<StreamTail> &tail : state_->busyStreams) tasks.push_back(tail->task);
  std::erase_if(tasks, isSettled);
  return tasks;
}

void Context::follow(const TaskPtr &task) {
  TaskPtr &barrier = state().barrier;
  barrier = isSettled(barrier) ? task : addTask(newQueue(), std::array{barrier, task}, nullptr);
}

void Context::drain() {
  const std::shared_ptr<cpu::ContextServices> services = state().services;
  for (const TaskPtr &task : pendingWork()) waitFor(task);
  services->flushOutput();
}

void Context::synchronize() {
  const std::shared_ptr<Context> self = share();
  requireUsable();
  drain();
  requireUsable();
}

void Context::enablePeer(Context &peer) {
  require(peer.isActive(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  require(peer.device() != device(), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  require(std::ranges::count(state().peers, &peer) == 0, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  state_->peers.push_back(&peer);
  updateAccessTo(peer.device());
}

void Context::disablePeer(Context &peer) {
  // Kernels that were launched with access must not lose it.
  drain();
  require(std::erase(state().peers, &peer) > 0, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  updateAccessTo(peer.device());
}

// The contexts of a device share its view of memory, so it has the access that any of them has.
void Context::updateAccessTo(int owner) const {
  const bool isEnabled =
      std::ranges::any_of(theDriver().activeContexts, [&](const Context *context) {
        return context->device() == device() &&
               std::ranges::count(context->state_->peers, owner, &Context::device) > 0;
      });
  cpu::Heap::standard(cpu::MemoryKind::Device, owner)
      ->setPeerAccess(device(), isEnabled ? cpu::Access::ReadWrite : cpu::Access::None);
}

} // namespace cuweft::driver
