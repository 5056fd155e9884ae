#include "cpu/interpreter/interpreter.h"

#include "cpu/base/faults.h"
#include "cpu/interpreter/routines.h"

#include <new>

namespace cuweft::cpu {

namespace bytecode = abi::bytecode;

InterpretedCode::InterpretedCode(bytecode::Program source) : program(std::move(source)) {
  using enum bytecode::Operation;
  steps.reserve(program.instructions.size());
  for (const bytecode::Function &function : program.functions)
    for (uint32_t position = 0; position < function.instructions; ++position) {
      bytecode::Instruction code = program.instructions[function.firstInstruction + position];
      // A routine knows only its own step, so jumps count from there.
      if (code.operation == Jump || code.operation == Branch) {
        code.b -= position;
        code.c -= position;
      }
      Step::Routine *pair = routineForPair(
          std::span(program.instructions).subspan(function.firstInstruction), position);
      steps.push_back({pair ? pair : routineFor(code), code.result, code.a, code.b, code.c,
                       code.immediate, code.bytes});
    }
  program.instructions = {};
}

Interpreter::Interpreter(const InterpretedCode &code, Supervisor &supervisor)
    : code(code), supervisor_(supervisor), frames_(code.program.functions.size()) {}

uint64_t Interpreter::call(uint32_t index, const uint64_t (&arguments)[bytecode::kMostArguments]) {
  const bytecode::Function &function = code.program.functions[index];
  spend(function.instructions, std::nullopt);
  if (optimisedFunctions && optimisedFunctions[index])
    return callNative(optimisedFunctions[index], arguments);

  Frames &frames = frames_[index];
  if (frames.inUse == frames.all.size()) {
    Line *added = new (std::nothrow) Line[function.frameBytes / sizeof(Line)];
    if (!added) raiseFault(abi::Fault::StackOverflow);
    frames.all.emplace_back(added);
    code.program.constants.copy(reinterpret_cast<char *>(added) + bytecode::kConstants,
                                function.constantBytes, function.firstConstant);
  }
  auto *frame = reinterpret_cast<std::byte *>(frames.all[frames.inUse++].get());
  std::memcpy(frame + bytecode::kIncoming, arguments, sizeof arguments);
  const Step *first = &code.steps[function.firstInstruction];
  const uint64_t result = first->routine(first, frame, *this);
  --frames.inUse;
  return result;
}

} // namespace cuweft::cpu
