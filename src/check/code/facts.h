// What a kernel's PTX says about each place that gives events.
#pragma once

#include "analysis/kernel.h"
#include "check/base/finding.h"
#include "check/base/range.h"

#include <bit>

namespace cuweft::check {

using analysis::Origin;
using analysis::Use;

struct LocalArray {
  Range offsets;    // In its variable. The last one's may go beyond that.
  std::string name; // Empty without debug information.
};

struct Provenance {
  Origin origin;
  std::optional<LocalArray> localArray; // The one that the address must stay in.
};

struct SiteFacts : abi::Site, Provenance {
  Location location;
  uint64_t place = 0; // The same for all sites of one source line.

  bool mayOrder = false; // It may order threads, otherwise than __syncthreads() does.

  // Of an access.
  Use use = Use::Dead; // The greatest among its elements.
  uint32_t elementBytes = 0;
  uint32_t computedElements = 0;   // A bit for each.
  uint32_t usedBytes = UINT32_MAX; // A bit for each. A load may have been widened over others.
  bool needsValue = false;         // Memory that was never written would be a mistake.
  bool isNonCoherent = false;      // It goes through the read-only cache.
  bool findsCallee = false;        // It loads a function's address, as a virtual call does.
  bool isPoll = false;             // A loop goes on until it reads something else.
  bool onlyWaits = false;          // It decides a loop that does nothing else.
  bool isQuiet = false;            // Nothing races with it in shared memory, between its barriers.
  bool mayBeFiltered = false;      // Only the checks of its own addresses need to hear of it.
  bool isPlainAccess = false;      // It is weak, and in a kernel without asynchronous copies.
  bool isUnchecked = false;        // To a surface, or to a graph's condition.
  bool isNarrow = false;           // Its scope, or a fence's, is a block or a cluster.
  bool isInCub = false;
  bool isReplicated = false;   // Many of Triton's threads load an element that one of them updates.
  bool isFragment = false;     // A warp's load or store of a matrix.
  bool isOfWarpgroup = false;  // A read by wgmma, for which any of four warps may wait.
  bool usesAsyncProxy = false; // Bulk copies and wgmma reach memory by another path than threads.
  bool followsTrigger = false; // A dependent launch may have started by then.
  bool isArrival = false;      // At an mbarrier, or at a grid's or a tile's barrier.
  bool endsPhase = false;      // Of one of the last two.
  bool isOutOfTurn = false;    // It tells of an asynchronous operation, wherever its issuer is now.

  const char *purpose = ""; // Of an unset value, as in "decides this branch".

  // Of a call.
  uint32_t callee = 0;
  std::vector<Provenance> arguments; // Empty unless the callee's caller is always known.

  // Of a barrier or a warp operation.
  bool onlyArrives = false, mustBeUniform = false, ordersMemory = false, awaitsProducts = false;

  bool writes() const { return kind != abi::EventKind::Load; }
  bool isStrong() const { return order != abi::Order::Weak; }
  bool synchronises() const { return order > abi::Order::Volatile || isPoll; }
  // Whether what it reads may tell its thread of others.
  bool observes() const {
    return isStrong() && kind != abi::EventKind::Store && (use != Use::Dead || acquires());
  }
  bool releases() const { return order >= abi::Order::Release; }
  bool acquires() const { return order == abi::Order::Acquire || order > abi::Order::Release; }
  // A bit for each of 64 aligned bytes: whether an access that covers it uses it.
  uint64_t usedPattern() const {
    uint64_t pattern = usedBytes & ~(UINT64_MAX << bytes);
    for (unsigned length = std::max(bytes, 1U); length < 64; length *= 2)
      pattern |= pattern << length;
    return pattern;
  }
  // Without the unused bytes at its end.
  Range usedPartOf(Range access) const {
    return {access.start, access.start + std::min<unsigned>(bytes, std::bit_width(usedBytes))};
  }
  const char *noun() const {
    return kind == abi::EventKind::Load    ? "read"
           : kind == abi::EventKind::Store ? "write"
                                           : "atomic update";
  }
};

struct VariableFacts {
  std::string name; // As the source has it.
  abi::MemorySpace space = abi::MemorySpace::Generic;
  Range shared; // Its offsets, if it is static shared memory that the kernel reaches.
  bool isDynamicShared = false;
};

struct KernelFacts {
  KernelFacts(const analysis::Kernel &kernel, std::span<const abi::Site> given);

  // Null unless the pointer is known to come from a variable in that space.
  const VariableFacts *variableOf(const Provenance &pointer, abi::MemorySpace space) const {
    const Origin origin = pointer.origin;
    const bool isKnown =
        origin.kind == Origin::Kind::Variable && variables[origin.index].space == space;
    return isKnown ? &variables[origin.index] : nullptr;
  }

  std::string name;
  bool isOfCub;
  std::vector<SiteFacts> sites;
  std::vector<VariableFacts> variables;
  Ranges staticShared;
  // By function and position: where each line starts, in the functions that have unset variables.
  std::map<std::pair<uint32_t, uint32_t>, Location> lines;
  bool polls = false, hasStrongWrites = false;
  bool waits = false; // Some loop does nothing but poll.
  bool passesLocalArrays = false;
  bool splitsClusterBarrier = false; // Some arrival is relaxed, or is not followed by its wait.
  bool mayRelease = false;           // It has a fence or a releasing access.
  bool signalsHost = false;          // It writes in a way that is meant for a host that polls.
};

using KernelAnalyses = analysis::Cache<KernelFacts>;

} // namespace cuweft::check
