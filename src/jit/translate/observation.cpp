#include "jit/translate/observation.h"

#include "jit/ir/events.h"

namespace cuweft::jit {

void Observation::moveTo(uint32_t function, uint32_t instruction) {
  function_ = function;
  instruction_ = instruction;
}

void Observation::emit(llvm::IRBuilderBase &builder, abi::Site site,
                       llvm::ArrayRef<llvm::Value *> words) {
  if (!wants(site.kind)) return;
  site.words = words.size();
  callEvent(builder, addSite(site), words);
}

uint32_t Observation::addSite(abi::Site site) {
  site.function = function_;
  site.instruction = instruction_;
  sites_.push_back(site);
  return sites_.size() - 1;
}

void Observation::exportSites(llvm::Module &module) const {
  if (wanted_) defineSites(module, sites_);
}

} // namespace cuweft::jit
