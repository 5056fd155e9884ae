// What the profiler finds in a program, and hands to the command that reports it.
#pragma once

#include "abi/device.h"

#include <array>
#include <string>
#include <tuple>
#include <vector>

namespace cuweft::prof {

enum class Metric : unsigned {
#define METRIC(name, text) name,
#include "prof/data/metrics.def"
  Count
};

inline constexpr const char *kMetricNames[] = {
#define METRIC(name, text) text,
#include "prof/data/metrics.def"
};

// A number for each enumerator.
template <class Key, class Number> struct Tally {
  std::array<Number, size_t(Key::Count)> values{};

  Number &operator[](Key key) { return values[size_t(key)]; }
  Number operator[](Key key) const { return values[size_t(key)]; }
  void operator+=(const Tally &other) {
    for (size_t i = 0; i < values.size(); ++i) values[i] += other.values[i];
  }
};
using Counters = Tally<Metric, uint64_t>;

// What may limit a kernel. Each would take some time even if all else were free.
enum class Bound : unsigned {
  Launch,
  Blocks,
  Dram,
  L2,
  L1,
  Atomics,
  Issue,
  Arithmetic,
  Latency,
  Count
};
inline constexpr const char *kBoundNames[] = {
    "launch overhead",   "starting blocks",      "DRAM bandwidth",
    "L2 bandwidth",      "L1 and shared memory", "atomics",
    "instruction issue", "arithmetic",           "latency"};

// A record's fields() are what the journal keeps of it.
struct SourceLine {
  std::string file; // Empty for a line of the PTX, where that has no line information.
  uint32_t number = 0;

  auto fields() { return std::tie(file, number); }
  friend auto operator<=>(const SourceLine &, const SourceLine &) = default;
};

struct LineProfile {
  SourceLine line;
  Counters counters;
  double nanoseconds = 0; // The estimated time for which it keeps some unit busy.

  auto fields() { return std::tie(line, counters, nanoseconds); }
};

struct WarpAddresses {
  abi::LaneMask lanes = 0;
  std::array<uint64_t, abi::kWarpSize> addresses{};
};

// The accesses of one kind and width on one line. Their cost is in sectors, or in wavefronts.
struct AccessProfile {
  enum class Action : uint32_t { Load, Store, Atomic };
  struct Kind {
    Action action;
    uint32_t isShared, bytes;
    friend auto operator<=>(const Kind &, const Kind &) = default;
  };

  SourceLine line;
  Kind kind{};
  uint64_t requests = 0, cost = 0, idealCost = 0;
  uint32_t exampleCost = 0;
  WarpAddresses example; // A request of the highest cost.

  auto fields() { return std::tie(line, kind, requests, cost, idealCost, exampleCost, example); }
};

struct LaunchShape {
  abi::Dim3 grid, block;
  uint32_t staticSharedBytes, dynamicSharedBytes, registers;
};

// Of one launch, or the sum of several that have one shape.
struct KernelProfile {
  std::string symbol;
  LaunchShape shape{};
  uint64_t launches = 1;
  uint64_t uncountedLaunches = 0; // They faulted, or did not run as warps.
  double predictedNanoseconds = 0, dramBytes = 0;
  Tally<Bound, double> bounds; // In nanoseconds.
  std::vector<LineProfile> lines;
  std::vector<AccessProfile> accesses;

  Counters counters() const;
  Bound limit() const;
  // Adds to the record for the same line or access, or else makes one.
  void add(const LineProfile &line);
  void add(const AccessProfile &access);

  auto fields() {
    return std::tie(symbol, shape, launches, uncountedLaunches, predictedNanoseconds, dramBytes,
                    bounds, lines, accesses);
  }
};

// Something on the timeline.
struct Span {
  enum class Kind : uint32_t { Kernel, Transfer, Call, Range, Mark, StreamName };

  Kind kind = Kind::Call;
  std::string name;
  uint64_t start = 0, end = 0; // Nanoseconds on the machine's steady clock.
  uint64_t track = 0;          // A stream for the device's work, and otherwise a thread.
  uint64_t bytes = 0;
  uint32_t process = 0;

  bool isOnDevice() const { return kind == Kind::Kernel || kind == Kind::Transfer; }
  auto fields() { return std::tie(kind, name, start, end, track, bytes, process); }
};

enum class Paging : unsigned {
  DeviceFaults,
  HostFaults,
  BytesToDevice,
  BytesToHost,
  BytesEvicted,
  Count
};
using PagingCounts = Tally<Paging, uint64_t>;

struct Profile {
  std::string command;
  std::vector<Span> spans;
  std::vector<KernelProfile> kernels;  // The longest in all comes first.
  std::vector<KernelProfile> launches; // One by one, if that was asked for.
  PagingCounts paging;
};

} // namespace cuweft::prof
