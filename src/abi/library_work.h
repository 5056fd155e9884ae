// How cuBLAS, cuRAND and cuFFT run on the CPU device: as host code in a stream, which names the
// memory that it touches. The driver checks that memory, keeps it mapped and shows it to tools.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

struct CUstream_st;

namespace cuweft::abi {

// Rows of bytes, `pitch` apart.
struct Region {
  enum class Use { Read, Write, Update };

  Use use = Use::Read;
  uint64_t start = 0, rowBytes = 0, rows = 1, pitch = 0;
  bool isPartial = false; // Some of its bytes are left alone, as in a triangular matrix.
  bool mayBePageable = false;
  bool mayBeUnwritten = false; // It is read, but what is found in some of it has no effect.

  bool isEmpty() const { return !rowBytes || !rows; }
};

// What work can ask of the driver while it runs.
class LibraryDevice {
public:
  // Where the region of this index is, or null if it is empty.
  virtual std::byte *data(size_t index) const = 0;
  // The same for a region whose start was read from device memory. A bad one throws, and the work
  // must let that pass.
  virtual std::byte *follow(const Region &region) const = 0;
  // Calls piece(i), which must not throw, for each i below count, on all cores.
  virtual void inParallel(size_t count, const std::function<void(size_t)> &piece) const = 0;

protected:
  ~LibraryDevice() = default;
};

struct LibraryWork {
  std::string name; // Of the call that queued it.
  std::vector<Region> regions;
  bool followsPointers = false;
  // A graph may run it many times.
  std::function<void(const LibraryDevice &)> run;
};

// Only the CPU device's driver exports it. Its number is the version of this interface.
// As with a kernel, bad memory is no error of this call, but a fault when the work's turn comes.
inline constexpr char kSubmitLibraryWork[] = "cuweftSubmitLibraryWork1";
using SubmitLibraryWork = int (*)(CUstream_st *stream, LibraryWork &work); // Returns a CUresult.

} // namespace cuweft::abi
