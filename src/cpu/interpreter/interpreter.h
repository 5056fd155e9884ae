// Runs a kernel's first tier (abi/bytecode.h). An instruction mostly works on a whole warp, which
// pays for its dispatch.
#pragma once

#include "abi/bytecode.h"

#include <memory>

namespace cuweft::cpu {

class Interpreter;

// An instruction with the routine that performs it. Each routine ends by jumping to the next.
struct Step {
  using Routine = uint64_t(const Step *, std::byte *frame, Interpreter &);

  Routine *routine;
  uint32_t result, a, b, c;
  int32_t immediate;
  uint32_t bytes;
};

// A program, made ready to run. All workers share it.
struct InterpretedCode {
  explicit InterpretedCode(abi::bytecode::Program program);

  abi::bytecode::Program program;
  std::vector<Step> steps;
};

// One for each thread that runs the code.
class Interpreter {
public:
  class Supervisor {
  public:
    // Hears from the interpreter a few thousand times a second, at the head of a loop or at a call.
    // It may end the kernel, or hand over optimised code.
    virtual void poll(std::optional<uint32_t> loop) = 0;

  protected:
    ~Supervisor() = default;
  };

  Interpreter(const InterpretedCode &code, Supervisor &supervisor);

  uint64_t call(uint32_t function, const uint64_t (&arguments)[abi::bytecode::kMostArguments]);

  // Calls go to these from now on, where they are not null.
  void *const *optimisedFunctions = nullptr;
  // A call that reaches that loop goes on in that code.
  uint32_t continuedLoop = ~uint32_t{0};
  abi::bytecode::Continuation *continuation = nullptr;

  // How many instructions pass between polls.
  int64_t pollInterval = 100'000;

  // --- For the routines

  const InterpretedCode &code;

  void spend(uint32_t instructions, std::optional<uint32_t> loop) {
    spent_ += instructions;
    if (spent_ < pollInterval) [[likely]]
      return;
    spent_ = 0;
    supervisor_.poll(loop);
  }

private:
  struct alignas(abi::bytecode::kFrameAlignment) Line {
    std::byte bytes[abi::bytecode::kFrameAlignment];
  };

  // A function's frames keep their constants from call to call.
  struct Frames {
    std::vector<std::unique_ptr<Line[]>> all;
    size_t inUse = 0;
  };

  Supervisor &supervisor_;
  std::vector<Frames> frames_;
  int64_t spent_ = 0;
};

// Calls generated code or a callback. None takes more arguments, or any but integers and pointers,
// and each ignores what it does not take.
inline uint64_t callNative(void *function,
                           const uint64_t (&arguments)[abi::bytecode::kMostArguments]) {
  const auto [a, b, c, d, e, f] = arguments;
  using Word = uint64_t;
  return reinterpret_cast<Word (*)(Word, Word, Word, Word, Word, Word)>(function)(a, b, c, d, e, f);
}

} // namespace cuweft::cpu
