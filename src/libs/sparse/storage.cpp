#include "libs/sparse/storage.h"

#include "abi/library_fault.h"

#include <algorithm>
#include <numeric>

namespace cuweft::libs::sparse {
namespace {

// A stable sort that gives where each line starts.
std::vector<int64_t> sortByLines(Entries &entries, int64_t lines, int64_t Entry::*line) {
  std::vector<int64_t> starts(lines + 1);
  for (const Entry &entry : entries) ++starts[entry.*line + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Entries sorted(entries.size());
  std::vector<int64_t> next = starts;
  for (const Entry &entry : entries) sorted[next[entry.*line]++] = entry;
  entries = std::move(sorted);
  return starts;
}

[[noreturn]] void badIndex(const char *array, int64_t i, int64_t value, int64_t least,
                           int64_t most) {
  throw abi::BadIndex{"finds " + std::to_string(value) + " as the sparse matrix's " + array + ' ' +
                      std::to_string(i) + ", which must be from " + std::to_string(least) + " to " +
                      std::to_string(most)};
}

inline void checkIndex(const char *array, const Indexes &indexes, int64_t i, int64_t least,
                       int64_t most) {
  const int64_t value = indexes[i], base = indexes.base;
  if (value < least || value > most) badIndex(array, i, value + base, least + base, most + base);
}

} // namespace

Rows::Rows(Entries entries, int64_t rows)
    : all(std::move(entries)), starts_(sortByLines(all, rows, &Entry::row)) {
  for (int64_t row = 0; row < rows; ++row) std::ranges::sort((*this)[row], {}, &Entry::column);
}

PlacedSparse::PlacedSparse(Call &call, const Sparse &matrix) : matrix_(matrix) {
  const auto place = [&](const Operand &array, int64_t count) {
    if (!array.type) return Place();
    requireSupported(array.type->code != CUDA_R_16U);
    return count == Sparse::kUncounted ? call.unsized(array) : call.array(array, count);
  };
  // A matrix with no entries need not have offsets.
  const bool hasOffsets = matrix.lines.pointer || (matrix.entries && matrix.lineCount());
  lines_ = place(matrix.lines, !matrix.isCompressed() ? matrix.entries
                               : hasOffsets           ? matrix.lineCount() + 1
                                                      : 0);
  places_ = place(matrix.places, matrix.entries);
  values_ = place(matrix.values, matrix.entries);
}

View PlacedSparse::arrayOf(const Place &place, const Operand &operand, const LibraryDevice &device,
                           int batch, int64_t entries) const {
  return operand.type && matrix_.entries == Sparse::kUncounted ? place.first(device, entries)
                                                               : place.view(device, batch);
}

SparseView PlacedSparse::view(const LibraryDevice &device, int batch) const {
  const Sparse &a = matrix_;
  const auto indexes = [&](const View &array) {
    return Indexes{array.data, array.data && array.type->code == CUDA_R_64I, a.base};
  };
  const Indexes lines = indexes(lines_.view(device, batch));
  const int64_t lineCount = a.lineCount(), length = a.isByRows ? a.columns : a.rows;
  int64_t entries = a.entries;
  if (a.isCompressed()) {
    const int64_t most = entries == Sparse::kUncounted ? INT32_MAX : entries;
    for (int64_t i = 0; lines.data && i <= lineCount; ++i)
      checkIndex("offset", lines, i, i ? lines[i - 1] : 0, most);
    entries = lines.data ? lines[lineCount] : 0;
  }
  const Indexes places = indexes(arrayOf(places_, a.places, device, batch, entries));
  for (int64_t i = 0; !a.isCompressed() && lines.data && i < entries; ++i)
    checkIndex("index", lines, i, 0, lineCount - 1);
  for (int64_t i = 0; places.data && i < entries; ++i)
    checkIndex("index", places, i, 0, length - 1);
  View values = arrayOf(values_, a.values, device, batch, entries);
  values.isConjugated = a.isConjugated;
  return {entries, lines, places, values};
}

Entries PlacedSparse::read(const LibraryDevice &device, int batch) const {
  const auto [count, lines, places, values] = view(device, batch);
  Entries entries;
  entries.reserve(count);
  for (int64_t i = matrix_.isCompressed() && count ? lines[0] : 0, line = 0; i < count; ++i) {
    while (matrix_.isCompressed() && lines[line + 1] <= i) ++line;
    if (!matrix_.isCompressed() && lines.data) line = lines[i];
    Entry &entry = entries.emplace_back(
        Entry{line, places.data ? places[i] : 0, values.data ? values(i) : 0, i});
    if (!matrix_.isByRows) std::swap(entry.row, entry.column);
  }
  return entries;
}

void PlacedSparse::write(const LibraryDevice &device, Entries entries) const {
  const Sparse &a = matrix_;
  const int64_t count = entries.size();
  if (a.entries != Sparse::kUncounted && count > a.entries)
    throw abi::BadIndex{"finds " + std::to_string(count) + " entries for a sparse matrix of " +
                        std::to_string(a.entries)};
  const auto line = a.isByRows ? &Entry::row : &Entry::column,
             place = a.isByRows ? &Entry::column : &Entry::row;
  const std::vector<int64_t> starts = sortByLines(entries, a.lineCount(), line);
  const View lines = lines_.view(device), places = arrayOf(places_, a.places, device, 0, count),
             values = arrayOf(values_, a.values, device, 0, count);
  for (int64_t i = 0; a.isCompressed() && lines.data && i <= a.lineCount(); ++i)
    lines.set(i, 0, double(starts[i] + a.base));
  for (int64_t i = 0; i < count; ++i) {
    if (!a.isCompressed()) lines.set(i, 0, double(entries[i].*line + a.base));
    if (places.data) places.set(i, 0, double(entries[i].*place + a.base));
    if (values.data) values.set(i, 0, entries[i].value);
  }
}

PlacedDense::PlacedDense(Call &call, const Dense &matrix, Use use)
    : matrix_(matrix),
      place_(call.matrix(matrix.values.usedFor(use), std::max<int64_t>(matrix.lead, 1),
                         matrix.isByRows ? matrix.columns : matrix.rows,
                         matrix.isByRows ? matrix.rows : matrix.columns)) {}

View PlacedDense::view(const LibraryDevice &device, int batch) const {
  View view = place_.view(device, batch).after(matrix_.isByRows);
  view.isConjugated = matrix_.isConjugated;
  return view;
}

PlacedCounts::PlacedCounts(Call &call, const Operand &total, const Operand &ofLines, int lines)
    : total_(total.pointer ? call.scalar(total.written()) : Place()),
      ofLines_(lines ? call.array(ofLines.written(), lines) : Place()), lines_(lines) {}

void PlacedCounts::write(const LibraryDevice &device, const Entries &entries, bool isByRows) const {
  if (const View total = total_.view(device); total.data) total.set(0, 0, double(entries.size()));
  if (!lines_) return;
  int *counts = reinterpret_cast<int *>(ofLines_.view(device).data);
  std::fill_n(counts, lines_, 0);
  for (const Entry &entry : entries) ++counts[isByRows ? entry.row : entry.column];
}

} // namespace cuweft::libs::sparse
