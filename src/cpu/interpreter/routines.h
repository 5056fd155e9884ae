// How the routines of the interpreter are made and found.
#pragma once

#include "cpu/interpreter/interpreter.h"

#include <algorithm>
#include <bit>
#include <span>

namespace cuweft::cpu {

Step::Routine *routineFor(const abi::bytecode::Instruction &instruction);
// Null for the instructions that do not compute.
Step::Routine *arithmeticRoutineFor(const abi::bytecode::Instruction &instruction);
// Null unless one routine performs both that instruction and the next.
Step::Routine *routineForPair(std::span<const abi::bytecode::Instruction> function,
                              size_t position);

// The registers of a frame hold one type after another.
template <class T> using Aliased [[gnu::may_alias, gnu::aligned(1)]] = T;

template <class T> Aliased<T> *at(std::byte *frame, uint32_t offset) {
  return reinterpret_cast<Aliased<T> *>(frame + offset);
}

// An Action has `static void perform(const Step &, std::byte *frame)`.
template <class Action>
[[gnu::flatten]] uint64_t performAndGoOn(const Step *step, std::byte *frame,
                                         Interpreter &interpreter) {
  Action::perform(*step, frame);
  [[clang::musttail]] return step[1].routine(step + 1, frame, interpreter);
}

#ifdef __x86_64__
template <class Action>
[[gnu::flatten, gnu::target("arch=x86-64-v3")]] uint64_t
performWithAvx2AndGoOn(const Step *step, std::byte *frame, Interpreter &interpreter) {
  Action::perform(*step, frame);
  [[clang::musttail]] return step[1].routine(step + 1, frame, interpreter);
}
#endif

// For an action that gains from the CPU's widest vectors.
template <class Action> Step::Routine *vectorRoutine() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v3")) return performWithAvx2AndGoOn<Action>;
#endif
  return performAndGoOn<Action>;
}

// Returns visit.template operator()<T>() for the C++ type of that element.
template <class Visit> Step::Routine *withType(abi::bytecode::Type type, Visit visit) {
  switch (type) {
    using enum abi::bytecode::Type;
  case U8: return visit.template operator()<uint8_t>();
  case U16: return visit.template operator()<uint16_t>();
  case U32: return visit.template operator()<uint32_t>();
  case U64: return visit.template operator()<uint64_t>();
  case U128: return visit.template operator()<unsigned __int128>();
  case S8: return visit.template operator()<int8_t>();
  case S16: return visit.template operator()<int16_t>();
  case S32: return visit.template operator()<int32_t>();
  case S64: return visit.template operator()<int64_t>();
  case S128: return visit.template operator()<__int128>();
  case F16: return visit.template operator()<_Float16>();
  case F32: return visit.template operator()<float>();
  case F64: return visit.template operator()<double>();
  }
  return nullptr;
}

// The standard's traits leave out the 128-bit integers.
template <class T>
concept Integer = T(0.5) == T(0);
template <class T>
concept Unsigned = Integer<T> && T(-1) > T(0);
template <class T>
concept Signed = Integer<T> && !Unsigned<T>;
template <class T>
concept Float = std::same_as<T, float> || std::same_as<T, double>;

} // namespace cuweft::cpu
