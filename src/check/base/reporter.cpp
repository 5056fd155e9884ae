#include "check/base/reporter.h"

#include "check/base/script.h"
#include "platform/process.h"
#include "support/journal.h"

#include <fmt/core.h>

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <span>
#include <unwind.h>
#include <utility>

namespace cuweft::check {
namespace {

struct Unwinding {
  std::span<void *> returns;
  std::span<void *const *> slots;
  int &depth;
  bool skipsHandler;
};

_Unwind_Reason_Code addFrame(_Unwind_Context *context, void *state) {
  auto &[returns, slots, depth, skipsHandler] = *static_cast<Unwinding *>(state);
  int wasInterrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &wasInterrupted);
  if (skipsHandler && !wasInterrupted) return _URC_NO_REASON;
  skipsHandler = false;
  // A return address may belong to the line after the call.
  if (address) {
    slots[depth] = reinterpret_cast<void *const *>(_Unwind_GetCFA(context)) - 1;
    returns[depth++] = reinterpret_cast<void *>(address - !wasInterrupted);
  }
  return size_t(depth) < returns.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

} // namespace

// Unwinding takes a third of a small launch's time, and most come from a loop. So a stack is taken
// to be a recent one if it starts at the same place and each return address is still where it was.
[[gnu::noinline]] HostStack HostStack::capture(bool skipsHandler) {
  struct Recent {
    const void *frame;
    std::array<void *const *, kMostFrames> slots;
    HostStack stack;
  };
  thread_local std::array<Recent, 8> recents;
  thread_local unsigned next = 0;

  Recent found{__builtin_frame_address(0)};
  found.stack.scriptLine_ = scriptLine();
  if (found.stack.scriptLine_) return found.stack;
  const auto isCurrent = [&](const Recent &recent) {
    if (skipsHandler || recent.frame != found.frame) return false;
    // The first is in this function, and its slot has been used again.
    for (int index = 1; index < recent.stack.depth_; ++index)
      if (*recent.slots[index] != static_cast<char *>(recent.stack.returns_[index]) + 1)
        return false;
    return true;
  };
  if (const auto *recent = std::ranges::find_if(recents, isCurrent); recent != recents.end())
    return recent->stack;
  Unwinding state{found.stack.returns_, found.slots, found.stack.depth_, skipsHandler};
  _Unwind_Backtrace(addFrame, &state);
  if (isCurrent(found)) recents[next++ % recents.size()] = found;
  return found.stack;
}

Location HostStack::at(std::string label) const {
  Location location = scriptLine_ ? *scriptLine_ : Location();
  location.label = std::move(label);
  for (void *address : std::span(returns_).first(depth_)) {
    Dl_info symbol;
    link_map *object = nullptr;
    if (!dladdr1(address, &symbol, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP)) continue;
    std::error_code ignored;
    location.stack.push_back(
        {std::filesystem::canonical(*object->l_name ? object->l_name : kOwnExecutable, ignored),
         reinterpret_cast<uintptr_t>(address) - object->l_addr});
  }
  return location;
}

uint64_t HostStack::identity() const {
  if (scriptLine_) return reinterpret_cast<uintptr_t>(scriptLine_);
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(returns_.data()), depth_ * sizeof(void *)});
}

bool Reporter::isNew(Kind kind, uint64_t place, uint64_t otherPlace, Precedence precedence) {
  // A mistake in a kernel comes back for every thread.
  thread_local std::pair<Mistake, Precedence> recents[16];
  const Mistake mistake{kind, std::min(place, otherPlace), std::max(place, otherPlace)};
  auto &recent = recents[(place + otherPlace) % std::size(recents)];
  if (recent.first == mistake && recent.second <= precedence) return false;
  recent = {mistake, precedence};
  const std::scoped_lock lock(mutex_);
  const auto [known, isFirst] = found_.try_emplace(mistake, precedence);
  if (!isFirst && known->second <= precedence) return false;
  known->second = precedence;
  return true;
}

void Reporter::report(Finding finding, Precedence precedence) const {
  finding.precedence = precedence;
  journal::append(Record(std::move(finding)));
}

void Reporter::report(Gap gap) {
  const unsigned bit = 1U << unsigned(gap);
  if (!(gaps_.fetch_or(bit) & bit)) journal::append(Record(gap));
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace cuweft::check
