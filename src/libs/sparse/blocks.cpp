#include "libs/sparse/blocks.h"

#include <algorithm>

namespace cuweft::libs::sparse {
namespace {

// How a matrix is cut into square blocks, each of which is stored whole.
class Blocks {
public:
  Blocks(cusparseDirection_t direction, int side)
      : isByRows_(direction == CUSPARSE_DIRECTION_ROW), side_(side) {
    require(isValid(direction) && side >= 1);
  }

  int covering(int length) const { return (int64_t(length) + side_ - 1) / side_; }
  int64_t elements(int64_t blocks) const { return blocks * side_ * side_; }

  int64_t indexOf(int64_t block, int64_t row, int64_t column) const {
    if (!isByRows_) std::swap(row, column);
    return elements(block) + row % side_ * side_ + column % side_;
  }

  // The blocks that hold these entries, in order. Each entry's index becomes its place among them.
  Entries around(Entries &entries) const {
    const auto blockOf = [&](const Entry &entry) {
      return std::pair(entry.row / side_, entry.column / side_);
    };
    std::ranges::sort(entries, {}, blockOf);
    Entries blocks;
    for (Entry &entry : entries) {
      const auto [row, column] = blockOf(entry);
      if (blocks.empty() || blocks.back().row != row || blocks.back().column != column)
        blocks.push_back({row, column});
      entry.index = indexOf(int64_t(blocks.size()) - 1, entry.row, entry.column);
    }
    return blocks;
  }

  Entries within(const Entries &blocks, const View &values) const {
    Entries entries;
    for (const Entry &block : blocks)
      for (int row = 0; row < side_; ++row)
        for (int column = 0; column < side_; ++column)
          entries.push_back({block.row * side_ + row, block.column * side_ + column,
                             values(indexOf(block.index, row, column))});
    return entries;
  }

private:
  bool isByRows_;
  int side_;
};

} // namespace

void countBlocks(Handle *handle, cusparseDirection_t direction, int m, int n,
                 const cusparseMatDescr *a, Operand startsA, Operand columnsA, int side,
                 const cusparseMatDescr *c, Operand starts, Operand total) {
  Call call(handle);
  const Blocks cut(direction, side);
  const PlacedSparse from(call, rowsOf(a, m, n, Sparse::kUncounted, startsA, columnsA)),
      to(call, rowsOf(c, cut.covering(m), cut.covering(n), Sparse::kUncounted, starts.written()));
  call.submit([=, counts = PlacedCounts(call, total)](const LibraryDevice &device, int) {
    Entries entries = from.read(device);
    const Entries blocks = cut.around(entries);
    counts.write(device, blocks);
    to.write(device, blocks);
  });
}

void toBlocks(Handle *handle, cusparseDirection_t direction, int m, int n,
              const cusparseMatDescr *a, Operand valuesA, Operand startsA, Operand columnsA,
              int side, const cusparseMatDescr *c, Operand values, Operand starts,
              Operand columns) {
  Call call(handle);
  const Blocks cut(direction, side);
  const PlacedSparse from(call, rowsOf(a, m, n, Sparse::kUncounted, startsA, columnsA, valuesA)),
      to(call, rowsOf(c, cut.covering(m), cut.covering(n), Sparse::kUncounted, starts, columns)
                   .written());
  call.submit([=, array = call.unsized(values.written())](const LibraryDevice &device, int) {
    Entries entries = from.read(device);
    const Entries blocks = cut.around(entries);
    to.write(device, blocks);
    const int64_t count = cut.elements(int64_t(blocks.size()));
    const View numbers = array.first(device, count);
    for (int64_t i = 0; i < count; ++i) numbers.set(i, 0, 0);
    for (const Entry &entry : entries) numbers.set(entry.index, 0, entry.value);
  });
}

void fromBlocks(Handle *handle, cusparseDirection_t direction, int m, int n,
                const cusparseMatDescr *a, Operand valuesA, Operand startsA, Operand columnsA,
                int side, const cusparseMatDescr *c, Operand values, Operand starts,
                Operand columns) {
  Call call(handle);
  const Blocks cut(direction, side);
  const PlacedSparse from(call, rowsOf(a, m, n, Sparse::kUncounted, startsA, columnsA)),
      to(call, rowsOf(c, narrowed(int64_t(m) * side), narrowed(int64_t(n) * side),
                      Sparse::kUncounted, starts, columns, values)
                   .written());
  call.submit([=, array = call.unsized(valuesA)](const LibraryDevice &device, int) {
    to.write(device, cut.within(from.read(device),
                                array.first(device, cut.elements(from.view(device).entries))));
  });
}

void blocksTimesVector(Handle *handle, cusparseDirection_t direction, Op op, int m, int n,
                       int blocks, Operand alpha, const cusparseMatDescr *a, Operand values,
                       Operand starts, Operand columns, int side, Operand x, Operand beta,
                       Operand y) {
  Call call(handle);
  const Blocks cut(direction, side);
  require(blocks >= 0 && op == CUSPARSE_OPERATION_NON_TRANSPOSE);
  const PlacedSparse matrix(call, rowsOf(a, m, n, blocks, starts, columns));
  const int64_t rows = int64_t(m) * side;
  const Place scale = call.scalar(alpha), weight = call.scalar(beta),
              numbers = call.array(values, cut.elements(blocks)),
              input = call.array(x, int64_t(n) * side),
              output = call.array(scaledBy(y, weight), rows);
  call.submit([=](const LibraryDevice &device, int) {
    const View from = input.view(device), to = output.view(device);
    std::vector<Number> sums(rows);
    for (const Entry &entry : cut.within(matrix.read(device), numbers.view(device)))
      sums[entry.row] += times(entry.value, from(entry.column));
    const Number by = scale.view(device)(0), kept = weight.view(device)(0);
    for (int64_t row = 0; row < rows; ++row)
      to.set(row, 0, times(by, sums[row]) + (kept == 0.0 ? 0 : times(kept, to(row))));
  });
}

} // namespace cuweft::libs::sparse
