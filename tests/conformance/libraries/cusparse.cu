// cuSPARSE's products in each format, with transposes, complex numbers and scalars on the device.
// flags: -lcusparse
#include <cusparse.h>
#include "../support.h"

// [ 1 . 2 . ]
// [ . . . . ]  The complex one has these as pairs of floats, with 1 as each imaginary part.
// [ 3 4 . 5 ]
struct Example {
  Buffer<int> rowStarts{{0, 2, 2, 5}}, columns{{0, 2, 0, 1, 3}}, columnStarts{{1, 3, 4, 5, 6}}, rowsFromOne{{1, 3, 3, 1, 3}};
  Buffer<i64> longRows{{0, 0, 2, 2, 2}}, longColumns{{0, 2, 0, 1, 3}};
  Buffer<double> byRows{{1, 2, 3, 4, 5}}, byColumns{{1, 3, 4, 2, 5}};
  Buffer<float> complex{{1, 1, 2, 1, 3, 1, 4, 1, 5, 1}};
};

static cusparseHandle_t handle;

template <class T>
void timesVector(const char *label, cusparseSpMatDescr_t a, cusparseOperation_t op, cudaDataType type, const T *scalars) {
  const int parts = type == CUDA_C_32F ? 2 : 1, inputs = op ? 3 : 4, outputs = op ? 4 : 3;
  Buffer<T> input(smallIntegers<T>(inputs * parts, 9, 1)), output(smallIntegers<T>(outputs * parts, 9, 2));
  cusparseDnVecDescr_t x, y;
  size_t bytes;
  CHECK(cusparseCreateDnVec(&x, inputs, input, type) || cusparseCreateDnVec(&y, outputs, output, type));
  CHECK(cusparseSpMV_bufferSize(handle, op, scalars, a, x, scalars + parts, y, type, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  Buffer<char> buffer(bytes + 1);
  CHECK(cusparseSpMV(handle, op, scalars, a, x, scalars + parts, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
  report(label, rounded(output.read()));
  CHECK(cusparseDestroyDnVec(x) || cusparseDestroyDnVec(y));
}

static void timesMatrix(cusparseSpMatDescr_t a, cusparseOperation_t opB, cusparseOrder_t order, const double *scalars) {
  Buffer<double> input(smallIntegers<double>(20, 9, 3)), output(smallIntegers<double>(20, 9, 4));
  cusparseDnMatDescr_t b, c;
  size_t bytes;
  const auto opA = CUSPARSE_OPERATION_NON_TRANSPOSE;
  CHECK(cusparseCreateDnMat(&b, opB ? 2 : 4, opB ? 4 : 2, 5, input, CUDA_R_64F, order));
  CHECK(cusparseCreateDnMat(&c, 3, 2, 4, output, CUDA_R_64F, order));
  CHECK(cusparseSpMM_bufferSize(handle, opA, opB, scalars, a, b, scalars + 1, c, CUDA_R_64F, CUSPARSE_SPMM_CSR_ALG2, &bytes));
  Buffer<char> buffer(bytes + 1);
  CHECK(cusparseSpMM(handle, opA, opB, scalars, a, b, scalars + 1, c, CUDA_R_64F, CUSPARSE_SPMM_CSR_ALG2, buffer));
  report("matrix", rounded(output.read()));
  printf("  sizes that disagree give %d\n", cusparseSpMM(handle, opA, opB, scalars, a, c, scalars + 1, c, CUDA_R_64F, CUSPARSE_SPMM_CSR_ALG2, buffer));
  CHECK(cusparseDestroyDnMat(b) || cusparseDestroyDnMat(c));
}

int main() {
  Example e;
  cusparseSpMatDescr_t csr, csc, coo, complex;
  const auto word = CUSPARSE_INDEX_32I;
  CHECK(cusparseCreate(&handle));
  CHECK(cusparseCreateCsr(&csr, 3, 4, 5, e.rowStarts, e.columns, e.byRows, word, word, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  CHECK(cusparseCreateCsc(&csc, 3, 4, 5, e.columnStarts, e.rowsFromOne, e.byColumns, word, word, CUSPARSE_INDEX_BASE_ONE, CUDA_R_64F));
  CHECK(cusparseCreateCoo(&coo, 3, 4, 5, e.longRows, e.longColumns, e.byRows, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  CHECK(cusparseCreateCsr(&complex, 3, 4, 5, e.rowStarts, e.columns, e.complex, word, word, CUSPARSE_INDEX_BASE_ZERO, CUDA_C_32F));

  const std::vector<double> scalars = {2, -3};
  for (const auto op : {CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE}) {
    for (const auto a : {csr, csc, coo}) timesVector("vector", a, op, CUDA_R_64F, scalars.data());
    for (const auto order : {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW}) timesMatrix(csr, op, order, scalars.data());
  }
  CHECK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
  const Buffer<float> onDevice({1, 2, 0, 0});
  timesVector("conjugate", complex, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, CUDA_C_32F, onDevice.data);
  for (const auto a : {csr, csc, coo, complex}) CHECK(cusparseDestroySpMat(a));
  CHECK(cusparseDestroy(handle));
  for (int status = 0; status <= 12; ++status)
    printf("%s: %s\n", cusparseGetErrorName(cusparseStatus_t(status)), cusparseGetErrorString(cusparseStatus_t(status)));
}
