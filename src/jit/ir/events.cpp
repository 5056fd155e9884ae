#include "jit/ir/events.h"

#include "abi/fields.h"
#include "jit/ir/inspect.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstring>

using namespace llvm;

namespace cuweft::jit {

void callEvent(IRBuilderBase &builder, uint32_t site, ArrayRef<Value *> words) {
  assert(words.size() <= abi::kServiceWords);
  SmallVector<Value *> arguments{builder.getInt32(abi::kFirstSiteService + site)};
  append_range(arguments, words);
  callPrimitive(builder, Primitive::Service, arguments);
}

void defineSites(Module &module, ArrayRef<abi::Site> sites) {
  const auto define = [&](const char *symbol, ArrayRef<uint32_t> words) {
    Constant *value = ConstantDataArray::get(module.getContext(), words);
    module.insertGlobalVariable(
        new GlobalVariable(value->getType(), true, GlobalValue::ExternalLinkage, value, symbol));
  };
  define(abi::kSiteCountSymbol, uint32_t(sites.size()));
  define(abi::kSitesSymbol, {reinterpret_cast<const uint32_t *>(sites.data()),
                             sites.size() * sizeof(abi::Site) / sizeof(uint32_t)});
}

std::vector<abi::Site> sitesOf(const Module &module) {
  const GlobalVariable *table = module.getNamedGlobal(abi::kSitesSymbol);
  const auto *sites = table ? dyn_cast<ConstantDataArray>(table->getInitializer()) : nullptr;
  return abi::valuesIn<abi::Site>(sites ? sites->getRawDataValues() : "");
}

std::optional<abi::Site> loggedSiteOf(const Instruction &instruction) {
  if (primitiveOf(&instruction) != Primitive::Service) return std::nullopt;
  const unsigned service = constantArgument(instruction, 0);
  if (service < abi::kFirstSiteService) return std::nullopt;
  const auto *sites = cast<ConstantDataArray>(
      instruction.getModule()->getNamedGlobal(abi::kSitesSymbol)->getInitializer());
  abi::Site site{};
  std::memcpy(&site,
              sites->getRawDataValues().data() + (service - abi::kFirstSiteService) * sizeof site,
              sizeof site);
  const bool needsSorting = site.isAccess() && site.space == abi::MemorySpace::Generic;
  return site.isUrgent() || needsSorting ? std::nullopt : std::optional(site);
}

} // namespace cuweft::jit
