#include "libs/sparse/sparse_results.h"

#include <algorithm>

namespace cuweft::libs::sparse {
namespace {

// Appends one row, whose terms for the same column become one entry.
void appendSums(Entries &sums, Entries &terms) {
  std::ranges::sort(terms, {}, &Entry::column);
  for (size_t i = 0; i < terms.size(); ++i)
    if (i && terms[i].column == terms[i - 1].column)
      sums.back().value += terms[i].value;
    else
      sums.push_back(terms[i]);
  terms.clear();
}

Entries sumOf(Rows a, Number alpha, Rows b, Number beta, int64_t rows) {
  Entries sums, terms;
  for (int64_t row = 0; row < rows; ++row) {
    for (const Entry &entry : a[row])
      terms.push_back({row, entry.column, times(alpha, entry.value)});
    for (const Entry &entry : b[row])
      terms.push_back({row, entry.column, times(beta, entry.value)});
    appendSums(sums, terms);
  }
  return sums;
}

Entries productOf(Rows a, Rows b, int64_t rows) {
  Entries sums, terms;
  for (int64_t row = 0; row < rows; ++row) {
    for (const Entry &left : a[row])
      for (const Entry &right : b[left.column])
        terms.push_back({row, right.column, times(left.value, right.value)});
    appendSums(sums, terms);
  }
  return sums;
}

} // namespace

SparseProduct::SparseProduct(Handle *handle, Op opA, Op opB, const void *alpha,
                             const cusparseSpMatDescr *a, const cusparseSpMatDescr *b,
                             const void *beta, cusparseSpMatDescr *c, cudaDataType compute,
                             cusparseSpGEMMAlg_t, cusparseSpGEMMDescr *steps)
    : call_(handle), a_(required(a)), b_(required(b)), c_(required(c)), steps_(required(steps)),
      alpha_(call_.scalar({alpha, compute, Use::Read})),
      beta_(call_.scalar({beta, compute, Use::Read})) {
  requireSupported(opA == CUSPARSE_OPERATION_NON_TRANSPOSE && opB == opA);
  for (const Sparse *matrix : {&a_, &b_, const_cast<const Sparse *>(&c_)})
    requireSupported(matrix->format == CUSPARSE_FORMAT_CSR && matrix->values.type->code == compute);
  require(a_.columns == b_.rows && a_.rows == c_.rows && b_.columns == c_.columns);
}

void SparseProduct::estimateWork(size_t *bytes, void *buffer) {
  required(bytes) = kBufferBytes;
  if (!buffer) return;
  useBuffer(call_, buffer);
  call_.submit([a = PlacedSparse(call_, a_), b = PlacedSparse(call_, b_), terms = b_.rows,
                total = call_.onHost(&steps_.multiplications)](const LibraryDevice &device, int) {
    Rows right(b.read(device), terms);
    size_t count = 0;
    for (const Entry &entry : a.read(device)) count += right[entry.column].size();
    total.view(device).set(0, 0, double(count));
  });
}

void SparseProduct::estimateMemory(float, size_t *bytes, void *buffer, size_t *bytesToCompute) {
  required(buffer ? bytesToCompute : bytes) = kBufferBytes;
}

void SparseProduct::compute(size_t *bytes, void *buffer) {
  if (!buffer) return estimateWork(bytes, buffer);
  useBuffer(call_, buffer);
  const auto product = std::make_shared<Entries>();
  call_.wait();
  call_.submit([product, a = PlacedSparse(call_, a_), b = PlacedSparse(call_, b_), rows = a_.rows,
                terms = b_.rows](const LibraryDevice &device, int) {
    *product = productOf({a.read(device), rows}, {b.read(device), terms}, rows);
  });
  steps_.product = product;
  c_.entries = product->size();
}

// If beta is not zero, C must already have the product's pattern.
void SparseProduct::copy() {
  require(steps_.product && c_.entries == int64_t(steps_.product->size()));
  call_.submit([product = steps_.product, alpha = alpha_, beta = beta_,
                c = PlacedSparse(call_, c_.written()),
                old = beta_.isZero() ? Place() : call_.array(c_.values, c_.entries)](
                   const LibraryDevice &device, int) {
    const Number by = alpha.view(device)(0), kept = beta.view(device)(0);
    const View oldValues = old.view(device);
    Entries entries = *product;
    for (size_t i = 0; i < entries.size(); ++i)
      entries[i].value =
          times(by, entries[i].value) + (kept == 0.0 ? 0 : times(kept, oldValues(i)));
    c.write(device, std::move(entries));
  });
}

void countSum(Handle *handle, int m, int n, const cusparseMatDescr *a, int entriesA,
              Operand startsA, Operand columnsA, const cusparseMatDescr *b, int entriesB,
              Operand startsB, Operand columnsB, const cusparseMatDescr *c, Operand starts,
              Operand total, void *buffer) {
  Call call(handle);
  require(entriesA >= 0 && entriesB >= 0);
  useBuffer(call, buffer);
  const PlacedSparse left(call, rowsOf(a, m, n, entriesA, startsA, columnsA)),
      right(call, rowsOf(b, m, n, entriesB, startsB, columnsB)),
      sum(call, rowsOf(c, m, n, Sparse::kUncounted, starts.written()));
  call.submit([=, counts = PlacedCounts(call, total)](const LibraryDevice &device, int) {
    Entries entries = sumOf({left.read(device), m}, 1, {right.read(device), m}, 1, m);
    counts.write(device, entries);
    sum.write(device, std::move(entries));
  });
}

void add(Handle *handle, int m, int n, Operand alpha, const cusparseMatDescr *a, int entriesA,
         Operand valuesA, Operand startsA, Operand columnsA, Operand beta,
         const cusparseMatDescr *b, int entriesB, Operand valuesB, Operand startsB,
         Operand columnsB, const cusparseMatDescr *c, Operand values, Operand starts,
         Operand columns, void *buffer) {
  Call call(handle);
  require(entriesA >= 0 && entriesB >= 0);
  useBuffer(call, buffer);
  const Place scaleA = call.scalar(alpha), scaleB = call.scalar(beta);
  const PlacedSparse left(call, rowsOf(a, m, n, entriesA, startsA, columnsA, valuesA)),
      right(call, rowsOf(b, m, n, entriesB, startsB, columnsB, valuesB)),
      sum(call, rowsOf(c, m, n, Sparse::kUncounted, starts, columns, values).written());
  call.submit([=](const LibraryDevice &device, int) {
    sum.write(device, sumOf({left.read(device), m}, scaleA.view(device)(0), {right.read(device), m},
                            scaleB.view(device)(0), m));
  });
}

} // namespace cuweft::libs::sparse
