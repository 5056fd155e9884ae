#include "check/kernel/spread.h"

namespace cuweft::check {
namespace {

using abi::kWarpSize;

// Every access comes through here, so it is also compiled for wider vectors.
[[gnu::always_inline]] inline bool lanesLieAt(const uint64_t *addresses, uint64_t base,
                                              const uint64_t *offsets) {
  uint64_t differences = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    differences |= (addresses[lane] - base) ^ offsets[lane];
  return differences == 0;
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] bool lanesLieAtWithAvx2(const uint64_t *addresses, uint64_t base,
                                                const uint64_t *offsets) {
  return lanesLieAt(addresses, base, offsets);
}
#endif

bool liesAt(const uint64_t *addresses, uint64_t base, const uint64_t *offsets) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return lanesLieAtWithAvx2(addresses, base, offsets);
#endif
  return lanesLieAt(addresses, base, offsets);
}

} // namespace

Spread measure(const uint64_t *addresses, LaneMask lanes, uint32_t bytes) {
  uint64_t lowest = UINT64_MAX, highest = 0, lowBits = 0, before = 0;
  LaneMask repeats = 0, follows = 0;
  for (const unsigned lane : cpu::Lanes{lanes}) {
    const uint64_t address = addresses[lane];
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
    lowBits |= address;
    repeats |= LaneMask{address == before} << lane;
    follows |= LaneMask{address == before + bytes} << lane;
    before = address;
  }
  const LaneMask neighbours = lanes << 1;
  return {
      addresses,           lanes, bytes, {lowest, highest + bytes}, lowBits, repeats & neighbours,
      follows & neighbours};
}

Spread SpreadCache::measure(const uint64_t *addresses, LaneMask lanes, uint32_t bytes) {
  const uint64_t base = addresses[cpu::lowestLane(lanes)];
  if (lanes == relative_.lanes && liesAt(addresses, base, offsets_.data())) {
    const Range hull{base + relative_.hull.start, base + relative_.hull.end};
    return {addresses, lanes, bytes, hull, base, relative_.repeats, relative_.follows};
  }
  const Spread spread = check::measure(addresses, lanes, bytes);
  // Only an aligned pattern is kept, so that its base says whether all of it is aligned.
  if (spread.lowBits & (bytes - 1)) return spread;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) offsets_[lane] = addresses[lane] - base;
  relative_ = spread;
  relative_.hull = {spread.hull.start - base, spread.hull.end - base};
  return spread;
}

} // namespace cuweft::check
