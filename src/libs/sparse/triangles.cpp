#include "libs/sparse/triangles.h"

#include <algorithm>

namespace cuweft::libs::sparse {

// One triangle of op(A), with the values that it had when it was analysed or updated.
struct Triangle {
  Sparse shape;
  const void *buffer;
  // Only running work touches these.
  Rows beside; // The entries that are not on the diagonal.
  Entries diagonal;

  bool isLower() const { return (shape.fill == CUSPARSE_FILL_MODE_LOWER) == shape.isByRows; }

  void take(Entries entries) {
    diagonal.assign(shape.rows, {.index = -1});
    for (const Entry &entry : entries)
      if (entry.row == entry.column) diagonal[entry.row] = entry;
    std::erase_if(entries, [&](const Entry &entry) {
      return isLower() ? entry.column >= entry.row : entry.column <= entry.row;
    });
    beside = {std::move(entries), shape.rows};
  }

  void solve(Number *x) {
    for (int64_t step = 0; step < shape.rows; ++step) {
      const int64_t row = isLower() ? step : shape.rows - 1 - step;
      for (const Entry &entry : beside[row]) x[row] -= times(entry.value, x[entry.column]);
      if (shape.diagonal == CUSPARSE_DIAG_TYPE_NON_UNIT) x[row] = over(x[row], diagonal[row].value);
    }
  }
};

namespace {

std::shared_ptr<Triangle> analysed(const Analysis &analysis) {
  require(analysis.triangle != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
  return analysis.triangle;
}

} // namespace

TriangularSolve::TriangularSolve(Handle *handle, Op opA, Op opB, const void *alpha,
                                 const cusparseSpMatDescr *a, const Dense *b, const Dense *c,
                                 cudaDataType compute, int, Analysis *analysis)
    : call_(handle), a_(after<Sparse>(opA, required(a))), opB_(opB),
      alpha_(alpha, compute, Use::Read), b_(b), c_(c), analysis_(required(analysis)) {
  require(alpha && a_.rows == a_.columns);
  requireSupported(a_.format != CUSPARSE_FORMAT_CSC && a_.values.type->prefix);
}

void TriangularSolve::measure(size_t *bytes) { required(bytes) = kBufferBytes; }

void TriangularSolve::analyse(void *buffer) {
  useBuffer(call_, buffer);
  const auto triangle = std::make_shared<Triangle>(Triangle{a_, buffer});
  call_.submit([triangle, matrix = PlacedSparse(call_, a_)](const LibraryDevice &device, int) {
    triangle->take(matrix.read(device));
  });
  analysis_.triangle = triangle;
}

void TriangularSolve::solve() {
  const std::shared_ptr<Triangle> triangle = analysed(analysis_);
  const Dense b = after(opB_, required(b_)), c = required(c_);
  require(b.rows == triangle->shape.rows && c.rows == b.rows && c.columns == b.columns);
  for (const ElementType *type : {alpha_.type, b.values.type, c.values.type})
    requireSupported(type == a_.values.type);
  // A GPU keeps its analysis there.
  useBuffer(call_, triangle->buffer);
  const Place alpha = call_.scalar(alpha_);
  const PlacedDense sides(call_, b), solutions(call_, c, Use::Write);
  call_.submit([=](const LibraryDevice &device, int) {
    const HostMatrix x(device, elementType(CUDA_C_64F), sides.view(device), b.rows, b.columns);
    const Number by = alpha.view(device)(0);
    device.inParallel(b.columns, [&](int64_t column) {
      const std::span side(reinterpret_cast<Number *>(x.at(0, column)), b.rows);
      for (Number &element : side) element = times(by, element);
      triangle->solve(side.data());
    });
    convert(device, solutions.view(device), x, c.rows, c.columns);
  });
}

void updateTriangle(Handle *handle, Analysis *analysis, const void *values, int isOnlyDiagonal) {
  Call call(handle);
  const std::shared_ptr<Triangle> triangle = analysed(required(analysis));
  const Sparse &a = triangle->shape;
  require(values && isValid(isOnlyDiagonal));
  const Place array =
      call.array({values, a.values.type->code, Use::Read}, isOnlyDiagonal ? a.rows : a.entries);
  call.submit([=](const LibraryDevice &device, int) {
    View given = array.view(device);
    given.isConjugated = triangle->shape.isConjugated;
    for (int64_t row = 0; Entry &entry : triangle->diagonal)
      if (const int64_t index = isOnlyDiagonal ? row++ : entry.index; index >= 0)
        entry.value = given(index);
    if (isOnlyDiagonal) return;
    for (Entry &entry : triangle->beside.all) entry.value = given(entry.index);
  });
}

} // namespace cuweft::libs::sparse
