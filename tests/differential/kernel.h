// A random kernel: a tree of PTX lines that stays a legal, race-free program when statements go.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft::differential {

inline constexpr char kKernelName[] = "generated";
inline constexpr unsigned kInputBytes = 1 << 16;

// The kernel's parameters are a read-only input, an output, and then `numbers`.
struct Launch {
  std::array<unsigned, 3> grid{1, 1, 1}, block{1, 1, 1};
  std::array<uint32_t, 4> numbers{};
  unsigned outputBytes = 0;

  unsigned blocks() const { return grid[0] * grid[1] * grid[2]; }
  unsigned threads() const { return block[0] * block[1] * block[2]; }
};

struct Node {
  enum Kind {
    Line,
    NeededBarrier, // A line that surely runs, and without which there is a race.
    Statement,     // Holds lines and bodies.
    Body,          // Holds statements, any of which may be removed.
  };

  Kind kind = Body;
  std::string text;
  std::vector<Node> children;
  // The registers, labels and arrays that mean something only inside this statement. One of its
  // bodies may take its place if it mentions none of them.
  std::vector<std::string> localNames;
};

// Code that gives a register or an array its first value. It is printed only if that is mentioned.
struct Setup {
  std::string name;
  Node code;
};

struct Routine {
  std::string name, signature;
  std::vector<Setup> setups; // Each may use those before it.
  Node code;
};

struct SharedArray {
  std::string name;
  unsigned bytes, alignment;
};

struct Kernel {
  uint64_t seed = 0;
  Launch launch;
  std::string registers; // The declarations with which every routine begins.
  std::vector<SharedArray> arrays;
  std::vector<Routine> routines; // Callees come before their callers, and so the entry is last.
};

// Whether a kernel may have asynchronous copies and wgmma. If so, one in three has them.
enum class Asynchrony { Never, Sometimes };

Kernel generateKernel(uint64_t seed, Asynchrony asynchrony = Asynchrony::Sometimes);

// Plants a race, for testing a checker. Returns false if no barrier is sure to be needed.
bool dropNeededBarrier(Kernel &kernel);

// A whole module. Its first line is a comment that holds the launch.
std::string toPtx(const Kernel &kernel);
std::optional<Launch> launchOf(const std::string &ptx);

std::string toText(const Node &node);
bool mentions(std::string_view text, std::string_view name);

} // namespace cuweft::differential
