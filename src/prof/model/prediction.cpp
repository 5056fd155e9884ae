#include "prof/model/prediction.h"

#include "cpu/occupancy.h"
#include "prof/model/hardware.h"

namespace cuweft::prof {
namespace {

using namespace h100;

Tally<Bound, double> throughputBounds(const Demand &demand, const LaunchShape &shape,
                                      double dramSectors) {
  // The multiprocessor with the most blocks finishes last.
  const uint64_t blocks = shape.grid.volume();
  const double cycleTime =
      double(divideRoundingUp(blocks, kMultiprocessors)) / double(blocks) / kCyclesPerNanosecond;
  const auto flow = [&](Flow which) { return double(demand.traffic[which]); };

  Tally<Bound, double> bounds;
  bounds[Bound::Dram] = dramSectors * kDramSectorTime;
  bounds[Bound::L2] = std::max(flow(Flow::L2ReadSectors) * kReadSectorTime,
                               flow(Flow::L2ReadLines) * kReadLineTime) +
                      std::max(flow(Flow::L2WriteSectors) * kWriteSectorTime,
                               flow(Flow::L2WriteLines) * kWriteLineTime);
  bounds[Bound::L1] =
      (flow(Flow::L1Lines) + double(demand.wavefronts) + demand.unitCycles[Unit::Shuffle]) *
      cycleTime;
  bounds[Bound::Atomics] = double(demand.atomicSectors) * kAtomicSectorTime;
  bounds[Bound::Issue] = double(demand.issues) / kSchedulers * cycleTime;
  bounds[Bound::Arithmetic] = std::ranges::max(demand.unitCycles.values) * cycleTime;
  return bounds;
}

double dramSectorsOf(const Demand &demand) {
  const auto dirtied = double(demand.traffic[Flow::DirtiedSectors]);
  const double written = std::max(0.0, dirtied - double(kUnwrittenBytes) / kSectorBytes);
  // A sector that is only partly stored must be read before it can be written.
  const double stored =
      double(demand.traffic[Flow::StoredBytes]) / kSectorBytes + double(demand.atomicSectors);
  const double completed = std::clamp(dirtied - stored, 0.0, written);
  return double(demand.traffic[Flow::DramReadSectors]) + written + completed;
}

} // namespace

void Demand::operator+=(const Demand &other) {
  traffic += other.traffic;
  unitCycles += other.unitCycles;
  issues += other.issues;
  wavefronts += other.wavefronts;
  atomicSectors += other.atomicSectors;
}

double busyTime(const Demand &demand, const LaunchShape &shape) {
  const uint64_t sectors =
      demand.traffic[Flow::DramReadSectors] + demand.traffic[Flow::DirtiedSectors];
  return std::ranges::max(throughputBounds(demand, shape, double(sectors)).values);
}

void predict(KernelProfile &launch, const Demand &demand, const Chains &chains) {
  const LaunchShape &shape = launch.shape;
  const cpu::Occupancy occupancy(shape.block.volume(), shape.registers,
                                 shape.staticSharedBytes + shape.dynamicSharedBytes);
  const uint64_t waves = divideRoundingUp(
      shape.grid.volume(), kMultiprocessors * std::max<uint64_t>(occupancy.blocks(), 1));
  const double dramSectors = dramSectorsOf(demand);

  auto &bounds = launch.bounds = throughputBounds(demand, shape, dramSectors);
  bounds[Bound::Blocks] = double(shape.grid.volume()) * kBlockTime;
  bounds[Bound::Latency] = double(waves) * chains.blockCycles / kCyclesPerNanosecond;
  bounds[Bound::Atomics] =
      std::max(bounds[Bound::Atomics], double(chains.contendedAtomics) * kContendedAtomicTime);
  launch.dramBytes = dramSectors * kSectorBytes;
  launch.predictedNanoseconds = kLaunchTime + std::ranges::max(bounds.values);
  bounds[Bound::Launch] = kLaunchTime;
}

} // namespace cuweft::prof
