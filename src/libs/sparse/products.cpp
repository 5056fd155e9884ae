#include "libs/sparse/products.h"

#include <algorithm>

namespace cuweft::libs::sparse {
namespace {

struct Combination {
  cudaDataType a, b, c, compute;
  bool operator==(const Combination &) const = default;
};

constexpr Combination kCombinations[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_C_16F, CUDA_C_16F, CUDA_C_16F, CUDA_C_32F},
    {CUDA_C_16BF, CUDA_C_16BF, CUDA_C_16BF, CUDA_C_32F},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
};
constexpr Combination kOnlyForVectors = {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F};

Combination typesOf(const auto &a, const auto &b, const auto &c, cudaDataType compute) {
  return {a.values.type->code, b.values.type->code, c.values.type->code, compute};
}

bool isListed(const Combination &types) { return std::ranges::count(kCombinations, types); }

// The algorithms only tune a GPU, but each is for some formats only.
bool isAmong(int algorithm, std::initializer_list<int> suitable) {
  return !algorithm || std::ranges::count(suitable, algorithm);
}

Place scalarOf(Call &call, const void *start, cudaDataType type) {
  return call.scalar({start, type, Use::Read});
}

// A result's old value is not read if beta is zero.
Number combined(Number term, Number beta, const View &old, int64_t index) {
  return beta == 0.0 ? term : term + times(beta, old(index));
}

template <class T> T &cell(const View &matrix, int64_t row, int64_t column = 0) {
  return reinterpret_cast<T *>(matrix.data)[row * matrix.rowStep + column * matrix.columnStep];
}

template <class T> T valueOf(const View &matrix, int64_t row, int64_t column = 0) {
  if constexpr (std::is_floating_point_v<T>)
    return cell<T>(matrix, row, column);
  else
    return matrix.isConjugated ? conj(cell<T>(matrix, row, column)) : cell<T>(matrix, row, column);
}

// C = alpha A B + beta C, with all in one type. Iterative solvers spend their time here.
template <class T>
void multiply(const LibraryDevice &device, const Sparse &shape, const SparseView &a, const View &b,
              const View &c, int64_t columns, T alpha, T beta) {
  for (int64_t column = 0; column < columns; ++column)
    for (int64_t row = 0; row < shape.rows; ++row) {
      T &sum = cell<T>(c, row, column);
      sum = beta == T() ? T() : beta * sum;
    }
  if (alpha == T() || !a.entries) return;
  const auto add = [&](int64_t line, int64_t entry) {
    const int64_t row = shape.isByRows ? line : a.places[entry],
                  term = shape.isByRows ? a.places[entry] : line;
    const T factor = alpha * valueOf<T>(a.values, entry);
    for (int64_t column = 0; column < columns; ++column)
      cell<T>(c, row, column) += factor * valueOf<T>(b, term, column);
  };
  if (!shape.isCompressed()) {
    for (int64_t entry = 0; entry < a.entries; ++entry) add(a.lines[entry], entry);
    return;
  }
  // Only rows of A go to sums of their own.
  const int64_t lines = shape.lineCount(), inPiece = shape.isByRows ? 1024 : lines + 1;
  device.inParallel((lines + inPiece - 1) / inPiece, [&](int64_t piece) {
    for (int64_t i = piece * inPiece; i < std::min(lines, (piece + 1) * inPiece); ++i)
      for (int64_t entry = a.lines[i], end = a.lines[i + 1]; entry < end; ++entry) add(i, entry);
  });
}

Prepared product(Handle *handle, const void *alpha, const Sparse &a, const Dense &b,
                 const void *beta, const Dense &c, cudaDataType compute) {
  require(a.columns == b.rows && a.rows == c.rows && b.columns == c.columns);
  require(a.batches == c.batches && b.batches == c.batches);
  Call call(handle, c.batches);
  const Place scale = scalarOf(call, alpha, compute), weight = scalarOf(call, beta, compute);
  const PlacedSparse left(call, a);
  // Programs seldom initialise C if beta is 0, which on the device it may be.
  const PlacedDense right(call, b),
      sum(call, c, handle->pointerMode || weight.isZero() ? Use::Write : Use::Update);
  // A double holds every sum of products of bytes exactly.
  const ElementType *type = &elementType(compute == CUDA_R_32I ? CUDA_R_64F : compute);
  return {std::move(call), [=](const LibraryDevice &device, int batch) {
            std::vector<HostMatrix> copies;
            const auto working = [&](const View &view, int64_t rows, int64_t columns) -> View {
              return view.type == type ? view
                                       : copies.emplace_back(device, *type, view, rows, columns);
            };
            SparseView sparse = left.view(device, batch);
            sparse.values = working(sparse.values, sparse.entries, 1);
            const View output = sum.view(device, batch),
                       input = working(right.view(device, batch), b.rows, b.columns),
                       sums = working(output, c.rows, c.columns);
            const HostMatrix by(device, *type, scale.view(device), 1),
                kept(device, *type, weight.view(device), 1);
            withNativeType(*type, [&]<class T>(T) {
              multiply(device, a, sparse, input, sums, c.columns, cell<T>(by, 0), cell<T>(kept, 0));
            });
            if (output.type != type) convert(device, output, sums, c.rows, c.columns);
          }};
}

// A sparse vector with a dense one of its type and size.
struct VectorPair {
  PlacedSparse x;
  PlacedDense y;
  // Scalars are floats where elements are narrower.
  cudaDataType scalarType;
};

VectorPair pairOf(Call &call, Sparse x, Use useOfX, const Dense &y, Use useOfY) {
  require(x.columns == y.rows);
  const ElementType &type = *x.values.type;
  requireSupported(&type == y.values.type);
  x.values.use = useOfX;
  Dense dense = y;
  dense.values.isPartial = true;
  return {{call, x},
          {call, dense, useOfY},
          type.prefix        ? type.code
          : type.isComplex() ? CUDA_C_32F
                             : CUDA_R_32F};
}

} // namespace

Prepared timesVector(Handle *handle, Op op, const void *alpha, const cusparseSpMatDescr *a,
                     const cusparseDnVecDescr *x, const void *beta, cusparseDnVecDescr *y,
                     cudaDataType compute, cusparseSpMVAlg_t algorithm) {
  const Sparse left = after<Sparse>(op, required(a));
  require(left.isCompressed()
              ? isAmong(algorithm, {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2})
              : isAmong(algorithm, {CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_COO_ALG2}));
  const Combination types = typesOf(left, required(x), required(y), compute);
  requireSupported(isListed(types) || types == kOnlyForVectors);
  return product(handle, alpha, left, *x, beta, *y, compute);
}

Prepared timesMatrix(Handle *handle, Op opA, Op opB, const void *alpha, const cusparseSpMatDescr *a,
                     const cusparseDnMatDescr *b, const void *beta, cusparseDnMatDescr *c,
                     cudaDataType compute, cusparseSpMMAlg_t algorithm) {
  const Sparse left = after<Sparse>(opA, required(a));
  const Dense right = after<Dense>(opB, required(b));
  if (algorithm == CUSPARSE_SPMM_CSR_ALG3 && left.format == CUSPARSE_FORMAT_CSR)
    requireSupported(left.isByRows && !right.isConjugated);
  else
    require(left.isCompressed()
                ? isAmong(algorithm, {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2})
                : isAmong(algorithm, {CUSPARSE_SPMM_COO_ALG1, CUSPARSE_SPMM_COO_ALG2,
                                      CUSPARSE_SPMM_COO_ALG3, CUSPARSE_SPMM_COO_ALG4}));
  requireSupported(isListed(typesOf(left, right, required(c), compute)));
  Prepared prepared = product(handle, alpha, left, right, beta, *c, compute);
  prepared.withoutBuffer =
      left.isCompressed() ? CUSPARSE_STATUS_INTERNAL_ERROR : CUSPARSE_STATUS_SUCCESS;
  return prepared;
}

Prepared sampledProduct(Handle *handle, Op opA, Op opB, const void *alpha,
                        const cusparseDnMatDescr *a, const cusparseDnMatDescr *b, const void *beta,
                        cusparseSpMatDescr *c, cudaDataType compute, cusparseSDDMMAlg_t) {
  const Dense left = after<Dense>(opA, required(a)), right = after<Dense>(opB, required(b));
  Sparse result = required(c);
  require(left.columns == right.rows && left.rows == result.rows &&
          right.columns == result.columns);
  for (const int batches : {left.batches, right.batches})
    require(batches == 1 || batches == result.batches);
  requireSupported(result.format == CUSPARSE_FORMAT_CSR &&
                   isListed(typesOf(left, right, result, compute)));
  Call call(handle, result.batches);
  const Place scale = scalarOf(call, alpha, compute), weight = scalarOf(call, beta, compute);
  result.values = scaledBy(result.values, weight);
  const PlacedDense rows(call, left), columns(call, right);
  const PlacedSparse sums(call, result);
  return {std::move(call),
          [=](const LibraryDevice &device, int batch) {
            const View x = rows.view(device, batch), y = columns.view(device, batch),
                       values = sums.view(device, batch).values;
            const Number by = scale.view(device)(0), kept = weight.view(device)(0);
            for (const Entry &entry : sums.read(device, batch)) {
              Number sum = 0;
              for (int64_t k = 0; k < left.columns; ++k)
                sum += times(x(entry.row, k), y(k, entry.column));
              values.set(entry.index, 0, combined(times(by, sum), kept, values, entry.index));
            }
          },
          CUSPARSE_STATUS_SUCCESS};
}

Prepared dot(Handle *handle, Op op, const cusparseSpVecDescr *x, const cusparseDnVecDescr *y,
             const void *result, cudaDataType compute) {
  Call call(handle);
  const bool conjugates = after<Sparse>(op, required(x)).isConjugated;
  const VectorPair pair = pairOf(call, *x, Use::Read, required(y), Use::Read);
  requireSupported(compute == pair.scalarType ||
                   (compute == CUDA_R_32I && x->values.type->code == CUDA_R_8I));
  const Place answer = call.scalar({result, compute, Use::Write});
  // Unlike cuBLAS's, a result for the host can be captured, and then each launch of the graph
  // writes it.
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  CUWEFT_DRIVER(cuStreamIsCapturing)(handle->stream, &capture);
  if (capture == CU_STREAM_CAPTURE_STATUS_ACTIVE) call.wait(false);
  return {std::move(call), [=](const LibraryDevice &device, int) {
            const View dense = pair.y.view(device);
            Number sum = 0;
            for (const Entry &entry : pair.x.read(device))
              sum += times(conjugates ? conj(entry.value) : entry.value, dense(entry.column));
            answer.view(device).set(0, 0, sum);
          }};
}

void addScaled(Handle *handle, const void *alpha, const cusparseSpVecDescr *x, const void *beta,
               cusparseDnVecDescr *y) {
  Call call(handle);
  const VectorPair pair = pairOf(call, required(x), Use::Read, required(y), Use::Update);
  const Place scale = scalarOf(call, alpha, pair.scalarType),
              weight = scalarOf(call, beta, pair.scalarType);
  call.submit([=, size = y->rows](const LibraryDevice &device, int) {
    const View dense = pair.y.view(device);
    const Number by = scale.view(device)(0), kept = weight.view(device)(0);
    for (int64_t i = 0; i < size; ++i) dense.set(i, 0, combined(0, kept, dense, i));
    for (const Entry &entry : pair.x.read(device))
      dense.set(entry.column, 0, dense(entry.column) + times(by, entry.value));
  });
}

void rotate(Handle *handle, const void *c, const void *s, cusparseSpVecDescr *x,
            cusparseDnVecDescr *y) {
  Call call(handle);
  const VectorPair pair = pairOf(call, required(x), Use::Update, required(y), Use::Update);
  const Place first = scalarOf(call, c, pair.scalarType),
              second = scalarOf(call, s, pair.scalarType);
  call.submit([=](const LibraryDevice &device, int) {
    const View dense = pair.y.view(device), values = pair.x.view(device).values;
    const Number cosine = first.view(device)(0), sine = second.view(device)(0);
    for (const Entry &entry : pair.x.read(device)) {
      const Number old = dense(entry.column);
      values.set(entry.index, 0, times(cosine, entry.value) + times(sine, old));
      dense.set(entry.column, 0, times(cosine, old) - times(sine, entry.value));
    }
  });
}

void gather(Handle *handle, const cusparseDnVecDescr *y, cusparseSpVecDescr *x) {
  Call call(handle);
  call.submit([pair = pairOf(call, required(x), Use::Write, required(y), Use::Read)](
                  const LibraryDevice &device, int) {
    const View dense = pair.y.view(device), values = pair.x.view(device).values;
    for (const Entry &entry : pair.x.read(device)) values.set(entry.index, 0, dense(entry.column));
  });
}

void scatter(Handle *handle, const cusparseSpVecDescr *x, cusparseDnVecDescr *y) {
  Call call(handle);
  call.submit([pair = pairOf(call, required(x), Use::Read, required(y), Use::Write)](
                  const LibraryDevice &device, int) {
    const View dense = pair.y.view(device);
    for (const Entry &entry : pair.x.read(device)) dense.set(entry.column, 0, entry.value);
  });
}

} // namespace cuweft::libs::sparse
