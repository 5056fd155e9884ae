#include "driver/code/occupancy.h"

#include "cpu/base/device_model.h"
#include "support/alignment.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

constexpr int kPortableClusterBlocks = 8;
// The kilobytes of a multiprocessor's cache that can be set aside as shared memory.
constexpr uint64_t kCarveouts[] = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228};

uint64_t sharedBytesPerMultiprocessor(const Function &function, uint64_t blockBytes) {
  const uint64_t most = attributeOf(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  const int percent = function.attributes.get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  if (percent == CU_SHAREDMEM_CARVEOUT_DEFAULT) return most;
  const uint64_t wanted = std::max(most * percent / 100, blockBytes);
  const uint64_t *carveout = std::ranges::lower_bound(kCarveouts, divideRoundingUp(wanted, 1024));
  return carveout == std::end(kCarveouts) ? most : *carveout * 1024;
}

} // namespace

int residentBlocks(const Function &function, uint64_t blockThreads, size_t dynamicSharedBytes) {
  const auto own = [&](CUfunction_attribute attribute) {
    return uint64_t(function.attributes.get(attribute));
  };
  if (blockThreads > abi::kMaxBlockThreads ||
      dynamicSharedBytes > own(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
    return 0;

  const uint64_t sharedBytes = own(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + dynamicSharedBytes;
  const uint64_t carveout =
      sharedBytesPerMultiprocessor(function, cpu::Occupancy::sharedBytesTaken(sharedBytes));
  return int(cpu::Occupancy(blockThreads, own(CU_FUNC_ATTRIBUTE_NUM_REGS), sharedBytes, carveout)
                 .blocks());
}

int largestCluster(const Function &function) {
  return function.attributes.get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
             ? abi::kMaxClusterBlocks
             : kPortableClusterBlocks;
}

} // namespace cuweft::driver
