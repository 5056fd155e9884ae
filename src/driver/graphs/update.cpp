#include "driver/graphs/update.h"

#include "driver/code/launch.h"
#include "driver/memory/transfers.h"

#include <tuple>

namespace cuweft::driver {
namespace {

// Null for the host's memory.
const Device *deviceOf(const Reach &memory) {
  return memory.isHostVisible() ? nullptr : &Device::from(memory.allocation->device);
}

bool staysOnDevice(const Reach &old, const Reach &newer) {
  return !deviceOf(old) || !deviceOf(newer) || deviceOf(old) == deviceOf(newer);
}

// The types of memory count as the program states them. A copy of several rows cannot change.
bool canBecome(const Copy &old, const Copy &newer) {
  const auto fixedPart = [](const Copy &copy) {
    const CUDA_MEMCPY3D &p = copy.parameters();
    const auto rows = std::tuple(copy.source().data, copy.destination().data, p.WidthInBytes,
                                 p.Height, p.Depth, p.srcPitch, p.dstPitch);
    return std::tuple(p.srcMemoryType, p.dstMemoryType,
                      p.Height * p.Depth == 1 ? std::nullopt : std::optional(rows));
  };
  return fixedPart(old) == fixedPart(newer) && staysOnDevice(old.source(), newer.source()) &&
         staysOnDevice(old.destination(), newer.destination());
}

bool canBecome(const Fill &old, const Fill &newer) {
  const auto fixedPart = [](const CUDA_MEMSET_NODE_PARAMS &fill) {
    return fill.height == 1
               ? std::array<size_t, 4>()
               : std::array<size_t, 4>{fill.width, fill.height, fill.pitch, fill.elementSize};
  };
  return fixedPart(old.parameters()) == fixedPart(newer.parameters()) &&
         staysOnDevice(old.destination(), newer.destination());
}

CUgraphExecUpdateResult judgeLaunch(const KernelLaunch &old, const KernelLaunch &newer,
                                    unsigned long long flags) {
  const auto priorityOf = [](const KernelLaunch &launch) {
    return launch.attributes().get(CU_LAUNCH_ATTRIBUTE_PRIORITY).priority;
  };
  if (&old.function().context() != &newer.function().context())
    return CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED;
  if (old.isCooperative() != newer.isCooperative() ||
      (flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY &&
       priorityOf(old) != priorityOf(newer)))
    return CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED;
  return CU_GRAPH_EXEC_UPDATE_SUCCESS;
}

template <class T> bool areBoth(const Operation &one, const Operation &other) {
  return dynamic_cast<const T *>(&one) && dynamic_cast<const T *>(&other);
}

} // namespace

CUgraphExecUpdateResult judgeUpdate(const Operation &old, const Operation &newer,
                                    unsigned long long flags) {
  if (areBoth<KernelLaunch>(old, newer))
    return judgeLaunch(old.as<KernelLaunch>(), newer.as<KernelLaunch>(), flags);
  const bool isRefused =
      (areBoth<Copy>(old, newer) && !canBecome(old.as<Copy>(), newer.as<Copy>())) ||
      (areBoth<Fill>(old, newer) && !canBecome(old.as<Fill>(), newer.as<Fill>()));
  return isRefused ? CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED : CU_GRAPH_EXEC_UPDATE_SUCCESS;
}

} // namespace cuweft::driver
