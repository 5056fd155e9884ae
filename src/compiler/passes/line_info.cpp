// Gives the checker and the profiler, which see only PTX, the lines that users know.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "abi/line_info.h"
#include "compiler/passes/passes.h"
#include "support/toolkit_layout.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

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

} // namespace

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
