#include "cpu/services/async/elements.h"

#include <cuweft/float/format.h>

#include <atomic>
#include <cmath>
#include <cstring>

namespace cuweft::cpu {
namespace {

using abi::Reduction;
using abi::TensorElement;

template <class T> void combineEach(std::span<std::byte> to, const std::byte *from, auto combine) {
  for (size_t i = 0; i < to.size(); i += sizeof(T)) {
    T operand;
    std::memcpy(&operand, from + i, sizeof operand);
    const std::atomic_ref target(*reinterpret_cast<T *>(&to[i]));
    T old = target.load(std::memory_order_relaxed);
    while (!target.compare_exchange_weak(old, combine(old, operand), std::memory_order_relaxed)) {
    }
  }
}

template <class T>
void reduceIntegers(Reduction reduction, std::span<std::byte> to, const std::byte *from) {
  using Unsigned = std::make_unsigned_t<T>;
  combineEach<T>(to, from, [=](T old, T operand) -> T {
    switch (reduction) {
    case Reduction::Min: return std::min(old, operand);
    case Reduction::Max: return std::max(old, operand);
    case Reduction::Increment: return old >= operand ? 0 : old + 1;
    case Reduction::Decrement: return old == 0 || old > operand ? operand : Unsigned(old) - 1;
    case Reduction::And: return old & operand;
    case Reduction::Or: return old | operand;
    case Reduction::Xor: return old ^ operand;
    default: return Unsigned(old) + Unsigned(operand);
    }
  });
}

// -0 is below +0, and a number wins over a NaN.
template <class Format>
void reduceNarrowFloats(Reduction reduction, std::span<std::byte> to, const std::byte *from) {
  combineEach<uint16_t>(to, from, [=](uint16_t old, uint16_t operand) -> uint16_t {
    const double a = Format::decode(old), b = Format::decode(operand);
    if (reduction == Reduction::Add) return Format::encode(a + b);
    if (a == b) return reduction == Reduction::Min ? old | operand : old & operand;
    return Format::encode(reduction == Reduction::Min ? std::fmin(a, b) : std::fmax(a, b));
  });
}

float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; }

void addFloats(bool flushes, std::span<std::byte> to, const std::byte *from) {
  combineEach<float>(to, from, [=](float a, float b) {
    const float sum = flushes ? flushed(flushed(a) + flushed(b)) : a + b;
    return std::isnan(sum) ? std::bit_cast<float>(0x7fffffffU) : sum;
  });
}

// A NaN passes through unchanged, even a signalling one.
double addDoubles(double old, double operand) {
  return std::isnan(operand) ? operand : std::isnan(old) ? old : old + operand;
}

} // namespace

void fillOutside(std::span<std::byte> to, bool withNan) {
  for (size_t i = 0; i < to.size(); ++i)
    to[i] = std::byte(withNan ? abi::kOutOfBoundsNan >> i % 2 * 8 : 0);
}

void loadElements(TensorElement element, std::span<std::byte> to, const std::byte *from) {
  std::memmove(to.data(), from, to.size());
  if (element != TensorElement::TF32 && element != TensorElement::TF32Ftz) return;
  for (uint32_t &bits :
       std::span(reinterpret_cast<uint32_t *>(to.data()), to.size() / sizeof(uint32_t))) {
    const bool isNan = std::isnan(std::bit_cast<float>(bits));
    bits = (isNan ? 0x7fffffff : bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU;
  }
}

bool canReduce(Reduction reduction, TensorElement element) {
  using enum TensorElement;
  switch (reduction) {
  case Reduction::None: return true;
  case Reduction::Add: return element >= U32;
  case Reduction::Min:
  case Reduction::Max: return (element >= U32 && element <= F16) || element == BF16;
  default: return element >= U32 && element <= S64;
  }
}

void reduceElements(Reduction reduction, TensorElement element, std::span<std::byte> to,
                    const std::byte *from) {
  using enum TensorElement;
  switch (element) {
  case U32: return reduceIntegers<uint32_t>(reduction, to, from);
  case S32: return reduceIntegers<int32_t>(reduction, to, from);
  case U64: return reduceIntegers<uint64_t>(reduction, to, from);
  case S64: return reduceIntegers<int64_t>(reduction, to, from);
  case F16: return reduceNarrowFloats<__cuweft::HalfFormat>(reduction, to, from);
  case BF16: return reduceNarrowFloats<__cuweft::Bfloat16Format>(reduction, to, from);
  case F64: return combineEach<double>(to, from, addDoubles);
  default: return addFloats(element == F32Ftz || element == TF32Ftz, to, from);
  }
}

} // namespace cuweft::cpu
