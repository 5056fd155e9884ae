#include "mpi/buffers.h"

#include "cpu/memory/address_space.h"
#include "driver/core/host_thread.h"
#include "driver/core/lock.h"
#include "driver/memory/allocation.h"
#include "platform/threads.h"
#include "support/environment.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuweft::mpi {
namespace {

using abi::Region;
using driver::Allocation;

[[noreturn]] void stop(const std::string &call, const std::string &reason) {
  printMessage(fmt::format("error: {} {}", call, reason));
  std::fflush(nullptr);
  std::abort();
}

std::shared_ptr<const Allocation> allocationOf(uintptr_t pointer) {
  const driver::Locked locked;
  const Allocation *allocation = driver::findAllocation(pointer);
  return allocation ? allocation->shared_from_this() : nullptr;
}

// Unless it is partial, the call is sure to use just these bytes.
Region regionOf(const Buffer &buffer, const TypeQueries &types, const Arguments &arguments,
                uint64_t bytesLeft) {
  Region region{buffer.isWritten ? Region::Use::Write : Region::Use::Read,
                arguments[buffer.parameter], bytesLeft};
  region.isPartial = true;
  if (!buffer.count || !buffer.type) return region;
  const int64_t count = int(arguments[*buffer.count]);
  if (count <= 0) return {};

  const uintptr_t type = arguments[*buffer.type];
  int64_t size = 0, stride = 0, offset = 0, span = 0;
  if (types.size(type, &size) || types.extent(type, &offset, &stride) ||
      types.trueExtent(type, &offset, &span) || stride < 0)
    return region;
  region.start += offset;
  region.rowBytes = (count - 1) * stride + span;
  // The ranks that stand for nobody and for anybody are negative.
  region.isPartial = buffer.isOptional || int64_t(region.rowBytes) != count * size || offset ||
                     (buffer.peer && int(arguments[*buffer.peer]) < 0);
  return region;
}

// To a tool, the call is a library's work in no stream, which the host waits for.
void showToTool(const abi::LibraryWork &work) {
  const auto observer = [&] {
    const driver::Locked locked;
    return driver::activeTool->queued({.kind = driver::TaskFacts::Kind::Library, .library = &work},
                                      {});
  }();
  observer->begin();
  observer->end();
  observer->awaiting(programHasOneThread);
  observer->awaited();
}

// cudaMemset and some copies return before they are done. They are so quick on a GPU that programs
// get away with not waiting, which they do not for a kernel.
void awaitCopiesAndFills() {
  const driver::Locked locked;
  const driver::Context *context = driver::Context::currentIfAny();
  if (context && context->isActive() && !driver::thisThread().isInCallback)
    driver::waitFor(context->state().lastSynchronousTransfer);
}

// Null unless the bytes are all there.
std::byte *locate(const Allocation &allocation, uintptr_t pointer, uint64_t bytes) try {
  const driver::Locked locked;
  return allocation.locate(pointer, bytes, cpu::Access::Read);
} catch (const driver::Failure &) {
  return nullptr;
}

} // namespace

void exposeBuffers(const std::string &call, const Signature &signature, const TypeQueries &types,
                   Arguments &arguments) {
  if (driver::theDriver().phase != driver::Driver::Phase::Initialized) return;
  for (const auto &[parameter, name] : signature.hostPointers)
    if (const auto allocation = allocationOf(arguments[parameter]);
        allocation && !allocation->isHostVisible())
      stop(call, fmt::format("cannot take device memory for its {}", name));

  abi::LibraryWork work{call};
  for (const Buffer &buffer : signature.buffers) {
    uintptr_t &pointer = arguments[buffer.parameter];
    const auto allocation = allocationOf(pointer);
    if (allocation ? allocation->isHostVisible() : !cpu::isInArena(pointer)) continue;
    const uint64_t left = allocation ? allocation->start + allocation->bytes - pointer : 0;
    const Region region = regionOf(buffer, types, arguments, left);
    const bool isUsed = !region.isPartial && !region.isEmpty();
    if (!allocation) {
      if (isUsed) stop(call, fmt::format("was given {:#x}, which is in no allocation", pointer));
      continue;
    }
    // A message may be shorter than the room that is offered for it.
    const uint64_t needed = isUsed && !buffer.isWritten ? region.rowBytes : 1;
    const std::byte *data = locate(*allocation, pointer, needed);
    if (!data)
      stop(call, fmt::format("reads {} bytes from offset {} of a device allocation of {} bytes",
                             needed, pointer - allocation->start, allocation->bytes));
    pointer = reinterpret_cast<uintptr_t>(data);
    work.regions.push_back(region);
  }
  if (work.regions.empty()) return;
  if (driver::activeTool) showToTool(work);
  awaitCopiesAndFills();
}

} // namespace cuweft::mpi
