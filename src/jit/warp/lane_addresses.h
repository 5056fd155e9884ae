// The addresses of one access, in the forms that its code may want them in.
#pragma once

#include "jit/ir/vector_primitives.h"
#include "jit/warp/warp_builder.h"

namespace cuweft::jit {

// Addresses that follow a pattern known at compile time.
struct Pattern {
  unsigned groups = 1;
  std::array<int64_t, kWarpSize> offsets{}; // In bytes, from the first lane of the group.

  unsigned groupSize() const { return kWarpSize / groups; }
  bool isUniform() const { return groups == 1 && offsets == Pattern{}.offsets; }
};

// Where a pattern lies this time.
struct Placement {
  Parts bases;                     // Each group's first address.
  llvm::Value *holds;              // Whether the running lanes really follow the pattern.
  llvm::Value *partners = nullptr; // If set, each lane takes the place of the lane that it names.
};

class LaneAddresses {
public:
  LaneAddresses(WarpBuilder &builder, const Address &address);

  // The pattern that the shapes give. Failing that, a guess that each lane's bytes follow those of
  // the lane before, if the address allows it.
  std::optional<Pattern> likelyPattern(unsigned bytesPerLane) const;
  Placement place(const Pattern &pattern);
  bool hasVaryingTerm() const { return hasVaryingTerm_; }
  // For an index such as `i ^ stride`, which takes the lanes to 32 consecutive places.
  std::optional<Placement> placeButterfly(unsigned bytesPerLane);
  // Whether the shapes alone prove that all lanes have one address.
  bool isUniform() const;
  // Whether they may well have, as when the index is the quotient of a flat index.
  bool mayBeUniform() const;

  // For an address that is flat in that many groups. An idle group borrows a running one's.
  Parts ofActiveGroups(unsigned groups);

  // Exact in every running lane.
  llvm::Value *addresses();
  LaneAccess indexed();
  // For a pattern that holds, if it is one of a single group.
  std::optional<LaneAccess> indexed(const Pattern &pattern, llvm::Value *first);

private:
  using Term = Address::Term;

  llvm::Value *scaled(llvm::Value *value, const Term &term);
  llvm::Value *sumInLane(llvm::ArrayRef<Term> terms, unsigned lane);
  llvm::Value *sumOfOthers();
  llvm::Value *staysInRange(llvm::Value *first, llvm::ArrayRef<int64_t> offsets, const Term &term);
  // The only term that is not uniform, where it is narrow enough to halve the work on vectors.
  const Term *narrowIndex() const;
  Placement placeByShapes(const Pattern &pattern);
  Placement placeByTest(const Pattern &pattern);

  WarpBuilder &builder_;
  const Address &address_;
  llvm::Type *type_;
  llvm::SmallVector<Term> uniform_, others_;
  bool hasVaryingTerm_ = false;
};

} // namespace cuweft::jit
