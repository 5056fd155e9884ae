#include "check/kernel/local_accesses.h"

#include <fmt/core.h>

namespace cuweft::check {
namespace {

std::string describeLocal(const Provenance &pointer, Range bounds) {
  const std::string size = counted(bounds.end - bounds.start, "byte");
  if (!pointer.localArray) return fmt::format("the thread's local arrays, which have {}", size);
  if (pointer.localArray->name.empty()) return fmt::format("a local array of {}", size);
  return fmt::format("local '{}', which has {}", pointer.localArray->name, size);
}

} // namespace

void LocalChecker::beginVariable(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = kernel_.sites[event.site];
  const uint64_t start = event.firstWord(lowestLane(event.lanes));
  const Range range{start, start + site.bytes};
  if (std::ranges::none_of(variables_,
                           [&](const Variable &known) { return known.is(site.variable, range); }))
    variables_.push_back({site.variable, range});
  std::vector<LaneMask> &writers = writers_[warp];
  if (writers.size() < range.end) writers.resize(range.end);
  for (LaneMask &lanes : std::span(writers).subspan(start, site.bytes)) lanes &= ~event.lanes;
}

void LocalChecker::call(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = kernel_.sites[event.site];
  if (!kernel_.passesLocalArrays || site.arguments.empty()) return;
  auto &calls = calls_[{warp, site.callee}];
  for (const unsigned lane : Lanes{event.lanes}) calls[lane] = &site;
}

const Provenance &LocalChecker::followArguments(const SiteFacts &site, unsigned warp,
                                                unsigned lane) const {
  const Provenance *pointer = &site;
  for (const SiteFacts *user = &site; pointer->origin.kind == Origin::Kind::Argument;) {
    const auto calls = calls_.find({warp, user->function});
    user = calls == calls_.end() ? nullptr : calls->second[lane];
    if (!user) break;
    pointer = &user->arguments[pointer->origin.index];
  }
  return *pointer;
}

void LocalChecker::check(const Access &access) {
  if (access.site.origin.kind != Origin::Kind::Argument || !kernel_.passesLocalArrays)
    return check(access, access.site);
  for (LaneMask left = access.pattern.lanes; left;) {
    const Provenance &pointer = followArguments(access.site, access.warp, lowestLane(left));
    LaneMask alike = 0;
    for (const unsigned lane : Lanes{left})
      if (&followArguments(access.site, access.warp, lane) == &pointer) alike |= laneBit(lane);
    check(access.with(access.pattern.narrowedTo(alike)), pointer);
    left &= ~alike;
  }
}

void LocalChecker::check(const Access &access, const Provenance &pointer) {
  const bool isBound = kernel_.variableOf(pointer, abi::MemorySpace::Local);
  const std::optional<LocalArray> &array = pointer.localArray;
  LaneMask left = access.pattern.lanes;
  Range nearest;
  for (const Variable &variable : variables_) {
    if (isBound && variable.index != pointer.origin.index) continue;
    Range bounds = variable.addresses;
    if (bounds.end > writers_[access.warp].size()) continue;
    if (array)
      bounds = {bounds.start + array->offsets.start,
                std::min(bounds.end, bounds.start + array->offsets.end)};
    if (access.pattern.isWithin(bounds)) return checkInVariable(access, variable);
    const LaneMask within = access.lanesWithin(bounds) & left;
    if (within) checkInVariable(access.with(access.pattern.narrowedTo(within)), variable);
    left &= ~within;
    for (const unsigned lane : Lanes{left})
      if (access.overhangsHarmlessly(lane, bounds)) left &= ~laneBit(lane);
    if (nearest.isEmpty() || bounds.start <= access.pattern.hull().start) nearest = bounds;
  }
  if (left)
    reporter_.reportOverrun(access, lowestLane(left), nearest, describeLocal(pointer, nearest),
                            "check the index against the length of the local array");
}

void LocalChecker::checkInVariable(const Access &access, const Variable &variable) {
  const AccessPattern &pattern = access.pattern;
  const std::span<LaneMask> writers = writers_[access.warp];
  // Usually all lanes have one address.
  const auto forEachGroup = [&](const auto &visit) {
    if (pattern.hull().end - pattern.hull().start == pattern.bytes)
      return visit(writers.subspan(pattern.hull().start, pattern.bytes), pattern.lanes);
    for (const unsigned lane : Lanes{pattern.lanes})
      visit(writers.subspan(pattern.addressOf(lane), pattern.bytes), laneBit(lane));
  };
  if (access.site.writes())
    return forEachGroup([](std::span<LaneMask> bytes, LaneMask lanes) {
      for (LaneMask &byte : bytes) byte |= lanes;
    });
  LaneMask lacking = 0;
  forEachGroup([&](std::span<LaneMask> bytes, LaneMask lanes) {
    for (const LaneMask byte : bytes) lacking |= lanes & ~byte;
  });
  if (!lacking || !access.site.needsValue) return;
  const auto anyWritten = [&](unsigned lane, Range range) {
    return std::ranges::any_of(writers.subspan(range.start, range.end - range.start),
                               [&](LaneMask byte) { return byte & laneBit(lane); });
  };
  if (const auto lane = access.findUnwritten(variable.addresses.start, anyWritten))
    reporter_.reportUnwritten(
        access, *lane,
        describePosition(pattern.rangeOf(*lane), variable.addresses, "the thread's local memory"));
}

} // namespace cuweft::check
