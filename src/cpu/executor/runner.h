// How one worker enters a kernel's code: through the interpreter, until there is optimised code.
#pragma once

#include "cpu/code/variant_code.h"
#include "cpu/executor/deadline.h"

namespace cuweft::cpu {

class Runner final : Interpreter::Supervisor {
public:
  using Clock = std::chrono::steady_clock;

  // With a time limit, the kernel ends in Fault::Timeout when it has run for that long. The first
  // tier's time does not count while optimised code is yet to come.
  Runner(VariantCode &code, std::optional<Clock::duration> timeLimit, Clock::time_point started);
  Runner(const Runner &) = delete;
  ~Runner();

  // Calls the kernel's abi::BlocksEntry or abi::WarpsEntry.
  uint32_t enter(abi::BlockContext *context, uint32_t a, uint32_t b = 0, uint32_t c = 0) {
    const uint64_t arguments[abi::bytecode::kMostArguments] = {uintptr_t(context), a, b, c};
    if (!entry_ && !findNativeCode()) [[unlikely]]
      return interpret(arguments);
    return callNative(entry_, arguments);
  }

  bool interprets() const { return !entry_; }

private:
  bool findNativeCode();
  uint32_t interpret(const uint64_t (&arguments)[abi::bytecode::kMostArguments]);
  void poll(std::optional<uint32_t> loop) override;
  void countTime();

  VariantCode &code_;
  void *entry_ = nullptr;
  std::optional<Deadline> deadline_;
  std::optional<Interpreter> interpreter_;
  Clock::time_point counted_;
  // Set at the first poll of each call of the entry.
  std::optional<Clock::time_point> callSeen_;
  Clock::duration patience_{};
};

} // namespace cuweft::cpu
