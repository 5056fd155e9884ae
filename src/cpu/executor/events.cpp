#include "cpu/executor/events.h"

#include "cpu/executor/lanes.h"

namespace cuweft::cpu {

void deliverGenericAccess(ClusterObserver &observer, WarpEvent event, abi::BlockContext &context,
                          const Launch &launch) {
  using abi::BlockValue;
  using abi::MemorySpace;
  const auto value = [&](BlockValue which) { return context.values[size_t(which)]; };
  const uint64_t threadBytes = value(BlockValue::LocalWindowBytes);
  const struct {
    MemorySpace space;
    uint64_t start, bytes, threadStride;
  } windows[] = {
      {MemorySpace::Shared, value(BlockValue::SharedWindow),
       launch.cluster.value_or(abi::Dim3{}).volume() * abi::kSharedStride, 0},
      {MemorySpace::Local, value(BlockValue::LocalMemory), launch.block.volume() * threadBytes,
       threadBytes},
      {MemorySpace::Parameter, value(BlockValue::ParameterWindow), launch.parameters.size(), 0},
  };

  uint64_t *addresses = context.serviceWords[0];
  LaneMask remaining = event.lanes;
  for (const auto &[space, start, bytes, threadStride] : windows) {
    LaneMask inside = 0;
    for (unsigned lane = 0; lane < abi::kWarpSize; ++lane)
      inside |= LaneMask{addresses[lane] - start < bytes} << lane;
    event.lanes = inside & remaining;
    event.space = space;
    remaining &= ~inside;
    for (const unsigned lane : Lanes{event.lanes})
      addresses[lane] =
          uint32_t(addresses[lane] - start - (event.warp * abi::kWarpSize + lane) * threadStride);
    if (event.lanes && space != MemorySpace::Parameter) observer.observe(event);
  }
  event.lanes = remaining;
  event.space = MemorySpace::Global;
  if (remaining) observer.observe(event);
}

} // namespace cuweft::cpu
