#include "check/memory/packed_bytes.h"

#include <bit>
#include <functional>
#include <numeric>

namespace cuweft::check {
namespace {

using Chunk = PackedBytes::Chunk;

Chunk combined(const Chunk &a, const Chunk &b, auto operation) {
  Chunk result;
  std::ranges::transform(a, b, result.begin(), operation);
  return result;
}

bool isZero(const Chunk &bits) {
  return !std::accumulate(bits.begin(), bits.end(), uint64_t{0}, std::bit_or());
}

Chunk bitsOf(Range range, uint64_t chunk) {
  Chunk bits;
  uint64_t first = chunk * PackedBytes::kChunkBytes;
  for (uint64_t &word : bits) {
    const auto from = [&](uint64_t offset) {
      return offset >= first + 64 ? 0 : UINT64_MAX << (std::max(offset, first) - first);
    };
    word = from(range.start) & ~from(range.end);
    first += 64;
  }
  return bits;
}

} // namespace

PackedBytes::PackedBytes(const Ranges &ranges) {
  for (const Range range : ranges) {
    if (range.isEmpty()) continue;
    const uint64_t first = range.start / kChunkBytes, last = (range.end - 1) / kChunkBytes;
    append({first, first + 1}, bitsOf(range, first));
    append({first + 1, last}, bitsOf(range, first + 1));
    append({last, last + 1}, bitsOf(range, last));
  }
}

bool PackedBytes::append(Range chunks, Chunk bits) {
  if (chunks.isEmpty() || isZero(bits)) return false;
  if (!runs_.empty() && runs_.back().chunks.end > chunks.start) {
    bits = combined(bits, runs_.back().bits, std::bit_or());
    --runs_.back().chunks.end;
    if (runs_.back().chunks.isEmpty()) runs_.pop_back();
  }
  if (!runs_.empty() && runs_.back().chunks.end == chunks.start &&
      isZero(combined(bits, runs_.back().bits, std::bit_xor())))
    runs_.back().chunks.end = chunks.end;
  else
    runs_.push_back({chunks, bits});
  return true;
}

PackedBytes::Cursor PackedBytes::seek(Cursor from, uint64_t chunk) const {
  const auto isBefore = [&](const Run &run) { return run.chunks.end <= chunk; };
  // It is mostly near.
  for (ptrdiff_t step = 1;; from += step, step *= 2)
    if (runs_.end() - from <= step || !isBefore(from[step]))
      return std::partition_point(from, from + std::min(step, runs_.end() - from), isBefore);
}

void PackedBytes::remove(const PackedBytes &other) {
  if (!firstCommon(other)) return;
  std::vector<Run> left;
  left.reserve(runs_.size());
  auto next = other.runs_.begin();
  for (const auto &[chunks, bits] : runs_) {
    uint64_t start = chunks.start;
    next = other.seek(next, start);
    for (auto cut = next; cut != other.runs_.end() && cut->chunks.start < chunks.end; ++cut) {
      const Range both = chunks.commonWith(cut->chunks);
      const Chunk rest = combined(bits, cut->bits, [](uint64_t a, uint64_t b) { return a & ~b; });
      if (start < both.start) left.push_back({{start, both.start}, bits});
      if (!isZero(rest)) left.push_back({both, rest});
      start = both.end;
    }
    if (start < chunks.end) left.push_back({{start, chunks.end}, bits});
  }
  runs_ = std::move(left);
}

std::optional<uint64_t> PackedBytes::firstCommon(const PackedBytes &other) const {
  auto next = other.runs_.begin();
  for (const auto &[chunks, bits] : runs_) {
    next = other.seek(next, chunks.start);
    for (auto run = next; run != other.runs_.end() && run->chunks.start < chunks.end; ++run)
      for (uint64_t word = 0; word < kChunkWords; ++word)
        if (const uint64_t both = bits[word] & run->bits[word])
          return chunks.commonWith(run->chunks).start * kChunkBytes + word * 64 +
                 std::countr_zero(both);
  }
  return std::nullopt;
}

} // namespace cuweft::check
