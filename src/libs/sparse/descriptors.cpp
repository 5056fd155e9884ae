#include "libs/sparse/descriptors.h"

#include <algorithm>

namespace cuweft::libs::sparse {

Sparse Sparse::written() const {
  Sparse result = *this;
  for (Operand *array : {&result.lines, &result.places, &result.values}) *array = array->written();
  return result;
}

Sparse Sparse::onlyLines() const {
  Sparse result = *this;
  result.places = result.values = {};
  result.entries = kUncounted;
  return result;
}

Operand arrayOf(const void *start, cudaDataType type) {
  require(unsigned(type) <= CUDA_R_4F_E2M1);
  const Operand array(start, type, Use::Read);
  require(addressOf(start) % array.type->bytes == 0);
  return array;
}

Operand arrayOf(const void *start, cusparseIndexType_t type) {
  require(type >= CUSPARSE_INDEX_16U && type <= CUSPARSE_INDEX_64I);
  return arrayOf(start, type == CUSPARSE_INDEX_16U   ? CUDA_R_16U
                        : type == CUSPARSE_INDEX_32I ? CUDA_R_32I
                                                     : CUDA_R_64I);
}

Sparse checked(const Sparse &matrix) {
  const auto sizes = {matrix.rows, matrix.columns, matrix.entries};
  require(isValid(matrix.base) && std::min(sizes) >= 0 &&
          matrix.entries <= __int128(matrix.rows) * matrix.columns);
  requireSupported(!matrix.lines.type || matrix.lines.type == matrix.places.type);
  require(matrix.places.type->code == CUDA_R_64I ||
          std::max(sizes) <= INT32_MAX - int(matrix.base));
  return matrix;
}

Dense checked(const Dense &matrix) {
  require(matrix.rows >= 0 && matrix.columns >= 0 &&
          matrix.lead >= (matrix.isByRows ? matrix.columns : matrix.rows));
  return matrix;
}

Sparse rowsOf(const cusparseMatDescr *descriptor, int rows, int columns, int64_t entries,
              const Operand &starts, const Operand &places, const Operand &values) {
  require(required(descriptor).type == CUSPARSE_MATRIX_TYPE_GENERAL,
          CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  require(rows >= 0 && columns >= 0);
  return {CUSPARSE_FORMAT_CSR, rows, columns, entries, starts, places, values, descriptor->base};
}

} // namespace cuweft::libs::sparse
