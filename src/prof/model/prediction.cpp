#include "prof/model/prediction.h"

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

// Only so many blocks are resident, so the time that each takes limits how fast they get done.
double latencyBound(const LaunchShape &shape, double blockCycles, double readSectors,
                    double dramSectors) {
  const cpu::Occupancy occupancy(shape.block.volume(), shape.registers,
                                 shape.staticSharedBytes + shape.dynamicSharedBytes);
  const auto waves = double(divideRoundingUp(
      shape.grid.volume(), kMultiprocessors * std::max<uint64_t>(occupancy.blocks(), 1)));
  const double turnover = kTurnoverTime + kWarpTurnoverTime * double(occupancy.blockWarps);
  const double unloaded = waves * blockCycles / kCyclesPerNanosecond + (waves - 1) * turnover;
  if (!readSectors) return unloaded;

  // Writes hold up loads only in the blocks that have any to wait for.
  const double waitingShare = std::min(1.0, readSectors / double(shape.grid.volume()));
  const double alternating = 2 * std::min(readSectors, dramSectors - readSectors);
  const double queued = kQueuedShare * dramSectors + kMixedQueuedShare * alternating;
  return unloaded + waitingShare * (waves * kStragglerTime + queued * kDramSectorTime);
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
  const double dramSectors = dramSectorsOf(demand);

  auto &bounds = launch.bounds = throughputBounds(demand, shape, dramSectors);
  bounds[Bound::Blocks] = double(shape.grid.volume()) * kBlockTime;
  bounds[Bound::Latency] = latencyBound(shape, chains.blockCycles,
                                        double(demand.traffic[Flow::DramReadSectors]), dramSectors);
  bounds[Bound::Atomics] = std::max(bounds[Bound::Atomics], chains.atomicNanoseconds);
  launch.dramBytes = dramSectors * kSectorBytes;
  launch.predictedNanoseconds = kLaunchTime + std::ranges::max(bounds.values);
  bounds[Bound::Launch] = kLaunchTime;
}

} // namespace cuweft::prof
