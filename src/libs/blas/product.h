// The matrix product in its most general form, which every gemm of cuBLAS and cuBLASLt becomes:
// D = epilogue(alpha op(A) op(B) + beta C).
#pragma once

#include "libs/blas/handle.h"

#include <cuweft/blas/lt_types.h>

namespace cuweft::libs::blas {

struct Factor {
  Operand operand;
  int64_t lead = 0;
  cublasOperation_t op = CUBLAS_OP_N;
};

struct Product {
  int64_t m, n, k;
  Operand alpha, beta;
  Factor a, b, c, d;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  Operand bias;
  Factor auxiliary; // What GELU is applied to: an output, or for its gradient an input.
};

// The type of alpha and beta. Fails unless cuBLAS has a product of these types.
cudaDataType scaleTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                         cudaDataType c);

// The place of a factor that has this size once its op is applied.
Place placeOf(Call &call, const Factor &factor, int64_t rows, int64_t columns);

void submitProduct(Call &call, const Product &product);

} // namespace cuweft::libs::blas
