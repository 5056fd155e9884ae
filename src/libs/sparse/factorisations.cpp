#include "libs/sparse/factorisations.h"

#include <algorithm>

namespace cuweft::libs::sparse {
namespace {

// A matrix that is factorised row by row, with no entries but those that it has.
class Incomplete {
public:
  Incomplete(Entries entries, int64_t n, const View &values)
      : rows_(std::move(entries), n), values_(values), diagonal_(n), inRow_(n) {
    for (Entry &entry : rows_.all)
      if (entry.row == entry.column) diagonal_[entry.row] = &entry;
  }

  // Each gives the first row whose pivot is bad, or the number of rows.
  int64_t findAbsentPivot() const {
    return std::ranges::find(diagonal_, nullptr) - diagonal_.begin();
  }

  int64_t factoriseLu(const std::optional<Boost> &boost) {
    return forEachRow([&](int64_t row) {
      for (Entry &entry : rows_[row]) {
        if (entry.column >= row) break;
        set(entry, over(entry.value, pivot(entry.column)));
        for (const Entry &above : rows_[entry.column])
          if (Entry *target = inRow_[above.column]; target && above.column > entry.column)
            set(*target, target->value - times(entry.value, above.value));
      }
      if (boost && diagonal_[row] && abs(pivot(row)) <= boost->tolerance)
        set(*diagonal_[row], boost->value);
      return pivot(row) != 0.0;
    });
  }

  // It reads and writes only the lower triangle.
  int64_t factoriseCholesky() {
    return forEachRow([&](int64_t row) {
      for (Entry &entry : rows_[row]) {
        if (entry.column > row) break;
        Number rest = entry.value;
        for (const Entry &above : rows_[entry.column])
          if (const Entry *own = inRow_[above.column]; own && above.column < entry.column)
            rest -= times(own->value, conj(above.value));
        set(entry, entry.column < row ? over(rest, pivot(entry.column)) : sqrt(rest.real()));
      }
      return pivot(row).real() > 0;
    });
  }

private:
  Number pivot(int64_t row) const { return diagonal_[row] ? diagonal_[row]->value : 0; }

  // Later steps see the value as its type has rounded it.
  void set(Entry &entry, Number value) const {
    values_.set(entry.index, 0, value);
    entry.value = values_(entry.index);
  }

  template <class Eliminate> int64_t forEachRow(const Eliminate &eliminate) {
    const int64_t n = diagonal_.size();
    int64_t firstBad = n;
    for (int64_t row = 0; row < n; ++row) {
      for (Entry &entry : rows_[row]) inRow_[entry.column] = &entry;
      if (!eliminate(row)) firstBad = std::min(firstBad, row);
      for (const Entry &entry : rows_[row]) inRow_[entry.column] = nullptr;
    }
    return firstBad;
  }

  Rows rows_;
  View values_;
  std::vector<Entry *> diagonal_, inRow_; // The second is the current row's, by column.
};

Sparse squareOf(int m, int entries, const cusparseMatDescr *a, const Operand &values,
                const Operand &starts, const Operand &columns) {
  require(m > 0 && entries > 0);
  return rowsOf(a, m, m, entries, starts, columns, values);
}

// Gaussian elimination. Exchanging two rows puts an element on a second diagonal above the first.
void solveTridiagonal(int n, const View &below, const View &middle, const View &above,
                      const View &b, bool pivots) {
  struct Equation {
    Number first, second, third, side;
  };
  std::vector<Equation> kept(n);
  Equation current = {middle(0), above(0), 0, b(0)};
  for (int i = 1; i < n; ++i) {
    Equation next = {below(i), middle(i), i + 1 < n ? above(i) : 0, b(i)};
    if (pivots && abs(next.first) > abs(current.first)) std::swap(current, next);
    const Number ratio = over(next.first, current.first);
    kept[i - 1] = current;
    current = {next.second - times(ratio, current.second), next.third - times(ratio, current.third),
               0, next.side - times(ratio, current.side)};
  }
  kept[n - 1] = current;
  Number next = 0, afterNext = 0;
  for (int i = n; i--;) {
    const Number x =
        over(kept[i].side - times(kept[i].second, next) - times(kept[i].third, afterNext),
             kept[i].first);
    b.set(i, 0, x);
    afterNext = std::exchange(next, x);
  }
}

void submitTridiagonal(Call &call, int m, int n, const Operand &below, const Operand &middle,
                       const Operand &above, const Operand &b, int ldb, bool pivots, void *buffer) {
  require(m >= 3);
  useBuffer(call, buffer);
  const Place lower = call.array(below, m), diagonal = call.array(middle, m),
              upper = call.array(above, m), sides = call.matrix(b, ldb, m, n);
  call.submit([=](const LibraryDevice &device, int batch) {
    for (int column = 0; column < n; ++column)
      solveTridiagonal(m, lower.view(device, batch), diagonal.view(device, batch),
                       upper.view(device, batch), sides.view(device, batch).from(0, column),
                       pivots);
  });
}

} // namespace

void measureIncomplete(Handle *handle, int m, int entries, const cusparseMatDescr *a,
                       Operand values, Operand starts, Operand columns, Factorisation *info,
                       int *bytes) {
  require(handle && info);
  squareOf(m, entries, a, values, starts, columns);
  required(bytes) = kBufferBytes;
}

void runIncomplete(Stage stage, Handle *handle, int m, int entries, const cusparseMatDescr *a,
                   Operand values, Operand starts, Operand columns, Factorisation *info,
                   cusparseSolvePolicy_t, void *buffer) {
  Call call(handle);
  const PlacedSparse matrix(call, squareOf(m, entries, a, values, starts, columns));
  useBuffer(call, buffer);
  require(required(info).isAnalysed || stage == Stage::Analysis, CUSPARSE_STATUS_INTERNAL_ERROR);
  info->isAnalysed = true;
  call.submit([=, state = info->state, base = a->base](const LibraryDevice &device, int) {
    Incomplete factors(matrix.read(device), m, matrix.view(device).values);
    const int64_t bad = stage == Stage::Analysis ? factors.findAbsentPivot()
                        : stage == Stage::Lu     ? factors.factoriseLu(state->boost)
                                                 : factors.factoriseCholesky();
    state->badPivot = bad == m ? -1 : int(bad + base);
  });
}

void setBoost(Handle *handle, Factorisation *info, int isEnabled, const double *tolerance,
              Operand value) {
  Call call(handle);
  const Place limit = isEnabled ? call.scalar(tolerance) : Place(),
              boosted = isEnabled ? call.scalar(value.usedFor(Use::Read)) : Place();
  call.submit([=, state = required(info).state](const LibraryDevice &device, int) {
    state->boost.reset();
    if (isEnabled) state->boost = {limit.view(device)(0).real(), boosted.view(device)(0)};
  });
}

void findBadPivot(Handle *handle, Factorisation *info, Operand position) {
  Call call(handle);
  call.wait();
  call.submit([state = required(info).state,
               answer = call.scalar(position.written())](const LibraryDevice &device, int) {
    answer.view(device).set(0, 0, state->badPivot);
  });
  require(info->state->badPivot < 0, CUSPARSE_STATUS_ZERO_PIVOT);
}

void tridiagonal(bool pivots, Handle *handle, int m, int n, Operand below, Operand middle,
                 Operand above, Operand b, int ldb, void *buffer) {
  Call call(handle);
  submitTridiagonal(call, m, n, below, middle, above, b, ldb, pivots, buffer);
}

void tridiagonalBatch(Handle *handle, int m, Operand below, Operand middle, Operand above,
                      Operand x, int batches, int stride, void *buffer) {
  Call call(handle, batches);
  require(stride >= m);
  submitTridiagonal(call, m, 1, below.every(stride), middle.every(stride), above.every(stride),
                    x.every(stride), m, false, buffer);
}

} // namespace cuweft::libs::sparse
