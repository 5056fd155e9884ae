// One cluster's pending bulk copies, with or without a tensor map.
#pragma once

#include "cpu/services/async/operation.h"
#include "cpu/services/async/tensor_box.h"

namespace cuweft::cpu {

class BulkCopies {
public:
  bool isEmpty() const { return pending_.empty(); }
  void clear() { pending_.clear(); }

  // Takes the arguments of its service, and a number for each copy.
  void issue(const AsyncMemory &memory, const Caller &caller, uint64_t &nextNumber);

  void commit(const Caller &caller);
  void awaitGroups(const AsyncMemory &memory, const Caller &caller, uint64_t mostPending,
                   bool onlySources);
  // Completes the copies that signal that barrier, until its phase ends. Returns whether there are
  // any.
  bool awaitPhase(const AsyncMemory &memory, uint32_t barrier, unsigned parity);
  // Those that the block has issued.
  void completeAll(const AsyncMemory &memory, const abi::BlockContext *block);

private:
  struct Copy {
    Caller issuer; // One lane.
    abi::BulkCopy form;
    uint64_t number = 0;
    uint32_t barrier = 0;
    uint64_t laterCommits = 0;
    std::vector<Piece> pieces;
    std::vector<std::byte> source; // The pieces in turn, if they have been read.
    bool hasFreedSource = false;
    bool fillsWithNan = false;

    bool belongsTo(const Caller &caller) const {
      return !form.toShared && issuer.block == caller.block && issuer.warp == caller.warp &&
             issuer.lanes & caller.lanes;
    }
  };

  using Arguments = std::array<uint64_t, abi::kServiceWords>;

  void issueOne(const AsyncMemory &memory, const Caller &issuer, const Arguments &arguments,
                uint64_t number);
  static void announceAccesses(const AsyncMemory &memory, const Copy &copy);
  static void readSource(const AsyncMemory &memory, Copy &copy);
  static void complete(const AsyncMemory &memory, const Copy &copy, Cause cause);
  template <class Predicate>
  bool completeIf(const AsyncMemory &memory, Cause cause, Predicate isDue);

  std::vector<Copy> pending_;
};

} // namespace cuweft::cpu
