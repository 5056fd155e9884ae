// What the checker finds, as it passes from the checked process to the command that reports it.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace cuweft::check {

enum class Kind {
  OutOfBounds,
  UseAfterFree,
  InvalidFree,
  Leak,
  Misaligned,
  InvalidPointer,
  Uninitialized,
  Race,
  Barrier,
  WarpSync,
  Deadlock,
  ApiError,
};

inline constexpr std::string_view kKindNames[] = {
    "out-of-bounds", "use-after-free", "invalid-free", "leak",      "misaligned", "invalid-pointer",
    "uninitialized", "race",           "barrier",      "warp-sync", "deadlock",   "api-error"};

constexpr std::string_view nameOf(Kind kind) { return kKindNames[size_t(kind)]; }

// An instruction of the host, as an offset into the file that holds it.
struct Frame {
  std::string object;
  uint64_t offset = 0;

  auto fields() { return std::tie(object, offset); }
};

enum class Language { Cuda, Python, Numba, Triton };

struct Location {
  std::string label; // What happened here.
  std::string file, function;
  uint32_t line = 0, column = 0; // 0 if unknown.
  // Of host code, innermost first. The report turns it into the fields above.
  std::vector<Frame> stack;
  Language language = Language::Cuda;

  auto fields() { return std::tie(label, file, function, line, column, stack, language); }
};

// Of the places where one mistake is met, the report names the least by this order: the one
// that a single core would come to first.
struct Precedence {
  uint64_t launch = 0, cluster = 0;
  uint64_t thread = 0; // Counted from 1, and only in a race with an earlier cluster.

  friend auto operator<=>(const Precedence &, const Precedence &) = default;
};

struct Finding {
  Kind kind = Kind::Race;
  std::string message;
  std::vector<Location> locations;
  std::string help;
  bool isNote = false; // Worth knowing, but no error.
  bool isFromDriver =
      false; // It is about a call of the driver, which a library may have made for itself.
  uint64_t count = 0, bytes = 0; // Of a leak's allocations.
  bool isUsualInCub = false;     // CUB makes such an access on purpose.
  bool isInCub = false;          // Its code is CUB's, whatever its line.
  Precedence precedence;
  // If it was found inside a kernel.
  std::string kernel;
  Location launch;

  bool hasTwoParties() const { return kind == Kind::Race && locations.size() > 1; }
  auto fields() {
    return std::tie(kind, message, locations, help, isNote, isFromDriver, count, bytes,
                    isUsualInCub, isInCub, precedence, kernel, launch);
  }
};

// What a process says of itself.
enum class Milestone { Started, Ended };

// Something that the checker had to leave out.
enum class Gap { OldOperations, OldBuffers, Synchronisation, UnfinishedWork, AbruptEnd };

inline constexpr std::string_view kGapTexts[] = {
    "so much unfinished work used one allocation that races with the oldest were not looked for",
    "so many buffers were in use at once that the host's accesses to the oldest were not watched",
    "a kernel synchronised too often, or through too many addresses, for all its races to be found",
    "work was still running when the program ended",
    "the program did not end by exit(), so its leaks and its unfinished work were not checked"};

// Of the journal.
using Record = std::variant<Finding, Milestone, Gap>;

} // namespace cuweft::check
