// The instructions that compute. Each is a function of one element, which the compiler vectorises.
#include "cpu/interpreter/actions.h"

#include <cmath>

namespace cuweft::cpu {
namespace {

using abi::bytecode::Instruction;
using abi::bytecode::kElements;

template <class T>
concept Number = Integer<T> || Float<T>;
// Those that an operation takes if the sign makes no difference to it.
template <class T>
concept Plain = Unsigned<T> || Float<T>;

template <Integer T> constexpr T kLeast = Signed<T> ? T(T(1) << (kBits<T> - 1)) : T(0);
template <Integer T> constexpr T kMost = T(~kLeast<T>);

template <Integer T> T negated(T x) {
  T result;
  __builtin_sub_overflow(T(0), x, &result);
  return result;
}

template <Unsigned T> T reversedBytes(T x) {
  if constexpr (sizeof(T) <= sizeof(uint64_t))
    return __builtin_bswap64(x) >> (64 - kBits<T>);
  else
    return T(__builtin_bswap64(x)) << 64 | __builtin_bswap64(x >> 64);
}

template <class To, class From> To converted(From x) {
  if constexpr (Integer<To> && !Integer<From>) {
    constexpr From kEnd = From(2) * From((kMost<To> >> 1) + 1);
    return std::isnan(x)           ? To(0)
           : x >= kEnd             ? kMost<To>
           : x <= From(kLeast<To>) ? kLeast<To>
                                   : To(x);
  } else {
    return To(x);
  }
}

template <class T>
using Vector [[clang::ext_vector_type(kElements), gnu::may_alias, gnu::aligned(1)]] = T;
using Truths [[clang::ext_vector_type(kElements)]] = bool;

template <class T, class Function> struct CompareVectors {
  [[gnu::always_inline]] static void perform(const Step &step, std::byte *frame) {
    uint32_t mask = 0;
    if constexpr (sizeof(T) > sizeof(uint64_t)) {
      for (unsigned i = 0; i < kElements; ++i)
        mask |= uint32_t{Function()(at<T>(frame, step.a)[i], at<T>(frame, step.b)[i])} << i;
    } else {
      const auto truths = Function()(*reinterpret_cast<Vector<T> *>(frame + step.a),
                                     *reinterpret_cast<Vector<T> *>(frame + step.b));
      mask = __builtin_bit_cast(uint32_t, __builtin_convertvector(truths, Truths));
    }
    *at<uint32_t>(frame, step.result) = mask;
  }
};

template <class T, unsigned kCount> struct Choose {
  static void perform(const Step &step, std::byte *frame) {
    const uint32_t mask = kCount == 1 ? *at<uint8_t>(frame, step.a) : *at<uint32_t>(frame, step.a);
    loop(at<T>(frame, step.result), mask, at<T>(frame, step.b), at<T>(frame, step.c));
  }

  [[gnu::always_inline]] static void loop(Aliased<T> *__restrict result, uint32_t mask,
                                          const Aliased<T> *chosen, const Aliased<T> *other) {
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < kCount; ++i) {
      const T ifSet = chosen[i], ifClear = other[i];
      result[i] = mask & 1U << i ? ifSet : ifClear;
    }
  }
};

template <class Result, class T, class Function> Step::Routine *mapping(bool isVector) {
  if (!isVector) return performAndGoOn<Map<Result, T, 1, Function>>;
  // No CPU has vectors of these, so one routine serves all.
  if constexpr (sizeof(T) > sizeof(uint64_t) || sizeof(Result) > sizeof(uint64_t))
    return performAndGoOn<Map<Result, T, kElements, Function>>;
  else
    return vectorRoutine<Map<Result, T, kElements, Function>>();
}

// The function's constraints say which types the operation has.
template <class Function> Step::Routine *elementwise(const Instruction &code, Function) {
  return withType(code.type, [&]<class T>() -> Step::Routine * {
    if constexpr (std::invocable<Function, T> || std::invocable<Function, T, T> ||
                  std::invocable<Function, T, T, T>)
      return mapping<T, T, Function>(code.isVector);
    return nullptr;
  });
}

template <bool kHasSign, class Function>
Step::Routine *comparison(const Instruction &code, Function) {
  return withType(code.type, [&]<class T>() -> Step::Routine * {
    if constexpr (kHasSign ? Number<T> : Plain<T>)
      return code.isVector ? vectorRoutine<CompareVectors<T, Function>>()
                           : performAndGoOn<Map<uint8_t, T, 1, Function>>;
    return nullptr;
  });
}

template <class To> struct Converter {
  template <class From> To operator()(From x) const { return converted<To>(x); }
};

Step::Routine *conversion(const Instruction &code) {
  return withType(code.type, [&]<class To>() {
    return withType(code.from, [&]<class From>() -> Step::Routine * {
      constexpr bool kOfIntegers = Unsigned<To> && Integer<From>;
      constexpr bool kExists =
          kOfIntegers   ? sizeof(To) > sizeof(From) || (sizeof(To) < sizeof(From) && Unsigned<From>)
          : Integer<To> ? Float<From>
                        : !std::same_as<To, From> && (Float<To> || Float<From>);
      if constexpr (kExists) return mapping<To, From, Converter<To>>(code.isVector);
      return nullptr;
    });
  });
}

Step::Routine *selection(const Instruction &code) {
  return withType(code.type, [&]<class T>() -> Step::Routine * {
    if constexpr (Unsigned<T>)
      return code.isVector ? vectorRoutine<Choose<T, kElements>>() : performAndGoOn<Choose<T, 1>>;
    return nullptr;
  });
}

} // namespace

Step::Routine *arithmeticRoutineFor(const Instruction &code) {
#define CASE(name, ...)                                                                            \
  case abi::bytecode::Operation::name: return elementwise(code, __VA_ARGS__);
  // clang-format off
  switch (code.operation) {
  CASE(Add, []<Plain T>(T a, T b) -> T { return a + b; })
  CASE(Subtract, []<Plain T>(T a, T b) -> T { return a - b; })
  CASE(Multiply, []<Plain T>(T a, T b) -> T { return Wide<T>(a) * b; })
  // An idle lane may hold the divisors that would trap.
  CASE(Divide, []<Number T>(T a, T b) -> T {
    if constexpr (Integer<T>)
      if (b == 0 || (Signed<T> && b == T(-1))) return negated(a);
    return a / b;
  })
  CASE(Remainder, []<Integer T>(T a, T b) -> T { return b == 0 || (Signed<T> && b == T(-1)) ? 0 : a % b; })
  CASE(Minimum, []<Integer T>(T a, T b) { return a < b ? a : b; })
  CASE(Maximum, []<Integer T>(T a, T b) { return a > b ? a : b; })
  CASE(Absolute, []<class T>(T a) -> T requires Signed<T> || Float<T> {
    if constexpr (Float<T>) return std::abs(a);
    else return a < 0 ? negated(a) : a;
  })
  CASE(AddSaturating, []<Integer T>(T a, T b) -> T {
    T sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : b > 0 ? kMost<T> : kLeast<T>;
  })
  CASE(SubtractSaturating, []<Integer T>(T a, T b) -> T {
    T difference;
    return !__builtin_sub_overflow(a, b, &difference) ? difference : b > 0 ? kLeast<T> : kMost<T>;
  })
  CASE(And, []<Unsigned T>(T a, T b) -> T { return a & b; })
  CASE(Or, []<Unsigned T>(T a, T b) -> T { return a | b; })
  CASE(Xor, []<Unsigned T>(T a, T b) -> T { return a ^ b; })
  CASE(ShiftLeft, LeftShift())
  CASE(ShiftRight, []<Integer T>(T a, T b) -> T { return a >> (b & (kBits<T> - 1)); })
  CASE(FunnelLeft, []<Unsigned T>(T high, T low, T n) -> T {
    return Wide<T>(high) << (n & (kBits<T> - 1)) | low >> 1 >> (~n & (kBits<T> - 1));
  })
  CASE(FunnelRight, []<Unsigned T>(T high, T low, T n) -> T {
    return Wide<T>(high) << 1 << (~n & (kBits<T> - 1)) | low >> (n & (kBits<T> - 1));
  })
  CASE(CountOnes, []<Unsigned T>(T a) -> T { return __builtin_popcountg(a); })
  CASE(LeadingZeros, []<Unsigned T>(T a) -> T { return __builtin_clzg(a, int(kBits<T>)); })
  CASE(TrailingZeros, []<Unsigned T>(T a) -> T { return __builtin_ctzg(a, int(kBits<T>)); })
  CASE(ReverseBits, []<Unsigned T>(T a) -> T { return __builtin_elementwise_bitreverse(a); })
  CASE(ReverseBytes, []<Unsigned T>(T a) { return reversedBytes(a); })
  CASE(Negate, []<Float T>(T a) { return -a; })
  CASE(MultiplyAdd, FusedMultiplyAdd())
  CASE(SquareRoot, []<Float T>(T a) { return __builtin_elementwise_sqrt(a); })
  CASE(CopySign, []<Float T>(T a, T b) { return __builtin_elementwise_copysign(a, b); })
  CASE(Floor, []<Float T>(T a) { return __builtin_elementwise_floor(a); })
  CASE(Ceiling, []<Float T>(T a) { return __builtin_elementwise_ceil(a); })
  CASE(Truncate, []<Float T>(T a) { return __builtin_elementwise_trunc(a); })
  CASE(Round, []<Float T>(T a) { return __builtin_elementwise_roundeven(a); })
#undef CASE
  using enum abi::bytecode::Operation;
  case Equal: return comparison<false>(code, [](const auto &a, const auto &b) { return a == b; });
  case NotEqual: return comparison<false>(code, [](const auto &a, const auto &b) { return a != b; });
  case Less: return comparison<true>(code, [](const auto &a, const auto &b) { return a < b; });
  case LessOrEqual: return comparison<true>(code, [](const auto &a, const auto &b) { return a <= b; });
  case Select: return selection(code);
  case Convert: return conversion(code);
  default: return nullptr;
  }
  // clang-format on
}

} // namespace cuweft::cpu
