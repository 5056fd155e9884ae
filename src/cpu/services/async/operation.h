// What all asynchronous operations have in common.
#pragma once

#include "abi/async.h"
#include "abi/kernel.h"
#include "cpu/memory/view.h"
#include "support/lanes.h"

#include <initializer_list>

namespace cuweft::cpu {

// The memory that one cluster's operations reach.
struct AsyncMemory {
  View view;
  std::byte *shared = nullptr; // Where shared address 0 is.
  uint32_t sharedEnd = 0;      // In each block.
  unsigned blocks = 0;

  std::byte *at(bool isShared, uint64_t address) const {
    return isShared ? shared + int32_t(address) : view.resolve<std::byte>(address);
  }
  bool isInShared(uint64_t address, uint64_t bytes) const {
    return address / abi::kSharedStride < blocks &&
           address % abi::kSharedStride + bytes <= sharedEnd;
  }

  uint64_t &barrierAt(uint32_t address) const;
  unsigned parityAt(uint32_t address) const {
    return barrierAt(address) >> abi::mbarrier::kPhase & 1;
  }
};

// Some lanes of a warp, and the instruction that they have reached.
struct Caller {
  abi::BlockContext *block;
  unsigned warp;
  LaneMask lanes;
  abi::AsyncSites sites;

  // Of the service that is being called.
  uint64_t argument(unsigned index, unsigned lane) const {
    return block->serviceWords[index][lane];
  }
  uint64_t argument(unsigned index) const { return argument(index, lowestLane(lanes)); }
  unsigned rank() const {
    return block->values[size_t(abi::BlockValue::SharedOrigin)] / abi::kSharedStride;
  }

  Caller with(LaneMask others) const { return {block, warp, others, sites}; }

  // Gives an event if it is wanted. Each lane has these words, or those that are in the context.
  void announce(abi::AsyncSites::Role role, std::initializer_list<uint64_t> words = {}) const;
  // Changes an mbarrier, and ends its phase if nothing is outstanding after that.
  void signal(const AsyncMemory &memory, uint32_t barrier, uint64_t change) const;
  // Lets the tool hear of the block's events so far, before another block gives any.
  void deliverEvents() const { block->callbacks.emptyLog(block); }
};

// Why an operation completes. It is the second word of EventKind::AsyncCompletion.
enum Cause : uint64_t { kAwaited, kAbandoned };

} // namespace cuweft::cpu
