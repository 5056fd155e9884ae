// How work reads and writes matrices, whatever their formats and types.
#pragma once

#include "libs/sparse/descriptors.h"

#include <span>

namespace cuweft::libs::sparse {

using Handle = cusparseContext;

// We work in the host's memory. Each call still asks for a buffer, as on a GPU, so that a program
// which gives none, or frees it too soon, fails here too.
inline constexpr size_t kBufferBytes = 16;

inline void useBuffer(Call &call, const void *buffer) {
  require(buffer);
  call.workArea(buffer, kBufferBytes);
}

// A call of the generic API whose arguments have been checked. It is dropped if the program only
// asked for the size of its buffer.
struct Prepared {
  Call call;
  std::function<void(const LibraryDevice &, int batch)> work;
  int withoutBuffer = CUSPARSE_STATUS_INVALID_VALUE; // What an H100 then returns.
};

// Rows and columns count from 0.
struct Entry {
  int64_t row, column;
  Number value;
  int64_t index = 0; // Where it is stored.
};
using Entries = std::vector<Entry>;

// Entries in the order of their rows, and within those of their columns.
class Rows {
public:
  Rows() = default;
  Rows(Entries entries, int64_t rows);

  std::span<Entry> operator[](int64_t row) {
    return std::span(all).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

  Entries all;

private:
  std::vector<int64_t> starts_;
};

// An array of 32 or 64 bits, as numbers from 0.
struct Indexes {
  const std::byte *data;
  bool isWide;
  int64_t base;

  int64_t operator[](int64_t i) const {
    return (isWide ? reinterpret_cast<const int64_t *>(data)[i]
                   : reinterpret_cast<const int32_t *>(data)[i]) -
           base;
  }
};

// A sparse matrix that running work can touch, and whose indexes are in range.
struct SparseView {
  int64_t entries;
  Indexes lines, places;
  View values;
};

class PlacedSparse {
public:
  PlacedSparse(Call &call, const Sparse &matrix);

  // An index that is out of range is a fault.
  SparseView view(const LibraryDevice &device, int batch = 0) const;
  // In the order in which they are stored.
  Entries read(const LibraryDevice &device, int batch = 0) const;
  // Entries of one line keep their order.
  void write(const LibraryDevice &device, Entries entries) const;

private:
  View arrayOf(const Place &place, const Operand &operand, const LibraryDevice &device, int batch,
               int64_t entries) const;

  Sparse matrix_;
  Place lines_, places_, values_;
};

class PlacedDense {
public:
  PlacedDense(Call &call, const Dense &matrix, Use use = Use::Read);

  View view(const LibraryDevice &device, int batch = 0) const;

private:
  Dense matrix_;
  Place place_;
};

// Where a call leaves each line's number of entries, if it has such an array, and their total.
class PlacedCounts {
public:
  PlacedCounts(Call &call, const Operand &total, const Operand &ofLines = {}, int lines = 0);

  void write(const LibraryDevice &device, const Entries &entries, bool isByRows = true) const;

private:
  Place total_, ofLines_;
  int lines_;
};

} // namespace cuweft::libs::sparse
