// A kernel's first tier: its widened code, in a form that the CPU device interprets.
//
// It is made from the same LLVM IR as the optimised code, and knows nothing of PTX, lanes or
// barriers. So the tiers have the same frames, resume points and events, and either can go on where
// the other has stopped. Cached code is keyed by the JIT's build, so this may change freely.
#pragma once

#include "abi/fields.h"
#include "abi/kernel.h"
#include "abi/observation.h"

namespace cuweft::abi::bytecode {

// A call of a function has a frame, and operands are offsets in that. A frame begins with the
// arguments of the calls that it makes, then has its own, and then its constants.
inline constexpr uint32_t kMostArguments = 6, kArgumentBytes = sizeof(uint64_t);
inline constexpr uint32_t kOutgoing = 0, kIncoming = kMostArguments * kArgumentBytes;
inline constexpr uint32_t kConstants = 128, kFrameAlignment = 64;

// A vector always has this many elements.
inline constexpr unsigned kElements = kWarpSize;

enum class Type : uint8_t { U8, U16, U32, U64, U128, S8, S16, S32, S64, S128, F16, F32, F64 };

// A truth value is the lowest bit of a byte, and a vector of them is a 32-bit mask.
// clang-format off
#define CUWEFT_BYTECODE_OPERATIONS(X)                                                              \
  /* result = a, b and c combined, as scalars or element by element. None of them traps. */       \
  X(Add) X(Subtract) X(Multiply) X(Divide) X(Remainder) X(Minimum) X(Maximum) X(Absolute)          \
  X(AddSaturating) X(SubtractSaturating)                                                           \
  X(And) X(Or) X(Xor) X(ShiftLeft) X(ShiftRight) X(FunnelLeft) X(FunnelRight)                      \
  X(CountOnes) X(LeadingZeros) X(TrailingZeros) X(ReverseBits) X(ReverseBytes)                     \
  X(Negate) X(MultiplyAdd) X(SquareRoot) X(CopySign) X(Floor) X(Ceiling) X(Truncate) X(Round)      \
  X(Equal) X(NotEqual) X(Less) X(LessOrEqual)                                                      \
  X(Select)        /* a ? b : c */                                                                 \
  X(Convert)       /* a, of the type `from`. Floats saturate as they become integers. */          \
  X(Splat)         /* a in every element */                                                        \
  X(Extract)       /* element b of a */                                                            \
  X(Shuffle)       /* the elements of a that the 16-bit indexes in b name */                       \
  X(Copy)          /* `bytes` of a */                                                              \
  X(Load)          /* `bytes` from the address a + b + immediate; at once if the type is U128 */   \
  X(Store)         /* `bytes` of c, to that address */                                             \
  X(MaskedLoad)    /* from the address a + immediate, under the mask b; zero elsewhere */          \
  X(MaskedStore)   /* c, likewise */                                                               \
  X(Gather)        /* `bytes` from each address a + c * immediate, under the mask b */             \
  X(Scatter)       /* the reverse, so `result` is read */                                          \
  X(CompareSwap)   /* what was at the address a, which gets c if that equals b */                  \
  X(Fence)         /* sequentially consistent if `immediate` is set */                             \
  X(FrameAddress)  /* of the offset a */                                                           \
  X(DataAddress)   /* of Program::data[immediate] */                                               \
  X(StackAddress)  /* of the native stack's end */                                                 \
  X(Call)          /* of Program::functions[immediate], with the outgoing arguments */             \
  X(CallBack)      /* of the native function at the address a, likewise */                         \
  X(Return)        /* a */                                                                         \
  X(Jump)          /* to the instruction b of the function */                                      \
  X(Branch)        /* to b if a holds, and otherwise to c */                                       \
  X(Loop)          /* begins a trip of the loop `immediate`, which has b instructions */           \
  X(Unreachable)
// clang-format on

enum class Operation : uint8_t {
#define X(name) name,
  CUWEFT_BYTECODE_OPERATIONS(X)
#undef X
};

// The result never overlaps an operand.
struct Instruction {
  Operation operation;
  Type type = Type::U64, from = Type::U64; // For a comparison, `type` is that of the operands.
  bool isVector = false;
  uint32_t result = 0, a = 0, b = 0, c = 0;
  int32_t immediate = 0;
  uint32_t bytes = 0;
};

struct Function {
  uint32_t firstInstruction, instructions;
  uint32_t firstConstant, constantBytes; // In Program::constants.
  uint32_t frameBytes;
};

// Optimised code exports its functions in a table under this name, in the order of
// Program::functions. Those with a calling convention of their own are null.
inline constexpr char kFunctionsSymbol[] = "weft_functions";

// Optimised code for the rest of a call that the interpreter has taken as far as a Loop. It is the
// only function in its table.
using Continuation = uint64_t(std::byte *frame);

struct Program {
  struct {
    KernelInfo info; // Without its pointers.
    uint32_t entry;
    uint32_t optimisingMilliseconds; // An estimate.
  } header{};
  std::string note, constants;
  std::vector<Function> functions;
  std::vector<Instruction> instructions;
  std::vector<uint64_t> data;
  std::vector<Site> sites;

  std::string pack() const {
    return packFields({asBytes(header), note, constants, asBytes(functions), asBytes(instructions),
                       asBytes(data), asBytes(sites)});
  }

  static Program unpack(std::string_view packed) {
    const auto [head, note, constants, functions, instructions, data, sites] =
        unpackFields<7>(packed).value();
    return {valuesIn<decltype(header)>(head).at(0),
            std::string(note),
            std::string(constants),
            valuesIn<Function>(functions),
            valuesIn<Instruction>(instructions),
            valuesIn<uint64_t>(data),
            valuesIn<Site>(sites)};
  }
};

} // namespace cuweft::abi::bytecode
