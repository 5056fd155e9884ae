#include "cpu/executor/large_stack.h"

#include "cpu/executor/block_memory.h"
#include "cpu/executor/fiber.h"

namespace cuweft::cpu {

void runOnLargeStack(size_t bytes, const std::function<void(std::byte *limit)> &work) {
  constexpr size_t kSpareBytes = 8 << 20;
  GuardedBuffer memory(Use::Internal);
  struct Call {
    const std::function<void(std::byte *)> &work;
    std::byte *limit;
    Fiber fiber;
  } call{work, memory.atLeast(kSpareBytes + bytes) + kSpareBytes};
  const auto body = [](void *argument) {
    Call &call = *static_cast<Call *>(argument);
    call.work(call.limit);
    call.fiber.suspend();
  };
  call.fiber.start(call.limit + bytes, body, &call);
  call.fiber.resume();
}

} // namespace cuweft::cpu
