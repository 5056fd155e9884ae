// Checks that one cluster's accesses to local memory stay in their arrays, and read what is
// written.
#pragma once

#include "check/kernel/access_reports.h"

namespace cuweft::check {

class LocalChecker {
public:
  LocalChecker(const GridChecker &grid, AccessReporter &reporter)
      : kernel_(grid.kernel()), reporter_(reporter),
        writers_((size_t{1} << grid.numbering().clusterShift) / abi::kWarpSize) {}

  // `warp` is the event's within the cluster.
  void beginVariable(const abi::Event &event, unsigned warp);
  void call(const abi::Event &event, unsigned warp);
  void check(const Access &access);

private:
  struct Variable {
    uint32_t index;
    Range addresses;

    bool is(uint32_t variable, Range range) const {
      return index == variable && addresses.start == range.start;
    }
  };

  void check(const Access &access, const Provenance &pointer);
  const Provenance &followArguments(const SiteFacts &site, unsigned warp, unsigned lane) const;
  void checkInVariable(const Access &access, const Variable &variable);

  const KernelFacts &kernel_;
  AccessReporter &reporter_;
  std::vector<Variable> variables_;
  std::vector<std::vector<LaneMask>> writers_; // By warp and address: the lanes that wrote it.
  // By warp and function: the call by which each lane has last entered it.
  std::map<std::pair<unsigned, uint32_t>, std::array<const SiteFacts *, abi::kWarpSize>> calls_;
};

} // namespace cuweft::check
