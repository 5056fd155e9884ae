// Takes addresses apart, to find the pattern that a warp's accesses make.
#pragma once

#include "jit/warp/divergence.h"

#include <llvm/ADT/SmallVector.h>

#include <deque>

namespace cuweft::jit {

// A sum of terms, in the width of its address space. PTX has lost the knowledge that an index does
// not overflow, so an extended index has no shape. As a term it keeps the narrow value's, which
// holds whenever a cheap test at run time says so.
struct Address {
  struct Term {
    llvm::Value *value; // Extended or truncated to the address's width.
    bool isSigned;
    int64_t scale;

    friend bool operator==(const Term &, const Term &) = default;
  };

  unsigned space = 0, bits = 0;
  int64_t constant = 0;
  llvm::SmallVector<Term, 3> terms;
  // Two guesses.
  bool hasRowForEachLane = false; // By the lane times a width, or by malloc.
  bool followsData = false;       // It depends on what each lane has loaded.
};

// One atomic, or loads or stores of adjacent elements, such as the parts of a float4.
struct Access {
  Address address;                                 // Of the first.
  llvm::SmallVector<llvm::Instruction *, 4> parts; // In the order of their addresses.
  llvm::Instruction *place; // Where all of them happen: at the first load, or at the last store.
};

class Accesses {
public:
  Accesses(const Divergence &divergence, const Options &options);

  // Null if the instruction is no access.
  const Access *of(const llvm::Instruction *instruction) const {
    return byInstruction_.lookup(instruction);
  }
  // Null unless the instruction is an event that is logged, and has words.
  const Address *firstWordOf(const llvm::Instruction *event) const {
    const auto found = firstWords_.find(event);
    return found == firstWords_.end() ? nullptr : &found->second;
  }

  // The values that the instruction's vector code reads. An access reads its address's terms.
  llvm::SmallVector<llvm::Value *> inputsOf(llvm::Instruction &instruction) const;

private:
  void add(llvm::ArrayRef<Access> loose, const Divergence &divergence, const Options &options);

  std::deque<Access> accesses_;
  llvm::DenseMap<const llvm::Instruction *, const Access *> byInstruction_;
  llvm::DenseMap<const llvm::Instruction *, Address> firstWords_;
};

} // namespace cuweft::jit
