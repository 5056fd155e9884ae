#include "cpu/executor/event_log.h"

#include "support/lanes.h"

#include <cstring>
#include <utility>

namespace cuweft::cpu {
namespace {

using abi::Event;
using abi::kWarpSize;
using abi::MemorySpace;

// Small enough to stay in the first-level cache beside the kernel's data.
constexpr size_t kBatchBytes = 8192;

} // namespace

void EventLog::bind(ClusterObserver *observer, unsigned block) {
  observer_ = observer;
  block_ = block;
  if (observer) {
    memory_.resize((kBatchBytes + Event::bytesFor(kWarpSize, abi::kServiceWords)) /
                   sizeof(uint64_t));
    context_.logLimit = start() + kBatchBytes;
    context_.filters = observer->filters();
  }
  context_.logEnd = start();
}

void EventLog::append(const Launch &launch, const abi::Site &site, Event event) {
  if (site.isAccess() && site.space == MemorySpace::Generic)
    appendToEachSpace(launch, site.words, event);
  else
    write(site.words, event);
  if (site.isUrgent()) deliver();
}

void EventLog::appendToEachSpace(const Launch &launch, unsigned words, Event event) {
  using abi::BlockValue;
  const auto value = [&](BlockValue which) { return context_.values[size_t(which)]; };
  const uint64_t threadBytes = value(BlockValue::LocalWindowBytes);
  const struct {
    MemorySpace space;
    uint64_t start, bytes, threadStride;
  } windows[] = {
      {MemorySpace::Shared, value(BlockValue::SharedWindow),
       launch.cluster.value_or(abi::Dim3{}).volume() * abi::kSharedStride, 0},
      {MemorySpace::Local, value(BlockValue::LocalMemory), launch.block.volume() * threadBytes,
       threadBytes},
      {MemorySpace::Local, abi::kLocalWindow, threadBytes, 0},
      {MemorySpace::Parameter, value(BlockValue::ParameterWindow), launch.parameters.size(), 0},
  };

  uint64_t *addresses = context_.serviceWords[0];
  LaneMask remaining = event.lanes;
  for (const auto &[space, start, bytes, threadStride] : windows) {
    event.lanes = 0;
    event.space = space;
    for (const unsigned lane : Lanes{remaining})
      if (addresses[lane] - start < bytes) {
        event.lanes |= laneBit(lane);
        addresses[lane] =
            uint32_t(addresses[lane] - start - (event.warp * kWarpSize + lane) * threadStride);
      }
    remaining &= ~event.lanes;
    if (event.lanes && space != MemorySpace::Parameter) write(words, event);
  }
  event.lanes = remaining;
  event.space = MemorySpace::Global;
  if (remaining) write(words, event);
}

void EventLog::write(unsigned words, Event event) {
  const bool isAlone = (event.lanes & (event.lanes - 1)) == 0;
  event.groups = isAlone ? 1 : kWarpSize;
  event.bytes = Event::bytesFor(event.groups, words);
  std::byte *const place = context_.logEnd;
  std::memcpy(place, &event, sizeof event);
  if (words && isAlone)
    std::memcpy(place + sizeof event, &context_.serviceWords[0][lowestLane(event.lanes)],
                sizeof(uint64_t));
  for (unsigned word = isAlone; word < words; ++word)
    std::memcpy(place + Event::bytesFor(event.groups, word), context_.serviceWords[word],
                sizeof(Event::Row));
  context_.logEnd += event.bytes;
  if (context_.logEnd > context_.logLimit) deliverAll();
}

void EventLog::deliverAll() {
  observer_->observe(block_, {start(), std::exchange(context_.logEnd, start())});
}

} // namespace cuweft::cpu
