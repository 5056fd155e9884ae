// The symbols of libcusparse.
#include "libs/sparse/product.h"

struct cusparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointerMode = CUSPARSE_POINTER_MODE_HOST;
};
struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};
struct cusparseSpMatDescr : cuweft::libs::sparse::Sparse {};
struct cusparseDnVecDescr : cuweft::libs::sparse::Dense {};
struct cusparseDnMatDescr : cuweft::libs::sparse::Dense {};

namespace cuweft::libs {
const Library kLibrary = {"libcusparse.so",
                          CUSPARSE_VER_MAJOR,
                          CUSPARSE_VER_MAJOR - 1,
                          CUSPARSE_STATUS_NOT_INITIALIZED,
                          CUSPARSE_STATUS_ALLOC_FAILED,
                          CUSPARSE_STATUS_INVALID_VALUE,
                          CUSPARSE_STATUS_EXECUTION_FAILED,
                          CUSPARSE_STATUS_NOT_SUPPORTED};
} // namespace cuweft::libs

namespace cuweft::libs::sparse {
namespace {

using Handle = cusparseContext;

struct StatusText {
  const char *name, *description;
};

StatusText textOf(cusparseStatus_t status) {
  static constexpr StatusText kTexts[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
  };
  if (size_t(status) < std::size(kTexts)) return kTexts[status];
  return {"unrecognized error code", "unrecognized error code"};
}

template <class T> void create(T **object) { required(object) = new T; }
void destroy(const auto *object) { delete object; }

void open(Handle **handle) {
  requireContext();
  create(handle);
}

void getVersion(Handle *, int *version) { required(version) = CUSPARSE_VERSION; }

template <auto kMember> void set(auto *object, auto value) { required(object).*kMember = value; }
template <auto kMember> void get(auto *object, auto *value) {
  required(value) = required(object).*kMember;
}

Matrix matrixOf(int64_t rows, int64_t columns, const void *values, cudaDataType type) {
  require(rows >= 0 && columns >= 0);
  return {rows, columns, const_cast<void *>(values), type};
}

template <cusparseFormat_t kFormat>
void createSparse(auto **matrix, int64_t rows, int64_t columns, int64_t entries, const void *lines,
                  const void *places, const void *values, cusparseIndexType_t lineType,
                  cusparseIndexType_t placeType, cusparseIndexBase_t base, cudaDataType type) {
  require(matrix && entries >= 0 && unsigned(base) <= CUSPARSE_INDEX_BASE_ONE);
  for (const cusparseIndexType_t each : {lineType, placeType})
    if (each != CUSPARSE_INDEX_32I && each != CUSPARSE_INDEX_64I)
      refuse("indexes of other than 32 or 64 bits");
  *matrix = new cusparseSpMatDescr{{matrixOf(rows, columns, values, type),
                                    entries,
                                    {lines, lineType},
                                    {places, placeType},
                                    base,
                                    kFormat != CUSPARSE_FORMAT_COO,
                                    kFormat != CUSPARSE_FORMAT_CSC}};
}

void createCoordinates(auto **matrix, int64_t rows, int64_t columns, int64_t entries,
                       const void *lines, const void *places, const void *values,
                       cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  createSparse<CUSPARSE_FORMAT_COO>(matrix, rows, columns, entries, lines, places, values,
                                    indexType, indexType, base, type);
}

void createVector(auto **vector, int64_t size, const void *values, cudaDataType type) {
  require(vector);
  *vector = new cusparseDnVecDescr{{matrixOf(size, 1, values, type), size, false}};
}

void createDense(auto **matrix, int64_t rows, int64_t columns, int64_t leading, const void *values,
                 cudaDataType type, cusparseOrder_t order) {
  const bool isByRows = order == CUSPARSE_ORDER_ROW;
  require(matrix && (isByRows || order == CUSPARSE_ORDER_COL) &&
          leading >= (isByRows ? columns : rows));
  *matrix = new cusparseDnMatDescr{{matrixOf(rows, columns, values, type), leading, isByRows}};
}

template <class T> T turned(T matrix, cusparseOperation_t operation) {
  require(unsigned(operation) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  if (operation == CUSPARSE_OPERATION_NON_TRANSPOSE) return matrix;
  std::swap(matrix.rows, matrix.columns);
  matrix.isByRows = !matrix.isByRows;
  matrix.isConjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return matrix;
}

LibraryWork checked(const Handle &handle, const void *alpha, const Sparse &a, const Dense &b,
                    const void *beta, const Dense &c, cudaDataType computeType) {
  require(alpha && beta && a.columns == b.rows && a.rows == c.rows && b.columns == c.columns);
  if (a.type != computeType || b.type != computeType || c.type != computeType)
    refuse("products of mixed types");
  return workFor({a, b, c, alpha, beta, handle.pointerMode == CUSPARSE_POINTER_MODE_DEVICE});
}

// The algorithms only tune a GPU.
LibraryWork withVector(Handle *handle, cusparseOperation_t opA, const void *alpha,
                       const cusparseSpMatDescr *a, const cusparseDnVecDescr *x, const void *beta,
                       cusparseDnVecDescr *y, cudaDataType computeType, cusparseSpMVAlg_t) {
  return checked(required(handle), alpha, turned(required(a), opA), required(x), beta, required(y),
                 computeType);
}

LibraryWork withMatrix(Handle *handle, cusparseOperation_t opA, cusparseOperation_t opB,
                       const void *alpha, const cusparseSpMatDescr *a, const cusparseDnMatDescr *b,
                       const void *beta, cusparseDnMatDescr *c, cudaDataType computeType,
                       cusparseSpMMAlg_t) {
  return checked(required(handle), alpha, turned(required(a), opA), turned(required(b), opB), beta,
                 required(c), computeType);
}

// The three calls that go with one product. None needs a buffer.
template <auto kDescribe> struct Steps;
template <class... Arguments, LibraryWork (*kDescribe)(Handle *, Arguments...)>
struct Steps<kDescribe> {
  static void measure(Handle *handle, Arguments... arguments, size_t *bufferBytes) {
    kDescribe(handle, arguments...);
    required(bufferBytes) = 0;
  }
  static void prepare(Handle *handle, Arguments... arguments, void *) {
    kDescribe(handle, arguments...);
  }
  static void run(Handle *handle, Arguments... arguments, void *) {
    submit(required(handle).stream, kDescribe(handle, arguments...));
  }
};

} // namespace

#define CUWEFT_SPARSE_CALL(...) CUWEFT_LIBRARY_CALL(cusparseStatus_t, __VA_ARGS__)
#include <cuweft/sparse/calls.def>

#pragma GCC visibility push(default)
extern "C" const char *cusparseGetErrorName(cusparseStatus_t status) { return textOf(status).name; }
extern "C" const char *cusparseGetErrorString(cusparseStatus_t status) {
  return textOf(status).description;
}
#pragma GCC visibility pop

} // namespace cuweft::libs::sparse
