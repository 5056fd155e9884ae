#include "check/host/page_guard.h"

#include "platform/mapped_pages.h"

#include <sys/mman.h>

namespace cuweft::check {
namespace {

// Each costs a system call at every synchronisation. Beyond this many, the oldest are dropped.
constexpr size_t kMostClaims = 64;

Range pagesOf(Range addresses) {
  const uint64_t page = pageBytes();
  return {addresses.start / page * page, (addresses.end + page - 1) / page * page};
}

} // namespace

bool PageGuard::protect(Range addresses, int protection) {
  const Range pages = pagesOf(addresses);
  return mprotect(reinterpret_cast<void *>(pages.start), pages.end - pages.start, protection) == 0;
}

bool PageGuard::claim(Claim claim) {
  std::erase_if(claims_, [&](const Claim &old) { // The new one will outlast them.
    return old.stream == claim.stream && claim.addresses.contains(old.addresses) &&
           old.isWritten <= claim.isWritten;
  });
  const bool isFull = claims_.size() == kMostClaims;
  if (isFull) {
    const Task *oldest = claims_.front().task.get();
    withdraw([&](const Claim &old) { return old.task.get() == oldest; });
  }
  const Claim &added = claims_.emplace_back(std::move(claim));
  if (added.isWritten && !hasOpenPages_)
    protect(added.addresses, PROT_NONE);
  else
    protectAll();
  return !isFull;
}

bool PageGuard::isClaimed(uint64_t address) const {
  return std::ranges::any_of(
      claims_, [&](const Claim &claim) { return pagesOf(claim.addresses).contains(address); });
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
  return protect({address, address + 1},
                 isWrite || !isClaimed(address) ? PROT_READ | PROT_WRITE : PROT_READ);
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
