// A PTX module, parsed and checked. Every name has become an index, and every operand has a type.
#pragma once

#include "abi/device.h"
#include "abi/line_info.h"
#include "ptx/error.h"
#include "ptx/isa.h"

#include <array>
#include <map>
#include <memory>

namespace cuweft::ptx {

inline constexpr uint32_t kNoIndex = ~uint32_t{0};

struct Operand {
  enum class Kind : uint8_t {
    Absent,    // An optional operand that was left out, or the result `_`.
    Register,  // Function::registers[index]
    Immediate, // `value` has its bits.
    Special,   // SpecialRegister(index), along the axis `value`
    Variable,  // The address of Module::variables[index], plus `value`
    Function,  // Module::functions[index]
    Label,     // Function::labels[index]
    Labels,    // `value` of them, from that one on
    Address,   // [elements[0] + value, elements[1], ...]
    List,      // {elements...}
    Pair,      // elements[0]|elements[1]
  };

  Kind kind = Kind::Absent;
  Type type = Type::None;         // As the instruction sees it. The register may be wider.
  bool negated = false;           // !p or -a
  bool generic = false;           // generic(variable)
  std::array<char, 6> selector{}; // Of a video instruction: "b0", "h10", "b3210".
  uint32_t index = 0;
  int64_t value = 0;
  std::vector<Operand> elements;

  bool isPresent() const { return kind != Kind::Absent; }
};

struct Instruction {
  const Mnemonic *mnemonic = nullptr;
  // One for each of the mnemonic's rules. A call has three: results, callee and arguments.
  std::vector<Operand> operands;
  uint32_t guard = kNoIndex; // A predicate register.
  bool guardIsNegated = false;
  uint32_t line = 0;               // In the PTX.
  uint32_t location = kNoIndex;    // In Module::locations.
  uint32_t usedBytes = UINT32_MAX; // A bit for each byte of a load that the compiler has widened.
};

// Calls visit(operand) for each register or other simple operand inside this one.
void forEachLeaf(const Operand &operand, const auto &visit) {
  if (operand.elements.empty()) return void(visit(operand));
  for (const Operand &element : operand.elements) forEachLeaf(element, visit);
}

inline bool isResult(const Instruction &instruction, size_t operand) {
  if (instruction.mnemonic->operation == Operation::Call) return operand == 0;
  return instruction.mnemonic->operands[operand].isResult;
}

// Calls visit(register, operand's index) for its results, or for its inputs.
void forEachRegister(const Instruction &instruction, bool results, const auto &visit) {
  for (size_t index = 0; index < instruction.operands.size(); ++index)
    if (isResult(instruction, index) == results)
      forEachLeaf(instruction.operands[index], [&](const Operand &leaf) {
        if (leaf.kind == Operand::Kind::Register) visit(leaf.index, index);
      });
}

// A place in the source, from .loc.
struct Location {
  uint32_t file = 0, line = 0, column = 0;
  uint32_t inlinedAt = kNoIndex; // An earlier location.
  std::string function;          // Of inlined code: a key of Module::debugStrings.
};

enum class Linkage : uint8_t { Internal, Extern, Weak, Visible };

// Offsets into the module's text.
struct TextRange {
  uint32_t begin = 0, end = 0;
};

// What variables and functions have in common.
struct Symbol {
  std::string name;
  Linkage linkage = Linkage::Internal;
  uint32_t line = 0;
  bool isDefined = false;
  bool isUsed = false;
  bool isAddressTaken = false;
  // Its text after the linkage: a variable's space and type, then its name and initialiser; or a
  // function's prototype, then the rest.
  TextRange head, tail;
};

// Part of an initialiser that is an address: `bytes` of it, starting with `firstByte`.
struct Relocation {
  uint64_t offset = 0;
  unsigned bytes = 0, firstByte = 0;
  Operand target; // A Variable or a Function.
};

struct Variable : Symbol {
  Space space = Space::Global;
  Type type = Type::None; // Of an element.
  uint64_t bytes = 0;
  uint32_t alignment = 1;
  bool isManaged = false;
  bool isKernelParameter = false;
  bool isModuleScope = false;
  std::vector<uint8_t> initialBytes; // Zeros follow.
  std::vector<Relocation> relocations;

  bool isDynamicShared() const { return space == Space::Shared && !isDefined; }
  bool isInDeviceMemory() const { return space == Space::Global || space == Space::Constant; }
};

struct Function : Symbol {
  bool isKernel = false;
  uint32_t aliasOf = kNoIndex;              // Its body then calls that function.
  std::vector<Operand> parameters, results; // Variables or registers.
  std::vector<Type> registers;              // Those that are used.
  std::map<uint32_t, abi::Unset> unsetRegisters;
  std::vector<Instruction> body;
  std::vector<uint32_t> labels; // Positions in the body, up to its size.
  // Under `.target debug`, the name and position of each label: DWARF refers to them.
  std::vector<std::pair<std::string, uint32_t>> marks;

  std::vector<uint32_t> callees, variables; // What the body names, each once and in order.
  bool callsIndirectly = false;
  bool readsWorkspace = false; // %envreg2, as grid-wide barriers do.

  std::optional<abi::Dim3> maxBlock, requiredBlock, requiredCluster;
  std::optional<uint32_t> maxRegisters;

  // What stands in for a function that the module does not define.
  std::optional<SystemCall> systemCall() const {
    return isDefined ? std::nullopt : findSystemCall(name, parameters.size());
  }
};

// The DWARF of one compiled file, as the text between the braces of its sections.
struct DebugUnit {
  std::string abbreviations, entries;
  // After linking, the keys of Module::files that its file numbers stand for.
  std::map<uint32_t, uint32_t> files;
};

struct Module {
  unsigned version = 0;            // Ten times the major version, plus the minor.
  unsigned architecture = 0;       // 90 for sm_90 and sm_90a.
  std::string target;              // "sm_90a"
  std::vector<Variable> variables; // Those inside functions too.
  std::vector<Function> functions;
  std::vector<std::unique_ptr<Mnemonic>> mnemonics;

  std::map<uint32_t, std::string> files;
  std::vector<Location> locations;
  std::map<std::string, std::string, std::less<>> debugStrings; // By label.
  bool isForDebugging = false;                                  // `.target debug`
  std::vector<DebugUnit> debugUnits;

  const Function *findKernel(std::string_view name) const;
};

// Throws Error. The module does not refer to the text.
Module parse(std::string_view text);

// The same, but it does not look into statements, so they may be ones that we lack. Each has only
// its line and location, and the last of a body stands for the closing brace.
Module parseOutline(std::string_view text);

// Throws Error if the module uses a symbol that it does not define.
void requireDefinitions(const Module &module);

std::string versionName(unsigned version); // "8.7"

constexpr uint64_t functionAddress(uint32_t index) {
  return abi::kFunctionBase + abi::kFunctionStride * index;
}

} // namespace cuweft::ptx
