#include "check/memory/regions.h"

#include "abi/fields.h"
#include "platform/mapped_pages.h"
#include "support/alignment.h"
#include "support/demangle.h"

#include <fmt/core.h>

namespace cuweft::check {
namespace {

using driver::MemoryOrigin;

// Other memory is written by things that we cannot see.
bool startsWritten(const driver::AllocationFacts &facts) {
  using enum MemoryOrigin;
  if (!facts.isHostVisible)
    return facts.origin != Plain && facts.origin != Pooled && facts.origin != Graph;
  return (facts.origin != Managed && facts.origin != Pinned) || facts.start % pageBytes() ||
         reinterpret_cast<uint64_t>(facts.data) == facts.start ||
         findMappedPages(facts.start, facts.start + 1).empty();
}

// An index of 32 bits that has wrapped round leads far from its array.
bool suggestsWrappedIndex(const Region &region, Range access) {
  constexpr uint64_t kFar = uint64_t{1} << 30;
  if (access.start >= region.addresses.start)
    return access.start - region.addresses.start >= region.bytes() + kFar;
  return region.bytes() >= 2 * kFar || region.addresses.start - access.start >= kFar;
}

Location locationOf(const HostStack &stack, const SiteFacts *site, const char *label) {
  Location location = site ? site->location : stack.at("");
  location.label = label;
  return location;
}

} // namespace

Shadow::Shadow(uint64_t bytes, bool isWritten)
    : bytes(bytes), written(isWritten ? 0 : bytes), isAllWritten_(isWritten) {}

void Shadow::review() {
  const std::scoped_lock lock(mutex_);
  if (isAllWritten_) return;
  firstUnwritten_ = written.find({firstUnwritten_, bytes}, false);
  isAllWritten_ = firstUnwritten_ == bytes;
}

std::pair<RaceShadow *, uint64_t> Shadow::raceShadowForLaunch() {
  const std::scoped_lock lock(mutex_);
  if (!raceShadow_) raceShadow_.emplace(bytes);
  if (launches_ > 0 && launches_ % RecordFormat::kTags == 0) raceShadow_->clear();
  return {&*raceShadow_, launches_++ % RecordFormat::kTags + 1};
}

ByteSet Shadow::lendSet() {
  const std::scoped_lock lock(mutex_);
  if (spareSets_.empty()) return ByteSet(bytes);
  ByteSet set = std::move(spareSets_.back());
  spareSets_.pop_back();
  return set;
}

void Shadow::takeBack(ByteSet empty) {
  const std::scoped_lock lock(mutex_);
  spareSets_.push_back(std::move(empty));
}

Region::Region(const driver::AllocationFacts &facts)
    : origin(facts.origin), addresses{facts.start, facts.start + facts.bytes}, data(facts.data),
      isManaged(facts.isManaged), isHostVisible(facts.isHostVisible),
      shadow_(std::make_shared<Shadow>(facts.bytes, startsWritten(facts))),
      swapInsAtStart_(isHostVisible ? mostSwapIns() : 0) {
  if (isHostVisible && !shadow_->isAllWritten()) dropMappedPages(addresses.start, addresses.end);
}

void Region::noticeHostWrites(Shadow &shadow, Range offsets, bool isInFlux) const {
  if (!isHostVisible || shadow.isAllWritten()) return;
  // Linux may unmap a page again to swap it out, and another process may write through a view of
  // its own.
  const bool looksAtContents = !isInFlux || mostSwapIns() > swapInsAtStart_;
  // One system call serves the neighbours too.
  const uint64_t page = pageBytes(), stretch = 64 * page;
  uint64_t start = offsets.start / stretch * stretch;
  const uint64_t end = std::min(roundUp(offsets.end, stretch), bytes());
  const std::vector<bool> areMapped =
      findMappedPages(addresses.start + start, addresses.start + end);
  for (size_t index = 0; start < end; start += page, ++index) {
    const Range whole{start, std::min(start + page, end)};
    const Range asked{std::max(start, offsets.start), std::min(whole.end, offsets.end)};
    const auto hasContents = [&](Range gap) {
      return std::any_of(data + gap.start, data + gap.end,
                         [](std::byte byte) { return byte != std::byte{}; });
    };
    if (areMapped.empty() || areMapped[index] ||
        (looksAtContents &&
         std::ranges::any_of(without({asked}, shadow.written.rangesWithin(asked)), hasContents)))
      shadow.written.add(whole);
  }
}

std::shared_ptr<Shadow> Region::shadow() const {
  const std::scoped_lock lock(mutex);
  return shadow_;
}

void Region::dropShadow() {
  const std::scoped_lock lock(mutex);
  shadow_.reset();
}

std::string Region::describe() const {
  const std::scoped_lock lock(mutex);
  const std::string size = counted(bytes(), "byte");
  if (!name.empty()) return fmt::format("'{}', which has {}", name, size);
  const char *what = origin == MemoryOrigin::Variable     ? "a variable"
                     : origin == MemoryOrigin::Registered ? "registered host memory"
                     : isManaged                          ? "a managed allocation"
                     : isHostVisible                      ? "a pinned allocation"
                     : allocatingSite                     ? "an allocation in the device's heap"
                                                          : "a device allocation";
  return fmt::format("{} of {}", what, size);
}

std::string Region::describe(Range access) const {
  return describePosition(access, addresses, describe());
}

void Region::addLocations(Finding &finding) const {
  if (origin == MemoryOrigin::Variable) return;
  const std::scoped_lock lock(mutex);
  if (freedAt != kNever &&
      (finding.kind == Kind::UseAfterFree || finding.kind == Kind::InvalidFree))
    finding.locations.push_back(locationOf(freedBy, freeingSite, "freed here"));
  finding.locations.push_back(locationOf(allocatedBy, allocatingSite, "allocated here"));
}

std::string describePosition(Range access, Range bounds, std::string_view what) {
  if (const int64_t before = bounds.start - access.start; before > 0)
    return fmt::format("{} before {}", counted(before, "byte"), what);
  if (access.start == bounds.end) return fmt::format("just past the end of {}", what);
  if (access.start > bounds.end)
    return fmt::format("{} past the end of {}", counted(access.start - bounds.end, "byte"), what);
  return fmt::format("at offset {} of {}", access.start - bounds.start, what);
}

RegionPtr Regions::add(const driver::AllocationFacts &facts, const SiteFacts *inKernel) {
  const auto region = std::make_shared<Region>(facts);
  region->allocatingSite = inKernel;
  if (region->hasHostView()) hasHostViews_ = true;
  if (!inKernel) region->allocatedBy = HostStack::capture();

  const std::scoped_lock lock(mutex_);
  // Each launch of a graph allocates the same memory, perhaps while the last is still at work.
  if (const auto same = byStart_.find(facts.start);
      same != byStart_.end() && facts.origin == MemoryOrigin::Graph &&
      same->second->origin == MemoryOrigin::Graph && same->second->bytes() == facts.bytes) {
    const std::scoped_lock ownLock(same->second->mutex);
    same->second->freedAt = Region::kNever;
    same->second->allocatedBy = region->allocatedBy;
    return same->second;
  }
  auto old = byStart_.upper_bound(facts.start);
  if (old != byStart_.begin() && std::prev(old)->second->addresses.end > facts.start) --old;
  while (old != byStart_.end() && old->first < region->addresses.end) old = byStart_.erase(old);
  return byStart_[facts.start] = region;
}

RegionPtr Regions::free(uint64_t start, const SiteFacts *inKernel) {
  const HostStack stack = inKernel ? HostStack() : HostStack::capture();
  const std::scoped_lock lock(mutex_);
  const auto found = byStart_.find(start);
  if (found == byStart_.end()) return nullptr;
  Region &region = *found->second;
  const std::scoped_lock ownLock(region.mutex);
  if (region.freedAt != Region::kNever || !inKernel != !region.allocatingSite) return nullptr;
  region.freedBy = stack;
  region.freeingSite = inKernel;
  // A kernel's free takes effect at once, for work of any age.
  region.freedAt = inKernel ? 0 : nextTicket();
  return found->second;
}

void Regions::nameVariablesOf(const cpu::Program &program) {
  const std::scoped_lock lock(mutex_);
  for (const cpu::Variable &variable : program.variables())
    if (const auto found = byStart_.find(variable.address);
        found != byStart_.end() && found->second->name.empty()) {
      const std::scoped_lock ownLock(found->second->mutex);
      found->second->name = demangled(variable.name);
    }
}

RegionPtr Regions::holding(uint64_t address) const {
  const std::shared_lock lock(mutex_);
  const auto next = byStart_.upper_bound(address);
  if (next == byStart_.begin() || !std::prev(next)->second->addresses.contains(address))
    return nullptr;
  return std::prev(next)->second;
}

RegionPtr Regions::nearest(uint64_t address) const {
  constexpr uint64_t kLeastReach = 1 << 20, kReachInSizes = 16;
  const std::shared_lock lock(mutex_);
  RegionPtr best;
  uint64_t least = UINT64_MAX;
  const auto consider = [&](const RegionPtr &region, uint64_t distance) {
    // The host's ordinary memory lies all around registered memory.
    const uint64_t reach = region->origin == MemoryOrigin::Registered
                               ? 1
                               : std::max(kLeastReach, kReachInSizes * region->bytes());
    if (distance >= std::min(least, reach)) return;
    best = region;
    least = distance;
  };
  const auto next = byStart_.upper_bound(address);
  if (next != byStart_.begin()) {
    const RegionPtr &before = std::prev(next)->second;
    consider(before, address - std::min(address, before->addresses.end));
  }
  if (next != byStart_.end()) consider(next->second, next->first - address);
  return best;
}

std::vector<RegionPtr> Regions::living() const {
  const std::shared_lock lock(mutex_);
  std::vector<RegionPtr> regions;
  for (const auto &[start, region] : byStart_)
    if (region->freedAt == Region::kNever) regions.push_back(region);
  return regions;
}

std::vector<RegionPtr> Regions::hostViewsReachedFrom(std::span<const std::byte> bytes) const {
  constexpr uint64_t kSmall = 1024, kMostFollowed = 32;
  std::vector<RegionPtr> reached;
  if (!hasHostViews_) return reached;
  const auto follow = [&](std::span<const std::byte> contents) {
    for (const uint64_t pointer : abi::valuesIn<uint64_t>(abi::asBytes(contents)))
      if (RegionPtr region = pointer ? holding(pointer) : nullptr;
          region && region->freedAt == Region::kNever && !std::ranges::count(reached, region))
        reached.push_back(std::move(region));
  };
  follow(bytes);
  for (size_t index = 0; index < reached.size() && reached.size() < kMostFollowed; ++index)
    if (const Region &region = *reached[index]; region.data && region.bytes() <= kSmall &&
                                                region.origin != MemoryOrigin::Mapped &&
                                                region.origin != MemoryOrigin::Registered)
      follow({region.data, region.bytes()});
  std::erase_if(reached, [](const RegionPtr &region) { return !region->hasHostView(); });
  return reached;
}

void Regions::markWritten(Range addresses) const {
  const RegionPtr region = holding(addresses.start);
  const std::shared_ptr<Shadow> shadow = region ? region->shadow() : nullptr;
  if (!shadow || shadow->isAllWritten()) return;
  const auto [start, end] = region->addresses;
  shadow->written.add({addresses.start - start, std::min(addresses.end, end) - start});
}

Kind kindOfStrayAccess(const Region *region, uint64_t ticket, Range range) {
  if (!region) return Kind::InvalidPointer;
  return region->isFreedFor(ticket) || region->addresses.contains(range) ? Kind::UseAfterFree
                                                                         : Kind::OutOfBounds;
}

void explainStrayAccess(Finding &finding, const Region *region, uint64_t ticket, Range range,
                        std::string_view access) {
  constexpr uint64_t kNullReach = 1 << 20;
  finding.kind = kindOfStrayAccess(region, ticket, range);
  if (!region) {
    const bool isNull = range.start < kNullReach;
    finding.message =
        isNull
            ? fmt::format("{} goes through a null pointer (address {:#x})", access, range.start)
            : fmt::format("{} is at {:#x}, which is no memory of the device", access, range.start);
    finding.help =
        isNull
            ? "set the pointer before it is used, and check that its allocation succeeded"
            : "a kernel cannot use memory from malloc, new or the host's stack, also not through a "
              "pointer inside a struct: pass a copy made with cudaMalloc and cudaMemcpy, or use "
              "cudaMallocManaged";
    return;
  }
  if (finding.kind == Kind::UseAfterFree) {
    finding.message =
        fmt::format("{} is {}, which has been freed", access, region->describe(range));
    finding.help = "free memory only after its last use, and update every copy of a pointer that "
                   "you reallocate";
  } else {
    const bool straddles = region->addresses.contains(range.start);
    finding.message =
        fmt::format("{} {} {}", access, straddles ? "does not fit" : "is", region->describe(range));
    finding.help =
        suggestsWrappedIndex(*region, range)
            ? "the index has probably wrapped round in 32 bits: compute it as a size_t, as in "
              "`size_t(blockIdx.x) * blockDim.x`, and keep unsigned ones from going below zero"
            : "check the index against the array's length, and that sizes given to CUDA are in "
              "bytes";
  }
  region->addLocations(finding);
}

void explainBadFree(Finding &finding, const Region *region, uint64_t pointer,
                    std::string_view call) {
  finding.kind = Kind::InvalidFree;
  if (!region) {
    finding.message = fmt::format("{} is given {:#x}, which CUDA did not allocate", call, pointer);
    finding.help = "memory from the host's malloc or new goes back through its free or delete";
    return;
  }
  if (region->freedAt != Region::kNever) {
    finding.message =
        fmt::format("{} is given {}, which has been freed already", call, region->describe());
    finding.help =
        "let one owner free the memory; a class that does so in its destructor must not be copied";
  } else if (pointer != region->addresses.start) {
    finding.message =
        fmt::format("{} is given a pointer {}", call, region->describe({pointer, pointer + 1}));
    finding.help = "free only the very pointer that the allocation returned";
  } else {
    finding.message = fmt::format("{} cannot free {}", call, region->describe());
    finding.help = "cudaMalloc goes with cudaFree, cudaMallocHost with cudaFreeHost, and a "
                   "kernel's malloc with a kernel's free";
  }
  region->addLocations(finding);
}

} // namespace cuweft::check
