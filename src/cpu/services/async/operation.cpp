#include "cpu/services/async/operation.h"

#include "abi/observation.h"
#include "cpu/base/faults.h"

#include <cassert>
#include <utility>

namespace cuweft::cpu {

uint64_t &AsyncMemory::barrierAt(uint32_t address) const {
  if (address % sizeof(uint64_t)) raiseFault(abi::Fault::MisalignedAddress);
  return *reinterpret_cast<uint64_t *>(at(true, address));
}

void Caller::signal(const AsyncMemory &memory, uint32_t barrier, uint64_t change) const {
  announce(abi::AsyncSites::kSignal, {barrier});
  uint64_t &word = memory.barrierAt(barrier);
  word += change;
  if (!abi::mbarrier::endsPhase(word)) return;
  announce(abi::AsyncSites::kPhaseEnd, {barrier});
  word += abi::mbarrier::renewalOf(word);
}

void Caller::announce(abi::AsyncSites::Role role, std::initializer_list<uint64_t> words) const {
  if (!sites.has(role) || !lanes) return;
  // The service that is being called may not have read all of its arguments yet.
  abi::Event::Row arguments[3];
  assert(words.size() <= std::size(arguments));
  for (size_t index = 0; index < words.size(); ++index)
    for (const unsigned lane : Lanes{lanes})
      arguments[index][lane] =
          std::exchange(block->serviceWords[index][lane], words.begin()[index]);
  block->callbacks.serve(block, warp, lanes,
                         abi::Service(abi::kFirstSiteService + sites.indexOf(role)));
  for (size_t index = 0; index < words.size(); ++index)
    for (const unsigned lane : Lanes{lanes})
      block->serviceWords[index][lane] = arguments[index][lane];
}

} // namespace cuweft::cpu
