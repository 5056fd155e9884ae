// A set of offsets that is kept for long: a bitmap in which a run of equal chunks is stored once.
#pragma once

#include "check/base/range.h"

#include <array>

namespace cuweft::check {

class PackedBytes {
public:
  static constexpr uint64_t kChunkWords = 8, kChunkBytes = 64 * kChunkWords;
  using Chunk = std::array<uint64_t, kChunkWords>;

  PackedBytes() = default;
  explicit PackedBytes(const Ranges &ranges);

  // The chunks are given by their numbers, in order. A single one may be given again. Returns
  // whether it was given any bits.
  bool append(Range chunks, Chunk bits);
  void remove(const PackedBytes &other);

  bool isEmpty() const { return runs_.empty(); }
  std::optional<uint64_t> firstCommon(const PackedBytes &other) const;

private:
  struct Run {
    Range chunks;
    Chunk bits;
  };
  using Cursor = std::vector<Run>::const_iterator;

  // The first run from there on that ends after the chunk.
  Cursor seek(Cursor from, uint64_t chunk) const;

  std::vector<Run> runs_;
};

} // namespace cuweft::check
