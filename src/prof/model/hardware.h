// An H100 SXM, as the model of time sees it. calibrate.cu measured the times; the sizes and the
// rates of the units are from NVIDIA's documentation. The last few numbers are fitted.
#pragma once

#include "cpu/base/device_model.h"

namespace cuweft::prof::h100 {

inline constexpr unsigned kSectorBytes = 32, kLineBytes = 128, kBanks = 32, kBankBytes = 4;
inline constexpr unsigned kMultiprocessors = cpu::kH100Multiprocessors, kSchedulers = 4;
inline constexpr double kCyclesPerNanosecond = 1.98;

// Its two halves keep copies of each other's lines, so less than the 50 MB is of use.
inline constexpr uint64_t kL2Bytes = 32 << 20;
// A guess at the stores that are still in L2 when a kernel ends, and so cost it nothing.
inline constexpr uint64_t kUnwrittenBytes = kL2Bytes / 2;

// Nanoseconds for each, when the whole device does nothing else.
inline constexpr double kLaunchTime = 2944, kBlockTime = 0.602, kDramSectorTime = 0.0104;
inline constexpr double kReadSectorTime = 0.00401, kReadLineTime = 0.00732;
inline constexpr double kWriteSectorTime = 0.00777, kWriteLineTime = 0.0156;
inline constexpr double kContendedAtomicTime = 1.756;
// L2 is divided among its slices in pieces of this size, and a slice does one atomic at a time.
inline constexpr unsigned kSliceBytes = 512;
inline constexpr double kSliceAtomicTime = 0.76;

// Nanoseconds from a block's end until the next runs in its place: a fixed part, and each warp's.
inline constexpr double kTurnoverTime = 141, kWarpTurnoverTime = 1.05;

// Cycles until a result can be used, without the arithmetic on addresses that was measured with it.
inline constexpr unsigned kArithmeticLatency = 4, kSharedLatency = 23, kBarrierLatency = 28;
inline constexpr unsigned kL1Latency = 39, kL2Latency = 283, kDramLatency = 688;
// NVIDIA's compiler unrolls loops, and lets a thread wait for about this many loaded words at once.
inline constexpr unsigned kWordsInFlight = 16;

// The lanes that a multiprocessor serves in a cycle.
inline constexpr unsigned kFloatLanes = 128, kDoubleLanes = 64, kIntegerLanes = 64,
                          kSpecialLanes = 16;
// Its tensor cores' multiply-adds in a cycle, for 16-bit factors, by mma and by wgmma.
inline constexpr unsigned kWarpProducts = 1232, kWarpgroupProducts = 1873;
// The cycles for which a warp's filtered fetch occupies the texture unit.
inline constexpr unsigned kTextureCycles = 8;

// These are fitted to the kernels of bench/estimate that are not set aside.
// Nanoseconds for a scattered fetch from DRAM, an atomic's sector, and a store of part of a sector.
inline constexpr double kDramFetchTime = 0.033, kAtomicSectorTime = 0.017,
                        kPartialWriteTime = 0.003;
// Loads queue as DRAM gets busier. This share of its busy time adds to their waits.
inline constexpr double kQueuedShare = 0.25;
// The issue slots that an instruction takes on average, unless it is plain float arithmetic.
inline constexpr double kSlotsOfOthers = 1.5;
// Units do not overlap perfectly, so bounds combine as a norm with this exponent.
inline constexpr double kOverlapExponent = 2.65;

} // namespace cuweft::prof::h100
