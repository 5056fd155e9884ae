// How generated code describes asynchronous operations to the services (cpu/services/async).
#pragma once

#include "abi/matrix.h"
#include "abi/tensor_map.h"

#include <bit>

namespace cuweft::abi {

// An mbarrier is one word, changed only by atomic additions. From the lowest bit: the bytes still
// to come (biased, since they may come before they are expected), the arrivals that each phase
// expects, those still pending, and a count of phases.
namespace mbarrier {
inline constexpr unsigned kExpected = 21, kPending = 41, kPhase = 61;
inline constexpr uint64_t kNoBytes = 1 << 20, kCountMask = kNoBytes - 1;
inline constexpr uint64_t kOutstanding = kCountMask << kPending | (2 * kNoBytes - 1);

// These serve for words and for the JIT's expressions alike.
constexpr auto endsPhase(auto word) { return (word & kOutstanding) == kNoBytes; }
// What to add then.
constexpr auto renewalOf(auto word) {
  return (word >> kExpected & kCountMask) << kPending | uint64_t{1} << kPhase;
}

// The fields of a word, for messages.
struct State {
  explicit constexpr State(uint64_t word)
      : parity(word >> kPhase & 1), expectedArrivals(word >> kExpected & kCountMask),
        pendingArrivals(word >> kPending & kCountMask),
        pendingBytes(int32_t(word & (2 * kNoBytes - 1)) - int32_t(kNoBytes)) {}

  unsigned parity; // Of the phase that has not ended.
  unsigned expectedArrivals, pendingArrivals;
  int32_t pendingBytes; // Negative if more have come than were expected.
};
} // namespace mbarrier

// Each thread counts three kinds of groups.
enum class AsyncQueue : uint32_t { Copies, BulkCopies, Products };

enum class Reduction : uint8_t { None, Add, Min, Max, Increment, Decrement, And, Or, Xor };

// Bulk copies move multiples of this.
inline constexpr unsigned kBulkUnit = 16;

// What the mnemonic of a bulk copy says.
struct alignas(8) BulkCopy {
  bool toShared, fromShared; // Or else global memory. A copy to shared memory signals a barrier.
  bool isMulticast;
  Reduction reduction;
  TensorElement element; // Of a reduction without a tensor map.
  uint8_t rank;          // 0 without a tensor map.
  bool isIm2col;
  uint8_t unused = 0;
};

// Where Service::IssueBulkCopy finds its arguments.
enum BulkWord : unsigned {
  kBulkSites,
  kBulkCopy,
  kBulkTo, // For a tensor, the generic address of its map. So is kBulkFrom.
  kBulkFrom,
  kBulkBarrier,
  kBulkBlocks, // Of a multicast.
  kBulkBytes,
  kBulkCoordinates = kBulkBytes,
  kBulkOffsets = kBulkCoordinates + kMaxTensorRank, // Of im2col.
};

// What the mnemonic and the constants of a wgmma say.
struct WarpgroupProduct {
  MatrixProduct slice; // Of one warp and eight columns.
  uint32_t columns : 27;
  uint32_t hasAInRegisters : 1, transposesA : 1, transposesB : 1, negatesA : 1, negatesB : 1;
};

// Where Service::IssueProduct finds its arguments.
enum ProductWord : unsigned {
  kProductSites,
  kProductForm,
  kProductKeepsSums,
  kProductMetadata,
  kProductB, // A matrix descriptor.
  kProductA, // A matrix descriptor, or four registers.
};

// The services give an observed instruction's events, since only they know its addresses.
// abi/observation.h has their order. The sites that are wanted follow one another.
struct AsyncSites {
  // The first of two accesses has the size of a cp.async, or else kBulkUnit.
  enum Role {
    kIssue,
    kLoad,
    kLoadByte,
    kStore,
    kStoreByte,
    kSourceRead,
    kCompletion,
    kSignal,
    kPhaseEnd
  };

  uint32_t first = 0, wanted = 0;

  bool has(Role role) const { return wanted >> role & 1; }
  uint32_t indexOf(Role role) const { return first + std::popcount(wanted & ((1U << role) - 1)); }
};

} // namespace cuweft::abi
