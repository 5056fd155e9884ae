// The instructions that move data, call or jump.
#include "cpu/interpreter/actions.h"

#include "support/lanes.h"

#include <atomic>
#include <cassert>

namespace cuweft::cpu {
namespace {

using abi::bytecode::Instruction;
using abi::bytecode::kElements;
using abi::bytecode::Operation;

template <Operation kOperation> struct MoveAtOnce {
  static void perform(const Step &step, std::byte *frame) {
    using T = unsigned __int128;
    auto *memory = reinterpret_cast<T *>(accessedAddress(step, frame));
    if constexpr (kOperation == Operation::Load)
      *at<T>(frame, step.result) = __atomic_load_n(memory, __ATOMIC_RELAXED);
    else
      __atomic_store_n(memory, T(*at<T>(frame, step.c)), __ATOMIC_RELAXED);
  }
};

template <Operation kOperation, size_t kBytes = 1> Step::Routine *movement(size_t bytes) {
  constexpr size_t kLongest = kElements * sizeof(uint64_t);
  if constexpr (kBytes > kLongest)
    return performAndGoOn<Move<kOperation, 0>>;
  else if (bytes != kBytes)
    return movement<kOperation, 2 * kBytes>(bytes);
  else if constexpr (kBytes <= 16)
    return performAndGoOn<Move<kOperation, kBytes>>;
  else
    return vectorRoutine<Move<kOperation, kBytes>>();
}

template <Operation kOperation, class T> struct MoveElements {
  static void perform(const Step &step, std::byte *frame) {
    using enum Operation;
    Aliased<T> *result = at<T>(frame, step.result);
    if constexpr (kOperation == Splat) {
      std::fill_n(result, kElements, T(*at<T>(frame, step.a)));
    } else if constexpr (kOperation == Extract) {
      *result = at<T>(frame, step.a)[*at<uint8_t>(frame, step.b) % kElements];
    } else if constexpr (kOperation == Shuffle) {
      const Aliased<T> *source = at<T>(frame, step.a);
      const Aliased<uint16_t> *indexes = at<uint16_t>(frame, step.b);
#pragma clang loop vectorize(disable) unroll_count(8)
      for (unsigned i = 0; i < kElements; ++i) result[i] = source[indexes[i]];
    } else {
      Aliased<T> *memory = at<T>(addressIn(frame, step.a), step.immediate);
      const uint32_t mask = *at<uint32_t>(frame, step.b);
      if constexpr (kOperation == MaskedLoad) {
        std::fill_n(result, kElements, T(0));
        moveUnder(mask, result, memory);
      } else {
        moveUnder(mask, memory, at<T>(frame, step.c));
      }
    }
  }

  static void moveUnder(uint32_t mask, Aliased<T> *__restrict to, const Aliased<T> *from) {
#pragma clang loop unroll(disable) // So that it is vectorised.
    for (unsigned i = 0; i < kElements; ++i)
      if (mask & 1U << i) to[i] = from[i];
  }
};

// A size of 0 stands for the one in the step.
template <Operation kOperation, class Index, size_t kBytes> struct MoveLanes {
  static void perform(const Step &step, std::byte *frame) {
    const size_t bytes = kBytes ? kBytes : step.bytes, slotBytes = std::bit_ceil(bytes);
    const int64_t scale = step.immediate;
    std::byte *base = addressIn(frame, step.a), *slots = frame + step.result;
    const Aliased<Index> *indexes = at<Index>(frame, step.c);
    for (const unsigned i : Lanes{*at<uint32_t>(frame, step.b)}) {
      std::byte *memory = base + indexes[i] * scale, *slot = slots + i * slotBytes;
      if constexpr (kOperation == Operation::Gather)
        std::memcpy(slot, memory, bytes);
      else
        std::memcpy(memory, slot, bytes);
    }
  }
};

template <Operation kOperation, size_t kBytes = 32>
Step::Routine *laneMovement(const Instruction &code) {
  if constexpr (kBytes)
    if (code.bytes != kBytes) return laneMovement<kOperation, kBytes / 2>(code);
  return code.from == abi::bytecode::Type::S32
             ? performAndGoOn<MoveLanes<kOperation, int32_t, kBytes>>
             : performAndGoOn<MoveLanes<kOperation, int64_t, kBytes>>;
}

template <Operation kOperation> Step::Routine *elementMovement(const Instruction &code) {
  return withType(code.type, []<class T>() -> Step::Routine * {
    if constexpr (Unsigned<T> && kOperation != Operation::Extract)
      return vectorRoutine<MoveElements<kOperation, T>>();
    else if constexpr (Unsigned<T>)
      return performAndGoOn<MoveElements<kOperation, T>>;
    return nullptr;
  });
}

template <class T> struct Swap {
  static void perform(const Step &step, std::byte *frame) {
    T seen = *at<T>(frame, step.b);
    __atomic_compare_exchange_n(reinterpret_cast<T *>(addressIn(frame, step.a)), &seen,
                                T(*at<T>(frame, step.c)), false, __ATOMIC_SEQ_CST,
                                __ATOMIC_SEQ_CST);
    *at<T>(frame, step.result) = seen;
  }
};

template <std::memory_order kOrder> struct Order {
  static void perform(const Step &, std::byte *) { std::atomic_thread_fence(kOrder); }
};

const auto &outgoing(std::byte *frame) {
  using namespace abi::bytecode;
  return *reinterpret_cast<const uint64_t (*)[kMostArguments]>(frame + kOutgoing);
}

// Stores what the function gives for the step.
template <auto kFunction>
uint64_t defineAndGoOn(const Step *step, std::byte *frame, Interpreter &interpreter) {
  *at<uint64_t>(frame, step->result) = uint64_t(kFunction(*step, frame, interpreter));
  [[clang::musttail]] return step[1].routine(step + 1, frame, interpreter);
}

Step::Routine *find(const Instruction &code) {
  const bool isAtOnce = code.type == abi::bytecode::Type::U128;
  switch (code.operation) {
    using enum Operation;
  case Copy: return movement<Copy>(code.bytes);
  case Load: return isAtOnce ? vectorRoutine<MoveAtOnce<Load>>() : movement<Load>(code.bytes);
  case Store: return isAtOnce ? vectorRoutine<MoveAtOnce<Store>>() : movement<Store>(code.bytes);
  case Splat: return elementMovement<Splat>(code);
  case Extract: return elementMovement<Extract>(code);
  case Shuffle: return elementMovement<Shuffle>(code);
  case MaskedLoad: return elementMovement<MaskedLoad>(code);
  case MaskedStore: return elementMovement<MaskedStore>(code);
  case Gather: return laneMovement<Gather>(code);
  case Scatter: return laneMovement<Scatter>(code);
  case CompareSwap:
    return withType(code.type, []<class T>() -> Step::Routine * {
      if constexpr (Unsigned<T>) return performAndGoOn<Swap<T>>;
      return nullptr;
    });
  case Fence:
    return code.immediate ? performAndGoOn<Order<std::memory_order_seq_cst>>
                          : performAndGoOn<Order<std::memory_order_acq_rel>>;
  case FrameAddress:
    return defineAndGoOn<[](const Step &step, std::byte *frame, auto &) { return frame + step.a; }>;
  case DataAddress:
    return defineAndGoOn<[](const Step &step, std::byte *, Interpreter &interpreter) {
      return &interpreter.code.program.data[step.immediate];
    }>;
  case StackAddress: return defineAndGoOn<[](auto &...) { return __builtin_frame_address(0); }>;
  case Call:
    return defineAndGoOn<[](const Step &step, std::byte *frame, Interpreter &interpreter) {
      return interpreter.call(step.immediate, outgoing(frame));
    }>;
  case CallBack:
    return defineAndGoOn<[](const Step &step, std::byte *frame, auto &) {
      return callNative(addressIn(frame, step.a), outgoing(frame));
    }>;
  case Return:
    return [](const Step *step, std::byte *frame, Interpreter &) -> uint64_t {
      return *at<uint64_t>(frame, step->a);
    };
  case Jump: return jump;
  case Branch: return branch;
  case Loop: return beginTrip;
  case Unreachable:
    return [](const Step *, std::byte *, Interpreter &) -> uint64_t { std::abort(); };
  default: return arithmeticRoutineFor(code);
  }
}

} // namespace

Step::Routine *routineFor(const Instruction &instruction) {
  Step::Routine *routine = find(instruction);
  assert(routine && "the JIT has made an instruction that the interpreter lacks");
  return routine;
}

} // namespace cuweft::cpu
