#include "check/host/page_guard.h"

#include <sys/mman.h>
#include <unistd.h>

namespace cuweft::check {
namespace {

// Each costs a system call at every synchronisation. Beyond this many, the oldest are dropped.
constexpr size_t kMostClaims = 64;

Range pagesOf(Range addresses) {
  static const uint64_t page = sysconf(_SC_PAGESIZE);
  return {addresses.start / page * page, (addresses.end + page - 1) / page * page};
}

} // namespace

bool PageGuard::canProtect(const Region &region) {
  return region.isHostVisible && reinterpret_cast<uint64_t>(region.data) != region.addresses.start;
}

bool PageGuard::protect(Range addresses, int protection) {
  const Range pages = pagesOf(addresses);
  return mprotect(reinterpret_cast<void *>(pages.start), pages.end - pages.start, protection) == 0;
}

void PageGuard::claim(Claim claim) {
  if (claims_.size() == kMostClaims) {
    const Task *oldest = claims_.front().task.get();
    withdraw([&](const Claim &old) { return old.task.get() == oldest; });
  }
  const Claim &added = claims_.emplace_back(std::move(claim));
  if (added.isWritten && !hasOpenPages_)
    protect(added.addresses, PROT_NONE);
  else
    protectAll();
}

void PageGuard::withdraw(const std::function<bool(const Claim &)> &isOver) {
  const size_t withdrawn = std::erase_if(claims_, [&](const Claim &claim) {
    if (!isOver(claim)) return false;
    protect(claim.addresses, PROT_READ | PROT_WRITE);
    return true;
  });
  if (withdrawn) protectAll();
}

bool PageGuard::letThrough(uint64_t address, bool isWrite) {
  hasOpenPages_ = true;
  // Another thread may have ended the claim meanwhile.
  const bool isClaimed = std::ranges::any_of(
      claims_, [&](const Claim &claim) { return pagesOf(claim.addresses).contains(address); });
  return protect({address, address + 1},
                 isWrite || !isClaimed ? PROT_READ | PROT_WRITE : PROT_READ);
}

void PageGuard::protectAll() {
  hasOpenPages_ = false;
  for (const bool isWritten : {false, true}) {
    Range last;
    for (const Claim &claim : claims_) {
      if (claim.isWritten != isWritten || last.contains(claim.addresses)) continue;
      last = claim.addresses;
      protect(last, isWritten ? PROT_NONE : PROT_READ);
    }
  }
}

} // namespace cuweft::check
