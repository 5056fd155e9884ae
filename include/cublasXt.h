/* cublasXt: products of matrices that may be in any memory. */
#pragma once

#include "cublas_v2.h"
