// One thread of a kernel that is compiled for the debugger.
#pragma once

#include "abi/debugger.h"
#include "cpu/executor/fiber.h"

#include <tuple>

namespace cuweft::cpu {

class DebuggedBlock;

struct DebuggedThread : abi::DebugThread {
  enum class State : uint64_t { Exited, Active, AtBarrier, AtWarpOperation, Faulted };

  // The extension reads these three too.
  State state = State::Exited;
  uint64_t address = 0;    // Where its last pause returns to.
  uint64_t lastAccess = 0; // The generic or global address.

  // Its pause.
  struct Place {
    abi::Pause kind;
    uint32_t detail, order;
    uint64_t arrival; // Where the first call of the pause returns to.
    std::byte *const *frameRecord;
    ptrdiff_t stackLeft;
    // What has been done there.
    bool isAnnounced, isShown, isHandedOver;

    // Lanes that are further behind go first, and so do those that are deeper in calls.
    auto key() const { return std::tuple(stackLeft, order); }
  } place{};

  Fiber fiber;
  abi::Resume resume = abi::Resume::Go;
  DebuggedBlock *block = nullptr;
  std::byte *stack = nullptr; // Its lowest address.
  uint32_t rank = 0, polls = 0;

  bool isAt(abi::Pause kind) const { return place.kind == kind; }
};

} // namespace cuweft::cpu
