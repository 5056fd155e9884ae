// The events of abi/observation.h, as the scalar IR holds them: calls of Primitive::Service.
#pragma once

#include "abi/observation.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <vector>

namespace llvm {
class Instruction;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace cuweft::jit {

// The words are integers. They keep their widths, so that an address keeps its shape.
void callEvent(llvm::IRBuilderBase &builder, uint32_t site, llvm::ArrayRef<llvm::Value *> words);

void defineSites(llvm::Module &module, llvm::ArrayRef<abi::Site> sites);

std::vector<abi::Site> sitesOf(const llvm::Module &module);

// The site, if this is an event that needs nothing of the device but a place in the log.
std::optional<abi::Site> loggedSiteOf(const llvm::Instruction &instruction);

} // namespace cuweft::jit
