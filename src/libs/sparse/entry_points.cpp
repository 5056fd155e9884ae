// The symbols of libcusparse, with the calls that only keep settings, describe arrays or tell
// sizes.
#include "libs/sparse/blocks.h"
#include "libs/sparse/conversions.h"
#include "libs/sparse/factorisations.h"
#include "libs/sparse/products.h"
#include "libs/sparse/sparse_results.h"
#include "libs/sparse/triangles.h"

#include <tuple>

namespace cuweft::libs {
const Library kLibrary = {"libcusparse.so",
                          CUSPARSE_VER_MAJOR,
                          CUSPARSE_VER_MAJOR - 1,
                          CUSPARSE_STATUS_NOT_INITIALIZED,
                          CUSPARSE_STATUS_ALLOC_FAILED,
                          CUSPARSE_STATUS_INVALID_VALUE,
                          CUSPARSE_STATUS_EXECUTION_FAILED,
                          CUSPARSE_STATUS_NOT_SUPPORTED,
                          CUSPARSE_STATUS_INVALID_VALUE};
} // namespace cuweft::libs

namespace cuweft::libs::sparse {
namespace {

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

using sparse::isValid;

template <class T> void make(T **object) { required(object) = new T; }
void discard(const auto *object) { delete object; }

void getVersion(Handle *handle, int *version) {
  opened(handle);
  required(version) = CUSPARSE_VERSION;
}

void setStream(Handle *handle, cudaStream_t stream) { opened(handle).stream = stream; }

void setPointerMode(Handle *handle, cusparsePointerMode_t mode) {
  require(isValid(mode));
  opened(handle).pointerMode = mode;
}

template <auto kMember> void get(const auto *object, auto *value) {
  required(value) = required(object).*kMember;
}

bool isValid(cusparseMatrixType_t type) {
  return unsigned(type) <= CUSPARSE_MATRIX_TYPE_TRIANGULAR;
}

template <auto kMember> void setOption(cusparseMatDescr *descriptor, auto value) {
  require(descriptor, CUSPARSE_STATUS_NOT_INITIALIZED);
  require(isValid(value));
  descriptor->*kMember = value;
}

template <cusparseFormat_t kFormat>
void createSparse(auto **matrix, int64_t rows, int64_t columns, int64_t entries, const void *lines,
                  const void *places, const void *values, cusparseIndexType_t lineType,
                  cusparseIndexType_t placeType, cusparseIndexBase_t base, cudaDataType type) {
  require(matrix);
  *matrix =
      new cusparseSpMatDescr{checked({kFormat, rows, columns, entries, arrayOf(lines, lineType),
                                      arrayOf(places, placeType), arrayOf(values, type), base})};
}

void createCoordinates(auto **matrix, int64_t rows, int64_t columns, int64_t entries,
                       const void *lines, const void *places, const void *values,
                       cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {
  createSparse<CUSPARSE_FORMAT_COO>(matrix, rows, columns, entries, lines, places, values,
                                    indexType, indexType, base, type);
}

void createSparseVector(auto **vector, int64_t size, int64_t entries, const void *places,
                        const void *values, cusparseIndexType_t indexType, cusparseIndexBase_t base,
                        cudaDataType type) {
  require(vector);
  *vector = new cusparseSpVecDescr{checked({CUSPARSE_FORMAT_COO,
                                            1,
                                            size,
                                            entries,
                                            {},
                                            arrayOf(places, indexType),
                                            arrayOf(values, type),
                                            base})};
}

void createVector(auto **vector, int64_t size, const void *values, cudaDataType type) {
  require(vector);
  *vector = new cusparseDnVecDescr{checked(Dense{size, 1, size, arrayOf(values, type)})};
}

void createDense(auto **matrix, int64_t rows, int64_t columns, int64_t lead, const void *values,
                 cudaDataType type, cusparseOrder_t order) {
  require(matrix && (order == CUSPARSE_ORDER_ROW || order == CUSPARSE_ORDER_COL));
  *matrix = new cusparseDnMatDescr{
      checked(Dense{rows, columns, lead, arrayOf(values, type), order == CUSPARSE_ORDER_ROW})};
}

// An array tells its start or its type, as the place for the answer asks.
void tell(const void **start, const Operand &array) { required(start) = array.pointer; }
void tell(void **start, const Operand &array) {
  required(start) = const_cast<void *>(array.pointer);
}
void tell(cudaDataType *type, const Operand &array) { required(type) = array.type->code; }
void tell(cusparseIndexType_t *type, const Operand &array) {
  required(type) = array.type->code == CUDA_R_16U   ? CUSPARSE_INDEX_16U
                   : array.type->code == CUDA_R_32I ? CUSPARSE_INDEX_32I
                                                    : CUSPARSE_INDEX_64I;
}

void getValues(const auto *object, auto *start) { tell(start, required(object).values); }

void getSize(const Sparse *matrix, int64_t *rows, int64_t *columns, int64_t *entries) {
  required(rows) = required(matrix).rows;
  required(columns) = matrix->columns;
  required(entries) = matrix->entries;
}

template <cusparseFormat_t kFormat>
void getSparse(const Sparse *matrix, int64_t *rows, int64_t *columns, int64_t *entries, auto *lines,
               auto *places, auto *values, cusparseIndexType_t *lineType,
               cusparseIndexType_t *placeType, cusparseIndexBase_t *base, cudaDataType *type) {
  require(required(matrix).format == kFormat);
  getSize(matrix, rows, columns, entries);
  tell(lines, matrix->lines), tell(lineType, matrix->lines);
  tell(places, matrix->places), tell(placeType, matrix->places);
  tell(values, matrix->values), tell(type, matrix->values);
  required(base) = matrix->base;
}

void getCoordinates(const Sparse *matrix, int64_t *rows, int64_t *columns, int64_t *entries,
                    auto *lines, auto *places, auto *values, cusparseIndexType_t *indexType,
                    cusparseIndexBase_t *base, cudaDataType *type) {
  getSparse<CUSPARSE_FORMAT_COO>(matrix, rows, columns, entries, lines, places, values, indexType,
                                 indexType, base, type);
}

void getSparseVector(const Sparse *vector, int64_t *size, int64_t *entries, auto *places,
                     auto *values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base,
                     cudaDataType *type) {
  int64_t rows = 0;
  getSize(vector, &rows, size, entries);
  tell(places, vector->places), tell(indexType, vector->places);
  tell(values, vector->values), tell(type, vector->values);
  required(base) = vector->base;
}

void getVector(const Dense *vector, int64_t *size, auto *values, cudaDataType *type) {
  required(size) = required(vector).rows;
  tell(values, vector->values), tell(type, vector->values);
}

void getDense(const Dense *matrix, int64_t *rows, int64_t *columns, int64_t *lead, auto *values,
              cudaDataType *type, cusparseOrder_t *order) {
  getVector(matrix, rows, values, type);
  required(columns) = matrix->columns;
  required(lead) = matrix->lead;
  required(order) = matrix->isByRows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
}

Operand movedTo(const void *start, const Operand &array) {
  return arrayOf(start, array.type->code).every(array.stride);
}

void setValues(auto *object, const void *start) {
  object->values = movedTo(start, required(object).values);
}

template <cusparseFormat_t kFormat>
void setPointers(Sparse *matrix, const void *lines, const void *places, const void *values) {
  require(required(matrix).format == kFormat);
  std::tie(matrix->lines, matrix->places, matrix->values) =
      std::tuple(movedTo(lines, matrix->lines), movedTo(places, matrix->places),
                 movedTo(values, matrix->values));
}

// With a stride of zero, all of a batch share an array.
bool separates(int64_t stride, int64_t elements) { return stride == 0 || stride >= elements; }

void setDenseBatch(Dense *matrix, int batches, int64_t stride) {
  require(matrix && batches > 0 &&
          separates(stride, matrix->lead * (matrix->isByRows ? matrix->rows : matrix->columns)));
  matrix->batches = batches;
  matrix->values.stride = stride;
}

void getDenseBatch(const Dense *matrix, int *batches, int64_t *stride) {
  required(batches) = required(matrix).batches;
  required(stride) = matrix->values.stride;
}

void setSparseBatch(Sparse *matrix, int batches, int64_t lineStride, int64_t stride,
                    cusparseFormat_t format = CUSPARSE_FORMAT_CSR) {
  require(required(matrix).format == format && batches > 0 && separates(stride, matrix->entries) &&
          separates(lineStride, matrix->isCompressed() ? matrix->rows + 1 : matrix->entries));
  matrix->batches = batches;
  matrix->lines.stride = lineStride;
  matrix->places.stride = matrix->values.stride = stride;
}

void setCoordinateBatch(Sparse *matrix, int batches, int64_t stride) {
  setSparseBatch(matrix, batches, stride, stride, CUSPARSE_FORMAT_COO);
}

auto &attributeOf(auto *matrix, cusparseSpMatAttribute_t attribute, size_t bytes) {
  require(matrix && isValid(attribute) && bytes == sizeof(int));
  return attribute == CUSPARSE_SPMAT_FILL_MODE ? matrix->fill : matrix->diagonal;
}

void setAttribute(Sparse *matrix, cusparseSpMatAttribute_t attribute, const void *value,
                  size_t bytes) {
  int &field = attributeOf(matrix, attribute, bytes);
  field = required(static_cast<const int *>(value));
}

void getAttribute(const Sparse *matrix, cusparseSpMatAttribute_t attribute, void *value,
                  size_t bytes) {
  required(static_cast<int *>(value)) = attributeOf(matrix, attribute, bytes);
}

// For the older calls, whose last argument is the place for a buffer's size.
void measure(Handle *handle, auto... arguments) {
  opened(handle);
  required(std::get<sizeof...(arguments) - 1>(std::tuple(arguments...))) = kBufferBytes;
}

// The calls that go with one operation of the generic API.
template <auto kPrepare> struct Steps;
template <class... Arguments, Prepared (*kPrepare)(Arguments...)> struct Steps<kPrepare> {
  static void measure(Arguments... arguments, size_t *bytes) {
    kPrepare(arguments...);
    required(bytes) = kBufferBytes;
  }
  static void preprocess(Arguments... arguments, void *buffer) {
    const int withoutBuffer = kPrepare(arguments...).withoutBuffer;
    require(buffer || !withoutBuffer, CUSPARSE_STATUS_INTERNAL_ERROR);
  }
  static void submit(Arguments... arguments, void *buffer) {
    auto [call, work, withoutBuffer] = kPrepare(arguments...);
    require(buffer || !withoutBuffer, withoutBuffer);
    if (buffer) useBuffer(call, buffer);
    call.submit(std::move(work));
  }
};

// Makes an object of a call's first arguments, and calls its method with the rest.
template <auto kMethod> struct Split;
template <class Object, class... Rest, void (Object::*kMethod)(Rest...)> struct Split<kMethod> {
  static void call(auto... arguments) {
    const std::tuple all(arguments...);
    constexpr size_t kFirst = sizeof...(arguments) - sizeof...(Rest);
    [&]<size_t... kHead, size_t... kTail>(std::index_sequence<kHead...>,
                                          std::index_sequence<kTail...>) {
      (Object(std::get<kHead>(all)...).*kMethod)(std::get<kFirst + kTail>(all)...);
    }(std::make_index_sequence<kFirst>(), std::index_sequence_for<Rest...>());
  }
};

template <Stage kStage> void incomplete(auto... arguments) { runIncomplete(kStage, arguments...); }
template <bool kPivots> void tridiagonalWith(auto... arguments) {
  tridiagonal(kPivots, arguments...);
}

// The older descriptor's getters return their values, and no status.
template <auto kMember> auto optionOf(const char *symbol, cusparseMatDescr *descriptor) {
  auto value = cusparseMatDescr().*kMember;
  if (!runsOnGpu()) return descriptor ? descriptor->*kMember : value;
  static const auto theirs =
      reinterpret_cast<decltype(value) (*)(cusparseMatDescr *)>(nvidiaFunction(symbol));
  return theirs ? theirs(descriptor) : value;
}

} // namespace

#define CUWEFT_SPARSE_CALL(...) CUWEFT_LIBRARY_CALL(cusparseStatus_t, __VA_ARGS__)
#include <cuweft/sparse/calls.def>

#pragma GCC visibility push(default)
extern "C" const char *cusparseGetErrorName(cusparseStatus_t status) { return textOf(status).name; }
extern "C" const char *cusparseGetErrorString(cusparseStatus_t status) {
  return textOf(status).description;
}
extern "C" cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr *descriptor) {
  return optionOf<&cusparseMatDescr::type>(__func__, descriptor);
}
extern "C" cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr *descriptor) {
  return optionOf<&cusparseMatDescr::base>(__func__, descriptor);
}
extern "C" cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr *descriptor) {
  return optionOf<&cusparseMatDescr::fill>(__func__, descriptor);
}
extern "C" cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr *descriptor) {
  return optionOf<&cusparseMatDescr::diagonal>(__func__, descriptor);
}
#pragma GCC visibility pop

} // namespace cuweft::libs::sparse
