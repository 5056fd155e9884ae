// The cycles that one warp would take with a multiprocessor to itself.
//
// Within a basic block an instruction starts as soon as its operands are ready, as if an assembler
// had ordered them well. Nothing passes a barrier, no load passes a store, and blocks go in order,
// except that the trips of a loop that loads overlap as if it had been unrolled.
#pragma once

#include "prof/count/kernel_table.h"
#include "prof/model/hardware.h"

#include <algorithm>
#include <utility>

namespace cuweft::prof {

class WarpClock {
public:
  explicit WarpClock(const KernelTable &table)
      : table_(table), readyAt_(table.registers), memoryLatencies_(table.steps.size()) {}

  void enter(const KernelTable::Site &block) {
    const bool repeats = block_ == &block;
    leaveBlock();
    if (!std::exchange(hasLoaded_, false) || !repeats) earliest_ = issuedUntil_ = now_;
    block_ = &block;
  }

  void waitForMemory(const KernelTable::Site &access, unsigned cycles) {
    memoryLatencies_[access.step] = std::max(memoryLatencies_[access.step], cycles);
  }

  uint64_t finish() {
    leaveBlock();
    return now_;
  }

private:
  // Returns when the load can start, which is when there are registers for it.
  uint64_t makeRoom(size_t words, uint64_t start, unsigned latency) {
    hasLoaded_ = true;
    for (size_t word = 0; word < words; ++word)
      start = std::max(start, loadedAt_[(nextWord_ + word) % loadedAt_.size()]);
    for (size_t word = 0; word < words; ++word)
      loadedAt_[nextWord_++ % loadedAt_.size()] = start + latency;
    return start;
  }

  // Only now are the latencies of its loads known.
  void leaveBlock() {
    if (!block_) return;
    uint64_t lastStore = 0;
    for (uint32_t index = block_->step; index < block_->endStep; ++index) {
      const Step &step = table_.steps[index];
      const unsigned latency =
          std::max(step.cost.latency, std::exchange(memoryLatencies_[index], 0));
      uint64_t start = step.role == Step::Role::Load ? std::max(earliest_, lastStore) : earliest_;
      for (const uint32_t source : step.sources) start = std::max(start, readyAt_[source]);
      if (step.role == Step::Role::Load) start = makeRoom(step.results.size(), start, latency);
      for (const uint32_t result : step.results) readyAt_[result] = start + latency;

      issuedUntil_ += step.cost.issues;
      now_ = std::max({now_, start, issuedUntil_});
      if (step.role == Step::Role::Store) lastStore = std::max(lastStore, start);
      if (step.role == Step::Role::Barrier) issuedUntil_ = earliest_ = now_ += latency;
      if (step.role == Step::Role::Branch) earliest_ = std::max(earliest_, start);
    }
    earliest_ = std::max(earliest_, lastStore);
    block_ = nullptr;
  }

  const KernelTable &table_;
  const KernelTable::Site *block_ = nullptr;
  uint64_t now_ = 0, issuedUntil_ = 0;
  uint64_t earliest_ = 0; // For any instruction that is yet to come.
  std::array<uint64_t, h100::kWordsInFlight> loadedAt_{}; // A ring.
  size_t nextWord_ = 0;
  bool hasLoaded_ = false;
  std::vector<uint64_t> readyAt_;
  std::vector<unsigned> memoryLatencies_; // By step.
};

} // namespace cuweft::prof
