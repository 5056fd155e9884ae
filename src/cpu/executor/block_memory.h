// The memory of running blocks. Each kind lies between inaccessible pages, so that a wild index
// ends the kernel and damages nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace cuweft::cpu {

// What kernels index lies far from all else, and above all from the addresses that our code keeps.
enum class Use { IndexedByKernels, Internal };

// Address space that is inaccessible until parts of it are opened. Throws std::bad_alloc.
class Reservation {
public:
  explicit Reservation(Use use) : use_(use) {}
  Reservation(const Reservation &) = delete;
  ~Reservation() { release(); }

  bool tryReserve(size_t bytes);
  void open(size_t offset, size_t bytes);
  void close(size_t offset, size_t bytes);
  std::span<std::byte> range() const { return range_; }

private:
  void release();

  Use use_;
  void *place_ = nullptr; // Where it was asked for.
  std::span<std::byte> range_;
};

// Scratch space that keeps its pages from launch to launch.
class GuardedBuffer {
public:
  explicit GuardedBuffer(Use use) : reservation_(use) {}

  // Loses the contents if it has to grow.
  std::byte *atLeast(size_t bytes);

private:
  Reservation reservation_;
  size_t bytes_ = 0;
};

// The shared memory of one cluster.
class SharedMemory {
public:
  // Memory that ends at its guard shows smaller overruns. But a GPU aligns it to
  // abi::kSharedStride, and programs rely on that where they can see its generic address.
  enum class Placement { AtGuard, Aligned };

  explicit SharedMemory(Placement placement) : placement_(placement) {}

  // Returns where shared address 0 is. Addresses count as signed, and all that lie well beyond
  // `bytes` in a block fault.
  std::byte *prepare(unsigned blocks, uint32_t bytes);

private:
  void reserve(unsigned blocks);

  Placement placement_;
  Reservation reservation_{Use::IndexedByKernels};
  size_t origin_ = 0, openBytes_ = 0;
  unsigned openBlocks_ = 0;
};

} // namespace cuweft::cpu
