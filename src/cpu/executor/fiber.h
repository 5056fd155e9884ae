// A stack that code can leave in mid-call and come back to.
#pragma once

#include <cstddef>

namespace cuweft::cpu {

class Fiber {
public:
  // The next resume() calls body(argument) on the stack that ends there. It must never return.
  void start(std::byte *stackEnd, void (*body)(void *), void *argument);
  // Runs the fiber until it suspends itself.
  void resume();
  void suspend();

private:
  void *stack_ = nullptr, *resumerStack_ = nullptr;
};

} // namespace cuweft::cpu
