// Superinstructions. Most steps are so short that dispatch is much of their time, so the commonest
// are performed two at a time. The second keeps its own routine, for jumps that lead to it.
#include "cpu/interpreter/actions.h"

#include <array>
#include <functional>
#include <tuple>

namespace cuweft::cpu {
namespace {

using abi::bytecode::Instruction;
using abi::bytecode::kElements;
using abi::bytecode::Type;
using enum abi::bytecode::Operation;
using enum Type;

template <abi::bytecode::Operation kOperation, size_t kBytes>
struct Moving : Move<kOperation, kBytes> {
  static bool matches(const Instruction &code) {
    return code.operation == kOperation && code.bytes == kBytes;
  }
};

template <abi::bytecode::Operation kOperation, Type kType, class T, class Function,
          class Result = T, unsigned kCount = 1>
struct Computing : Map<Result, T, kCount, Function> {
  static bool matches(const Instruction &code) {
    return code.operation == kOperation && code.type == kType && code.isVector == (kCount > 1);
  }
};

template <Type kFrom, class From> struct Extending : Map<uint64_t, From, 1, std::identity> {
  static bool matches(const Instruction &code) {
    return code.operation == Convert && code.type == U64 && code.from == kFrom && !code.isVector;
  }
};

// clang-format off
using Common = std::tuple<
    Moving<Copy, 4>, Moving<Copy, 64>, Moving<Copy, 128>,
    Moving<Load, 4>, Moving<Load, 8>, Moving<Load, 64>, Moving<Load, 128>,
    Moving<Store, 4>, Moving<Store, 128>,
    Extending<U32, uint32_t>, Extending<S32, int32_t>,
    Computing<Add, U32, uint32_t, std::plus<>>,
    Computing<Add, U64, uint64_t, std::plus<>>,
    Computing<Multiply, U32, uint32_t, std::multiplies<>>,
    Computing<Multiply, U64, uint64_t, std::multiplies<>>,
    Computing<ShiftLeft, U32, uint32_t, LeftShift>,
    Computing<ShiftLeft, U64, uint64_t, LeftShift>,
    Computing<And, U8, uint8_t, std::bit_and<>>,
    Computing<And, U32, uint32_t, std::bit_and<>>,
    Computing<Equal, U32, uint32_t, std::equal_to<>, uint8_t>,
    Computing<NotEqual, U32, uint32_t, std::not_equal_to<>, uint8_t>,
    Computing<Less, U32, uint32_t, std::less<>, uint8_t>,
    Computing<Less, S32, int32_t, std::less<>, uint8_t>,
    Computing<LessOrEqual, U32, uint32_t, std::less_equal<>, uint8_t>,
    Computing<LessOrEqual, S32, int32_t, std::less_equal<>, uint8_t>,
    Computing<Xor, U32, uint32_t, std::bit_xor<>>,
    Computing<Add, U32, uint32_t, std::plus<>, uint32_t, kElements>,
    Computing<Add, F32, float, std::plus<>, float, kElements>,
    Computing<MultiplyAdd, F32, float, FusedMultiplyAdd, float, kElements>>;
// clang-format on

constexpr size_t kCount = std::tuple_size_v<Common>, kJump = kCount, kRepeat = kCount + 1,
                 kBranch = kCount + 2;

#ifdef __x86_64__
#define CUWEFT_PAIR [[gnu::flatten, gnu::target("arch=x86-64-v3")]]
bool canPair() { return __builtin_cpu_supports("x86-64-v3"); }
#else
#define CUWEFT_PAIR [[gnu::flatten]]
bool canPair() { return true; }
#endif

template <size_t kFirst, size_t kSecond>
CUWEFT_PAIR uint64_t performPair(const Step *step, std::byte *frame, Interpreter &interpreter) {
  std::tuple_element_t<kFirst, Common>::perform(*step, frame);
  if constexpr (kSecond == kJump) {
    [[clang::musttail]] return jump(step + 1, frame, interpreter);
  } else if constexpr (kSecond == kRepeat) {
    [[clang::musttail]] return beginTrip(step + 1 + int32_t(step[1].b), frame, interpreter);
  } else if constexpr (kSecond == kBranch) {
    [[clang::musttail]] return branch(step + 1, frame, interpreter);
  } else {
    std::tuple_element_t<kSecond, Common>::perform(step[1], frame);
    [[clang::musttail]] return step[2].routine(step + 2, frame, interpreter);
  }
}

constexpr size_t kSeconds = kBranch + 1;
constexpr auto kPairs = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<Step::Routine *, kCount * kSeconds>{
      performPair<kIndex / kSeconds, kIndex % kSeconds>...};
}(std::make_index_sequence<kCount * kSeconds>());

// Beyond kBranch for any other instruction.
size_t indexOf(const Instruction &code) {
  if (code.operation == Jump) return kJump;
  if (code.operation == Branch) return kBranch;
  size_t index = 0;
  const bool isCommon = std::apply(
      [&](auto... each) { return ((each.matches(code) || (++index, false)) || ...); }, Common());
  return isCommon ? index : kSeconds;
}

} // namespace

Step::Routine *routineForPair(std::span<const Instruction> function, size_t position) {
  const size_t row = indexOf(function[position]);
  if (row >= kCount) return nullptr;
  const Instruction &second = function[position + 1]; // A function ends with none of the common.
  const bool repeats = second.operation == Jump && function[second.b].operation == Loop;
  const size_t column = repeats ? kRepeat : indexOf(second);
  return column < kSeconds && canPair() ? kPairs[row * kSeconds + column] : nullptr;
}

} // namespace cuweft::cpu
