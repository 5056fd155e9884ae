#include "prof/model/prediction.h"

#include "prof/model/hardware.h"

#include <cmath>

namespace cuweft::prof {
namespace {

using namespace h100;

struct DramWork {
  double sectors, fetches;
};

Tally<Bound, double> throughputBounds(const Demand &demand, const LaunchShape &shape,
                                      DramWork dram) {
  // The multiprocessor with the most blocks finishes last.
  const uint64_t blocks = shape.grid.volume();
  const double cycleTime =
      double(divideRoundingUp(blocks, kMultiprocessors)) / double(blocks) / kCyclesPerNanosecond;
  const auto flow = [&](Flow which) { return double(demand.traffic[which]); };

  Tally<Bound, double> bounds;
  bounds[Bound::Dram] = std::max(dram.sectors * kDramSectorTime, dram.fetches * kDramFetchTime);
  const double partialWrites =
      std::max(0.0, flow(Flow::L2WriteSectors) - flow(Flow::StoredBytes) / kSectorBytes);
  bounds[Bound::L2] = std::max(flow(Flow::L2ReadSectors) * kReadSectorTime,
                               flow(Flow::L2ReadLines) * kReadLineTime) +
                      std::max(flow(Flow::L2WriteSectors) * kWriteSectorTime,
                               flow(Flow::L2WriteLines) * kWriteLineTime) +
                      partialWrites * kPartialWriteTime;
  bounds[Bound::L1] =
      (flow(Flow::L1Lines) + double(demand.wavefronts) + demand.unitCycles[Unit::Shuffle]) *
      cycleTime;
  bounds[Bound::Atomics] = flow(Flow::AtomicSectors) * kAtomicSectorTime;
  const double floats = demand.unitCycles[Unit::Float],
               others = std::max(0.0, double(demand.issues) / kSchedulers - floats);
  bounds[Bound::Issue] = (floats + others * kSlotsOfOthers) * cycleTime;
  bounds[Bound::Arithmetic] = std::ranges::max(demand.unitCycles.values) * cycleTime;
  return bounds;
}

DramWork dramWorkOf(const Demand &demand) {
  const auto dirtied = double(demand.traffic[Flow::DirtiedSectors]);
  const double written = std::max(0.0, dirtied - double(kUnwrittenBytes) / kSectorBytes);
  // A sector that is only partly stored must be read before it can be written.
  const double stored = double(demand.traffic[Flow::StoredBytes]) / kSectorBytes +
                        double(demand.traffic[Flow::AtomicSectors]);
  const double completed = std::clamp(dirtied - stored, 0.0, written);
  return {double(demand.traffic[Flow::DramReadSectors]) + written + completed,
          double(demand.traffic[Flow::DramReadLines]) + completed};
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
  return unloaded + waitingShare * kQueuedShare * dramSectors * kDramSectorTime;
}

// Blocks start beside all else, and an instruction's issue is the start of its arithmetic.
double combined(const Tally<Bound, double> &bounds) {
  using enum Bound;
  double sum = 0;
  for (const double time : {bounds[Dram], bounds[L2], bounds[L1], bounds[Atomics], bounds[Latency],
                            std::max(bounds[Issue], bounds[Arithmetic])})
    sum += std::pow(time, kOverlapExponent);
  return std::max(bounds[Blocks], std::pow(sum, 1 / kOverlapExponent));
}

} // namespace

void Demand::operator+=(const Demand &other) {
  traffic += other.traffic;
  unitCycles += other.unitCycles;
  issues += other.issues;
  wavefronts += other.wavefronts;
}

double busyTime(const Demand &demand, const LaunchShape &shape) {
  const uint64_t sectors =
      demand.traffic[Flow::DramReadSectors] + demand.traffic[Flow::DirtiedSectors];
  return std::ranges::max(throughputBounds(demand, shape, {double(sectors)}).values);
}

void predict(KernelProfile &launch, const Demand &demand, const Chains &chains) {
  const LaunchShape &shape = launch.shape;
  const DramWork dram = dramWorkOf(demand);

  auto &bounds = launch.bounds = throughputBounds(demand, shape, dram);
  bounds[Bound::Blocks] = double(shape.grid.volume()) * kBlockTime;
  bounds[Bound::Latency] = latencyBound(
      shape, chains.blockCycles, double(demand.traffic[Flow::DramReadSectors]), dram.sectors);
  bounds[Bound::Atomics] = std::max(bounds[Bound::Atomics], chains.atomicNanoseconds);
  launch.dramBytes = dram.sectors * kSectorBytes;
  launch.predictedNanoseconds = kLaunchTime + combined(bounds);
  bounds[Bound::Launch] = kLaunchTime;
}

} // namespace cuweft::prof
