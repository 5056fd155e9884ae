// The work of the instructions that are performed both alone and in pairs.
#pragma once

#include "cpu/interpreter/routines.h"

namespace cuweft::cpu {

inline std::byte *addressIn(std::byte *frame, uint32_t offset) {
  return *at<std::byte *>(frame, offset);
}

inline std::byte *accessedAddress(const Step &step, std::byte *frame) {
  return addressIn(frame, step.a) + *at<int64_t>(frame, step.b) + step.immediate;
}

// A size of 0 stands for the one in the step.
template <abi::bytecode::Operation kOperation, size_t kBytes> struct Move {
  static void perform(const Step &step, std::byte *frame) {
    using abi::bytecode::Operation;
    std::byte *to = frame + step.result;
    const std::byte *from = frame + (kOperation == Operation::Store ? step.c : step.a);
    if constexpr (kOperation != Operation::Copy) {
      std::byte *memory = accessedAddress(step, frame);
      if (kOperation == Operation::Store)
        to = memory;
      else
        from = memory;
    }
    if constexpr (kBytes)
      __builtin_memcpy_inline(to, from, kBytes);
    else
      std::memcpy(to, from, step.bytes);
  }
};

// Results never overlap operands, and saying so lets the loops become straight vector code.
template <class Result, class T, unsigned kCount, class Function> struct Map {
  static void perform(const Step &step, std::byte *frame) {
    loop(at<Result>(frame, step.result), at<T>(frame, step.a), at<T>(frame, step.b),
         at<T>(frame, step.c));
  }

  [[gnu::always_inline]] static void loop(Aliased<Result> *__restrict result, const Aliased<T> *a,
                                          const Aliased<T> *b, const Aliased<T> *c) {
    for (unsigned i = 0; i < kCount; ++i)
      if constexpr (std::invocable<Function, T>)
        result[i] = Function()(T(a[i]));
      else if constexpr (std::invocable<Function, T, T>)
        result[i] = Function()(T(a[i]), T(b[i]));
      else
        result[i] = Function()(T(a[i]), T(b[i]), T(c[i]));
  }
};

template <class T> constexpr unsigned kBits = 8 * sizeof(T);

// What a narrow operand becomes, so that C++ does not make it a signed int.
template <class T> using Wide = std::conditional_t<sizeof(T) < sizeof(unsigned), unsigned, T>;

struct LeftShift {
  template <Unsigned T> T operator()(T a, T b) const { return Wide<T>(a) << (b & (kBits<T> - 1)); }
};

struct FusedMultiplyAdd {
  template <Float T> T operator()(T a, T b, T c) const {
    return __builtin_elementwise_fma(a, b, c);
  }
};

inline uint64_t jump(const Step *step, std::byte *frame, Interpreter &interpreter) {
  step += int32_t(step->b);
  [[clang::musttail]] return step->routine(step, frame, interpreter);
}

// Two jumps rather than one, so that the next step is predicted and need not be waited for.
inline uint64_t branch(const Step *step, std::byte *frame, Interpreter &interpreter) {
  if (*at<uint8_t>(frame, step->a) & 1) {
    asm volatile("");
    step += int32_t(step->b);
    [[clang::musttail]] return step->routine(step, frame, interpreter);
  }
  step += int32_t(step->c);
  [[clang::musttail]] return step->routine(step, frame, interpreter);
}

inline uint64_t beginTrip(const Step *step, std::byte *frame, Interpreter &interpreter) {
  interpreter.spend(step->b, step->immediate);
  if (uint32_t(step->immediate) == interpreter.continuedLoop) [[unlikely]]
    return interpreter.continuation(frame);
  [[clang::musttail]] return step[1].routine(step + 1, frame, interpreter);
}

} // namespace cuweft::cpu
