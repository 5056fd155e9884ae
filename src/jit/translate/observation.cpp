#include "jit/translate/observation.h"

#include "jit/ir/primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace cuweft::jit {

void Observation::moveTo(uint32_t function, uint32_t instruction) {
  function_ = function;
  instruction_ = instruction;
}

void Observation::emit(llvm::IRBuilderBase &builder, abi::Site site,
                       llvm::ArrayRef<llvm::Value *> words) {
  if (!wants(site.kind)) return;
  site.function = function_;
  site.instruction = instruction_;
  callService(builder, abi::Service(abi::kFirstSiteService + sites_.size()), words);
  sites_.push_back(site);
}

void Observation::exportSites(llvm::Module &module) const {
  if (!wanted_) return;
  const auto define = [&](const char *symbol, llvm::ArrayRef<uint32_t> words) {
    llvm::Constant *value = llvm::ConstantDataArray::get(module.getContext(), words);
    module.insertGlobalVariable(new llvm::GlobalVariable(
        value->getType(), true, llvm::GlobalValue::ExternalLinkage, value, symbol));
  };
  define(abi::kSiteCountSymbol, uint32_t(sites_.size()));
  define(abi::kSitesSymbol, {reinterpret_cast<const uint32_t *>(sites_.data()),
                             sites_.size() * sizeof(abi::Site) / sizeof(uint32_t)});
}

} // namespace cuweft::jit
