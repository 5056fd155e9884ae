// What -lineinfo does for the checker and the profiler, which see only PTX.
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "abi/line_info.h"
#include "compiler/passes/passes.h"
#include "support/toolkit_layout.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

bool hasOnlyLines(const Function &function) {
  const DISubprogram *described = function.getSubprogram();
  return !function.isDeclaration() && described &&
         described->getUnit()->getEmissionKind() != DICompileUnit::FullDebug;
}

bool isInLibrary(const DIScope &scope) {
  const std::string path = pathOf(scope);
  return path.starts_with(toolkitRoot() + toolkit::kIncludeFolder + '/') ||
         path.starts_with("/usr/include/") || path.starts_with("/usr/lib/");
}

const DILocation *usersPlaceOf(const DILocation *place) {
  bool isInCub = false;
  for (const DILocation *frame = place; frame; frame = frame->getInlinedAt()) {
    if (!isInLibrary(*frame->getScope()))
      return isInCub && frame->getLine()
                 ? DILocation::get(frame->getContext(), frame->getLine(), abi::kColumnOfCub,
                                   frame->getScope(), frame->getInlinedAt())
                 : frame;
    isInCub |= frame->getFilename().contains("cub/");
  }
  return place;
}

bool hasLine(const Instruction &instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine();
}

// A load that has been hoisted or merged loses its line. What uses its value mostly has the same.
void borrowLine(LoadInst &load) {
  SetVector<const Instruction *> users;
  users.insert(&load);
  for (size_t at = 0; at < users.size(); ++at) {
    if (hasLine(*users[at])) return load.setDebugLoc(users[at]->getDebugLoc());
    for (const User *user : users[at]->users()) users.insert(cast<Instruction>(user));
  }
}

struct Accesses {
  SmallVector<LoadInst *> loads;
  SmallPtrSet<const Instruction *, 8> stores;

  // Returns false if the address escapes.
  bool gather(Value &pointer) {
    return all_of(pointer.users(), [&](User *user) {
      if (auto *load = dyn_cast<LoadInst>(user)) return loads.push_back(load), true;
      if (auto *store = dyn_cast<StoreInst>(user))
        return stores.insert(store), store->getValueOperand() != &pointer;
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) return gather(*user);
      return cast<Instruction>(user)->isLifetimeStartOrEnd();
    });
  }

  // Whether no store can run before the load first does.
  bool precedesStores(const LoadInst &load) const {
    using State = PointerIntPair<const BasicBlock *, 1, bool>;
    SetVector<State> reached;
    reached.insert({&load.getFunction()->getEntryBlock(), false});
    for (size_t at = 0; at < reached.size(); ++at) {
      const BasicBlock *block = reached[at].getPointer();
      const bool isItsBlock = block == load.getParent();
      const bool isStored =
          reached[at].getInt() || any_of(stores, [&](const Instruction *store) {
            return store->getParent() == block && (!isItsBlock || store->comesBefore(&load));
          });
      if (isItsBlock && isStored) return false;
      if (!isItsBlock)
        for (const BasicBlock *next : successors(block)) reached.insert({next, isStored});
    }
    return true;
  }

  // Programs pass unset variables around as dummies, and set them bit by bit.
  bool isComputedWith(const LoadInst &load) const {
    return any_of(load.users(), [&](const User *user) {
      if (const auto *call = dyn_cast<CallInst>(user))
        return !call->isInlineAsm() && any_of(call->users(), [&](const User *next) {
          return stores.contains(cast<Instruction>(next));
        });
      return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, GetElementPtrInst>(user)
                 ? !cast<Instruction>(user)->isBitwiseLogicOp()
                 : isa<StoreInst>(user) &&
                       !isa<AllocaInst>(getUnderlyingObject(user->getOperand(1)));
    });
  }
};

} // namespace

void keepUnsetVariables(Module &module) {
  for (Function &function : module) {
    if (!hasOnlyLines(function) || isInLibrary(*function.getSubprogram())) continue;
    const DominatorTree dominators(function);
    for (Instruction &variable : function.getEntryBlock()) {
      Accesses accesses;
      if (!isa<AllocaInst>(variable) || !accesses.gather(variable)) continue;
      for (LoadInst *load : accesses.loads)
        if (none_of(accesses.stores,
                    [&](const Instruction *store) { return dominators.dominates(store, load); }) &&
            accesses.isComputedWith(*load) && accesses.precedesStores(*load))
          load->setVolatile(true);
    }
  }
}

void preferUsersLines(Function &function) {
  if (!hasOnlyLines(function)) return;
  DenseMap<const DILocation *, const DILocation *> known;
  for (Instruction &instruction : instructions(function)) {
    if (auto *load = dyn_cast<LoadInst>(&instruction)) borrowLine(*load);
    const auto [entry, isNew] = known.try_emplace(instruction.getDebugLoc());
    if (isNew) entry->second = usersPlaceOf(entry->first);
    instruction.setDebugLoc(entry->second);
  }
}

} // namespace cuweft::compiler
