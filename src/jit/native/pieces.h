// The pieces that stand for long vectors, and how to pick any elements out of them.
#pragma once

#include "jit/native/vector_unit.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/TargetFolder.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

namespace cuweft::jit {

class PieceBuilder : public llvm::IRBuilder<llvm::TargetFolder, llvm::IRBuilderCallbackInserter> {
public:
  PieceBuilder(llvm::Function &function, const VectorUnit &unit);

  const VectorUnit &unit;
  PieceMap made;
  Piece making{}; // What the instructions that are inserted belong to.

  static unsigned lengthOf(const llvm::Value *vector);
  unsigned countOf(const llvm::Value *vector) const;
  // The last piece may be shorter.
  llvm::FixedVectorType *typeOf(const llvm::Value *vector, unsigned piece) const;

  void define(llvm::Value *vector, llvm::ArrayRef<llvm::Value *> pieces);
  llvm::Value *piece(llvm::Value *vector, unsigned index);
  llvm::Value *whole(llvm::Value *vector);

  // An element of a vector that has pieces. Without a vector, any value will do.
  struct Element {
    llvm::Value *vector = nullptr;
    int index = 0;

    friend auto operator<=>(const Element &, const Element &) = default;
  };
  using Elements = llvm::SmallVector<Element, 16>;

  // Looks through the shuffles of the current block.
  Element sourceOf(Element element) const;
  llvm::Value *pick(const Elements &elements, llvm::Type *type);
  llvm::Value *slice(llvm::Value *vector, unsigned first, unsigned count);
  // Computes it from scalars, if those are no more than `depth` operations away.
  llvm::Value *scalar(Element element, unsigned depth);
  // Call it on entering a block.
  void forgetPicks() { picks_.clear(); }

  // Whether each element of its result depends on that element of the operands alone.
  static bool isElementwise(const llvm::Instruction &instruction);
  // Makes a copy on other types, where `replace` gives what stands for each vector operand.
  llvm::Value *apply(llvm::Instruction &operation, llvm::Type *type,
                     llvm::function_ref<llvm::Value *(llvm::Value *)> replace);
  llvm::Value *displaced(llvm::Value *pointer, int64_t bytes);
  llvm::Value *loadPart(llvm::LoadInst &load, llvm::Type *type, unsigned first);

private:
  llvm::LoadInst *asRecentLoad(llvm::Value *vector) const;
  bool comesFromScalars(Element element, unsigned depth) const;
  llvm::Value *pickAnew(Elements elements);
  llvm::Value *pickFromMemory(Elements elements);
  void lineUpHalves(Elements &elements);
  llvm::Value *shuffle(const Elements &elements);

  llvm::DenseMap<llvm::Value *, llvm::SmallVector<llvm::Value *, 4>> pieces_;
  std::map<Elements, llvm::Value *> picks_;
};

} // namespace cuweft::jit
