// libcublasLt: objects that describe a product, and the product itself.
#include "libs/blas/product.h"

#include <cstring>
#include <span>

struct cublasLtContext {};

struct cublasLtMatrixLayoutOpaque {
  cudaDataType type;
  uint64_t rows, columns;
  int64_t lead, stride = 0;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  int32_t batches = 1;
};

struct cublasLtMatmulDescOpaque {
  static constexpr int32_t kTypeOfD = -1;

  cublasComputeType_t compute;
  cudaDataType scaleType;
  cublasLtPointerMode_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t opA = CUBLAS_OP_N, opB = CUBLAS_OP_N, opC = CUBLAS_OP_N;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *bias = nullptr, *auxiliary = nullptr;
  int64_t biasStride = 0, auxiliaryLead = 0, auxiliaryStride = 0;
  int32_t biasType = kTypeOfD, auxiliaryType = kTypeOfD, multiprocessors = 0;
  int8_t accumulatesFast = 0;
};

// There is one algorithm, which suits every preference.
struct cublasLtMatmulPreferenceOpaque {
  uint32_t searchMode = 0, reductions = CUBLASLT_REDUCTION_SCHEME_MASK,
           alignments[4] = {256, 256, 256, 256};
  uint64_t workspaceBytes = 0, implementations = UINT64_MAX;
  float waves = 0;
};

namespace cuweft::libs {
const Library kLibrary = blas::libraryNamed("libcublasLt.so");
} // namespace cuweft::libs

namespace cuweft::libs::blas {
namespace {

using Layout = cublasLtMatrixLayoutOpaque;
using Description = cublasLtMatmulDescOpaque;
using Preference = cublasLtMatmulPreferenceOpaque;
using Bytes = std::span<std::byte>;

template <class T> Bytes bytesOf(T &field) { return std::as_writable_bytes(std::span(&field, 1)); }

Bytes fieldOf(Layout &layout, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATRIX_LAYOUT_TYPE: return bytesOf(layout.type);
  case CUBLASLT_MATRIX_LAYOUT_ORDER: return bytesOf(layout.order);
  case CUBLASLT_MATRIX_LAYOUT_ROWS: return bytesOf(layout.rows);
  case CUBLASLT_MATRIX_LAYOUT_COLS: return bytesOf(layout.columns);
  case CUBLASLT_MATRIX_LAYOUT_LD: return bytesOf(layout.lead);
  case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return bytesOf(layout.batches);
  case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return bytesOf(layout.stride);
  case CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET: refuse("planar complex matrices");
  }
  fail(CUBLAS_STATUS_INVALID_VALUE);
}

Bytes fieldOf(Description &product, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return bytesOf(product.compute);
  case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return bytesOf(product.scaleType);
  case CUBLASLT_MATMUL_DESC_POINTER_MODE: return bytesOf(product.pointerMode);
  case CUBLASLT_MATMUL_DESC_TRANSA: return bytesOf(product.opA);
  case CUBLASLT_MATMUL_DESC_TRANSB: return bytesOf(product.opB);
  case CUBLASLT_MATMUL_DESC_TRANSC: return bytesOf(product.opC);
  case CUBLASLT_MATMUL_DESC_EPILOGUE: return bytesOf(product.epilogue);
  case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return bytesOf(product.bias);
  case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: return bytesOf(product.biasStride);
  case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return bytesOf(product.biasType);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: return bytesOf(product.auxiliary);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: return bytesOf(product.auxiliaryLead);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE: return bytesOf(product.auxiliaryStride);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE: return bytesOf(product.auxiliaryType);
  case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET: return bytesOf(product.multiprocessors);
  case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return bytesOf(product.accumulatesFast);
  default: refuse("attribute " + std::to_string(attribute) + " of cublasLtMatmulDescAttributes_t");
  }
}

Bytes fieldOf(Preference &preference, cublasLtMatmulPreferenceAttributes_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATMUL_PREF_SEARCH_MODE: return bytesOf(preference.searchMode);
  case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: return bytesOf(preference.workspaceBytes);
  case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: return bytesOf(preference.reductions);
  case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES: return bytesOf(preference.alignments[0]);
  case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES: return bytesOf(preference.alignments[1]);
  case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES: return bytesOf(preference.alignments[2]);
  case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES: return bytesOf(preference.alignments[3]);
  case CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT: return bytesOf(preference.waves);
  case CUBLASLT_MATMUL_PREF_IMPL_MASK: return bytesOf(preference.implementations);
  }
  fail(CUBLAS_STATUS_INVALID_VALUE);
}

void setAttribute(auto *object, auto attribute, const void *value, size_t bytes) {
  const Bytes field = fieldOf(required(object), attribute);
  require(value && bytes == field.size());
  memcpy(field.data(), value, bytes);
}

// With no room for the value, it only tells the size.
void getAttribute(auto *object, auto attribute, void *value, size_t bytes, size_t *bytesWritten) {
  const Bytes field = fieldOf(required(object), attribute);
  require(bytes ? value && bytes == field.size() : bytesWritten != nullptr);
  if (bytes) memcpy(value, field.data(), bytes);
  if (bytesWritten) *bytesWritten = field.size();
}

void createLayout(Layout **layout, cudaDataType type, uint64_t rows, uint64_t columns,
                  int64_t lead) {
  required(layout) = new Layout{type, rows, columns, lead};
}

void createDescription(Description **description, cublasComputeType_t compute,
                       cudaDataType scaleType) {
  required(description) = new Description{compute, scaleType};
}

// A matrix that is stored by rows is its transpose, stored by columns.
void transpose(Factor &factor) {
  if (factor.op == CUBLAS_OP_C && factor.operand.type->isComplex())
    refuse("conjugation of matrices that are stored by rows");
  factor.op = factor.op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
}

Factor factorOf(const void *pointer, const Layout &layout, cublasOperation_t op, uint64_t rows,
                uint64_t columns) {
  if (letterOf(op) != 'N') std::swap(rows, columns);
  require(layout.rows == rows && layout.columns == columns);
  if (layout.order > CUBLASLT_ORDER_ROW) refuse("tiled orders of matrices");
  Factor factor = {Operand(pointer, layout.type, Use::Read).every(layout.stride), layout.lead, op};
  if (layout.order == CUBLASLT_ORDER_ROW) transpose(factor);
  return factor;
}

struct Pointers {
  const void *alpha, *beta, *a, *b, *c, *d;
};

Product productOf(const Description &wanted, const Layout &a, const Layout &b, const Layout &c,
                  const Layout &d, const Pointers &at) {
  if (wanted.pointerMode > CUBLASLT_POINTER_MODE_DEVICE) refuse("a vector as alpha");
  require(wanted.scaleType == scaleTypeOf(wanted.compute, a.type, b.type, d.type) &&
              c.type == d.type,
          CUBLAS_STATUS_NOT_SUPPORTED);
  const auto extra = [&](const void *pointer, int32_t type, int64_t stride) {
    return Operand(pointer, type == Description::kTypeOfD ? d.type : cudaDataType(type), Use::Read)
        .every(stride);
  };
  const int64_t m = d.rows, n = d.columns, k = wanted.opA == CUBLAS_OP_N ? a.columns : a.rows;
  Product product = {m,
                     n,
                     k,
                     {at.alpha, wanted.scaleType, Use::Read},
                     {at.beta, wanted.scaleType, Use::Read},
                     factorOf(at.a, a, wanted.opA, m, k),
                     factorOf(at.b, b, wanted.opB, k, n),
                     factorOf(at.c, c, wanted.opC, m, n),
                     factorOf(at.d, d, CUBLAS_OP_N, m, n),
                     wanted.epilogue,
                     extra(wanted.bias, wanted.biasType, wanted.biasStride),
                     {extra(wanted.auxiliary, wanted.auxiliaryType, wanted.auxiliaryStride),
                      wanted.auxiliaryLead}};
  if (d.order == CUBLASLT_ORDER_ROW) {
    require(wanted.epilogue == CUBLASLT_EPILOGUE_DEFAULT ||
                wanted.epilogue == CUBLASLT_EPILOGUE_RELU ||
                wanted.epilogue == CUBLASLT_EPILOGUE_GELU,
            CUBLAS_STATUS_NOT_SUPPORTED);
    for (Factor *factor : {&product.a, &product.b, &product.c, &product.d}) transpose(*factor);
    std::swap(product.a, product.b);
    std::swap(product.m, product.n);
  }
  return product;
}

void suggestAlgorithms(cublasLtHandle_t handle, Description *description, Layout *a, Layout *b,
                       Layout *c, Layout *d, Preference *preference, int wanted,
                       cublasLtMatmulHeuristicResult_t *results, int *found) {
  opened(handle);
  require(preference && results && wanted > 0);
  required(found) = 0;
  productOf(required(description), required(a), required(b), required(c), required(d), {});
  results[(*found)++] = {.wavesCount = 1};
}

void multiply(cublasLtHandle_t handle, Description *description, const void *alpha, const void *a,
              Layout *layoutA, const void *b, Layout *layoutB, const void *beta, const void *c,
              Layout *layoutC, void *d, Layout *layoutD, const cublasLtMatmulAlgo_t *,
              void *workspace, size_t workspaceBytes, cudaStream_t stream) {
  opened(handle);
  require(workspace || !workspaceBytes);
  const Product product = productOf(required(description), required(layoutA), required(layoutB),
                                    required(layoutC ? layoutC : layoutD), required(layoutD),
                                    {alpha, beta, a, b, c, d});
  const Handle settings = {stream, cublasPointerMode_t(description->pointerMode)};
  Call call(&settings, layoutD->batches);
  submitProduct(call, product);
}

} // namespace

#define CUWEFT_BLAS_LT_CALL(...) CUWEFT_LIBRARY_CALL(cublasStatus_t, __VA_ARGS__)
#include <cuweft/blas/lt_calls.def>

#pragma GCC visibility push(default)
extern "C" const char *cublasLtGetStatusName(cublasStatus_t status) { return statusName(status); }
extern "C" const char *cublasLtGetStatusString(cublasStatus_t status) {
  return statusDescription(status);
}
extern "C" size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
#pragma GCC visibility pop

} // namespace cuweft::libs::blas
