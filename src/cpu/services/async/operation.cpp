#include "cpu/services/async/operation.h"

#include "abi/observation.h"
#include "cpu/base/faults.h"

namespace cuweft::cpu {

uint64_t &AsyncMemory::barrierAt(uint32_t address) const {
  if (address % sizeof(uint64_t)) raiseFault(abi::Fault::MisalignedAddress);
  return *reinterpret_cast<uint64_t *>(at(true, address));
}

void AsyncMemory::changeBarrier(uint32_t address, uint64_t change) const {
  uint64_t &word = barrierAt(address);
  word += change;
  if (abi::mbarrier::endsPhase(word)) word += abi::mbarrier::renewalOf(word);
}

void Caller::announce(abi::AsyncSites::Role role, std::initializer_list<uint64_t> words) const {
  if (!sites.has(role) || !lanes) return;
  for (const uint64_t &word : words)
    for (const unsigned lane : Lanes{lanes})
      block->serviceWords[&word - words.begin()][lane] = word;
  block->callbacks.serve(block, warp, lanes,
                         abi::Service(abi::kFirstSiteService + sites.indexOf(role)));
}

} // namespace cuweft::cpu
