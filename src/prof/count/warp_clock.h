// The cycles that one warp would take with a multiprocessor to itself.
//
// Within a basic block an instruction starts as soon as its operands are ready, as if an assembler
// had ordered them well. Nothing passes a barrier, no load passes a store, and blocks go in order.
#pragma once

#include "prof/count/kernel_table.h"

#include <algorithm>
#include <utility>

namespace cuweft::prof {

class WarpClock {
public:
  explicit WarpClock(const KernelTable &table)
      : table_(table), readyAt_(table.registers), memoryLatencies_(table.steps.size()) {}

  void enter(const KernelTable::Site &block) {
    leaveBlock();
    block_ = &block;
  }

  void waitForMemory(const KernelTable::Site &access, unsigned cycles) {
    memoryLatencies_[access.step] = cycles;
  }

  uint64_t finish() {
    leaveBlock();
    return now_;
  }

private:
  // Only now are the latencies of its loads known.
  void leaveBlock() {
    if (!block_) return;
    uint64_t earliest = now_, lastStore = 0;
    for (uint32_t index = block_->step; index < block_->endStep; ++index) {
      const Step &step = table_.steps[index];
      const unsigned latency =
          std::max(step.cost.latency, std::exchange(memoryLatencies_[index], 0));
      uint64_t start = step.role == Step::Role::Load ? std::max(earliest, lastStore) : earliest;
      for (const uint32_t source : step.sources) start = std::max(start, readyAt_[source]);
      for (const uint32_t result : step.results) readyAt_[result] = start + latency;

      issuedUntil_ += step.cost.issues;
      now_ = std::max({now_, start, issuedUntil_});
      if (step.role == Step::Role::Store) lastStore = std::max(lastStore, start);
      if (step.role == Step::Role::Barrier) issuedUntil_ = earliest = now_ += latency;
    }
    issuedUntil_ = now_;
    block_ = nullptr;
  }

  const KernelTable &table_;
  const KernelTable::Site *block_ = nullptr;
  uint64_t now_ = 0, issuedUntil_ = 0;
  std::vector<uint64_t> readyAt_;
  std::vector<unsigned> memoryLatencies_; // By step.
};

} // namespace cuweft::prof
