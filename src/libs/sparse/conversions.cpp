#include "libs/sparse/conversions.h"

#include <algorithm>
#include <numeric>

namespace cuweft::libs::sparse {
namespace {

Entries nonzerosOf(const View &dense, int64_t rows, int64_t columns) {
  Entries entries;
  for (int64_t column = 0; column < columns; ++column)
    for (int64_t row = 0; row < rows; ++row)
      if (const Number value = dense(row, column); value != 0.0)
        entries.push_back({row, column, value});
  return entries;
}

void requireAlike(const Sparse &sparse, const Dense &dense) {
  require(sparse.rows == dense.rows && sparse.columns == dense.columns);
  requireSupported(sparse.values.type == dense.values.type);
}

void reformat(Call &call, const Sparse &from, const Sparse &to) {
  require(std::min({from.rows, from.columns, from.entries}) >= 0 && isValid(from.base));
  call.submit([source = PlacedSparse(call, from), target = PlacedSparse(call, to.written())](
                  const LibraryDevice &device, int) { target.write(device, source.read(device)); });
}

Entries above(double tolerance, Entries entries) {
  std::erase_if(entries, [&](const Entry &entry) { return abs(entry.value) <= tolerance; });
  return entries;
}

// The indexes of the entries, by their rows and then by their columns. Equal ones keep their order.
std::vector<int> sortedOrder(const std::vector<std::pair<int64_t, int64_t>> &keys) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(keys[i], i); });
  return order;
}

void permute(const View &array, const std::vector<int> &order) {
  int *elements = reinterpret_cast<int *>(array.data);
  const std::vector<int> old(elements, elements + order.size());
  for (size_t i = 0; i < order.size(); ++i) elements[i] = old[order[i]];
}

} // namespace

Prepared toDense(Handle *handle, const cusparseSpMatDescr *a, cusparseDnMatDescr *b,
                 cusparseSparseToDenseAlg_t) {
  Call call(handle);
  requireAlike(required(a), required(b));
  const PlacedSparse sparse(call, *a);
  const PlacedDense dense(call, *b, Use::Write);
  return {std::move(call),
          [=, rows = b->rows, columns = b->columns](const LibraryDevice &device, int) {
            const View to = dense.view(device);
            forEachElement(device, rows, columns,
                           [&](int64_t row, int64_t column) { to.set(row, column, 0); });
            for (const Entry &entry : sparse.read(device))
              to.set(entry.row, entry.column, entry.value);
          }};
}

Prepared toSparse(Handle *handle, const cusparseDnMatDescr *a, cusparseSpMatDescr *b,
                  cusparseDenseToSparseAlg_t) {
  Call call(handle);
  requireAlike(required(b), required(a));
  const PlacedDense dense(call, *a);
  const PlacedSparse sparse(call, b->written());
  return {std::move(call),
          [=, rows = a->rows, columns = a->columns](const LibraryDevice &device, int) {
            sparse.write(device, nonzerosOf(dense.view(device), rows, columns));
          }};
}

void countForSparse(Handle *handle, const cusparseDnMatDescr *a, cusparseSpMatDescr *b,
                    cusparseDenseToSparseAlg_t, void *buffer) {
  Call call(handle);
  requireAlike(required(b), required(a));
  useBuffer(call, buffer);
  Sparse offsets = b->onlyLines().written();
  if (!b->isCompressed()) offsets = {CUSPARSE_FORMAT_CSR, b->rows, b->columns, Sparse::kUncounted};
  call.submit([=, dense = PlacedDense(call, *a), sparse = PlacedSparse(call, offsets),
               total = call.onHost(&b->entries)](const LibraryDevice &device, int) {
    Entries entries = nonzerosOf(dense.view(device), offsets.rows, offsets.columns);
    total.view(device).set(0, 0, double(entries.size()));
    sparse.write(device, std::move(entries));
  });
}

void countNonzeros(Handle *handle, cusparseDirection_t direction, int m, int n,
                   const cusparseMatDescr *descriptor, Operand a, int lda, Operand ofLines,
                   Operand total) {
  Call call(handle);
  rowsOf(descriptor, m, n, 0, {});
  require(isValid(direction));
  const bool isByRows = direction == CUSPARSE_DIRECTION_ROW;
  const Place dense = call.matrix(a, lda, m, n);
  call.submit([=, counts = PlacedCounts(call, total, ofLines, isByRows ? m : n)](
                  const LibraryDevice &device, int) {
    counts.write(device, nonzerosOf(dense.view(device), m, n), isByRows);
  });
}

void countAbove(Handle *handle, int m, const cusparseMatDescr *a, Operand values, Operand starts,
                Operand ofRows, Operand total, Tolerance tolerance) {
  Call call(handle);
  require(tolerance.value >= 0);
  const PlacedSparse matrix(call, rowsOf(a, m, 0, Sparse::kUncounted, starts, {}, values));
  call.submit([=, counts = PlacedCounts(call, total, ofRows, m)](const LibraryDevice &device, int) {
    counts.write(device, above(tolerance.value, matrix.read(device)));
  });
}

void keepAbove(Handle *handle, int m, int n, const cusparseMatDescr *a, Operand valuesA,
               Operand columnsA, Operand startsA, int entries, const int *, Operand values,
               Operand columns, Operand starts, Tolerance tolerance) {
  Call call(handle);
  require(entries >= 0 && tolerance.value >= 0);
  const PlacedSparse from(call, rowsOf(a, m, n, entries, startsA, columnsA, valuesA)),
      to(call, rowsOf(a, m, n, Sparse::kUncounted, starts, columns, values).written());
  call.submit([=](const LibraryDevice &device, int) {
    to.write(device, above(tolerance.value, from.read(device)));
  });
}

void rowsToColumns(Handle *handle, int m, int n, int entries, const void *valuesA, Operand startsA,
                   Operand columns, void *values, Operand starts, Operand rows, cudaDataType type,
                   cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t,
                   void *buffer) {
  Call call(handle);
  require(isValid(action));
  if (entries) useBuffer(call, buffer);
  const auto numbers = [&](const void *start) {
    return action == CUSPARSE_ACTION_NUMERIC ? arrayOf(start, type) : Operand();
  };
  reformat(call, {CUSPARSE_FORMAT_CSR, m, n, entries, startsA, columns, numbers(valuesA), base},
           {CUSPARSE_FORMAT_CSC, m, n, entries, starts, rows, numbers(values), base});
}

void compressRows(Handle *handle, Operand rows, int entries, int m, Operand starts,
                  cusparseIndexBase_t base) {
  Call call(handle);
  reformat(call, {CUSPARSE_FORMAT_COO, m, 0, entries, rows, {}, {}, base},
           {CUSPARSE_FORMAT_CSR, m, 0, entries, starts, {}, {}, base});
}

void expandRows(Handle *handle, Operand starts, int entries, int m, Operand rows,
                cusparseIndexBase_t base) {
  Call call(handle);
  reformat(call, {CUSPARSE_FORMAT_CSR, m, 0, entries, starts, {}, {}, base},
           {CUSPARSE_FORMAT_COO, m, 0, entries, rows, {}, {}, base});
}

void countUp(Handle *handle, int n, Operand permutation) {
  Call call(handle);
  require(n >= 0);
  call.submit([=, array = call.array(permutation.written(), n)](const LibraryDevice &device, int) {
    int *first = reinterpret_cast<int *>(array.view(device).data);
    std::iota(first, first + n, 0);
  });
}

void sortRows(Handle *handle, int m, int n, int entries, const cusparseMatDescr *a, Operand starts,
              Operand columns, Operand permutation, void *buffer) {
  Call call(handle);
  require(entries >= 0);
  const PlacedSparse matrix(call, rowsOf(a, m, n, entries, starts, columns));
  if (!entries) return;
  useBuffer(call, buffer);
  const Place places = call.array(columns, entries), moved = call.array(permutation, entries);
  call.submit([=](const LibraryDevice &device, int) {
    std::vector<std::pair<int64_t, int64_t>> keys(matrix.view(device).entries, {-1, 0});
    for (const Entry &entry : matrix.read(device)) keys[entry.index] = {entry.row, entry.column};
    const std::vector<int> order = sortedOrder(keys);
    for (const Place &array : {places, moved}) permute(array.view(device), order);
  });
}

void sortColumns(Handle *handle, int m, int n, int entries, const cusparseMatDescr *a,
                 Operand starts, Operand rows, Operand permutation, void *buffer) {
  sortRows(handle, n, m, entries, a, starts, rows, permutation, buffer);
}

void sortByRows(Handle *handle, int m, int n, int entries, Operand rows, Operand columns,
                Operand permutation, void *buffer) {
  Call call(handle);
  require(m >= 0 && n >= 0 && entries >= 0);
  if (!entries) return;
  useBuffer(call, buffer);
  const Place first = call.array(rows, entries), second = call.array(columns, entries),
              moved = call.array(permutation, entries);
  call.submit([=](const LibraryDevice &device, int) {
    const View i = first.view(device), j = second.view(device);
    std::vector<std::pair<int64_t, int64_t>> keys(entries);
    for (int k = 0; k < entries; ++k) keys[k] = {i(k).real(), j(k).real()};
    const std::vector<int> order = sortedOrder(keys);
    for (const View &array : {i, j, moved.view(device)}) permute(array, order);
  });
}

void sortByColumns(Handle *handle, int m, int n, int entries, Operand rows, Operand columns,
                   Operand permutation, void *buffer) {
  sortByRows(handle, m, n, entries, columns, rows, permutation, buffer);
}

} // namespace cuweft::libs::sparse
