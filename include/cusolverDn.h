/* cuSOLVER's dense routines: factorisations, eigenvalues and singular values. */
#pragma once

#define CUSOLVERDN_H_

#include "cublas_v2.h"
#include "cusolver_common.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUWEFT_SOLVER_CALL(name, implementation, parameters) cusolverStatus_t name parameters;
#include "cuweft/solver/calls.def"

#ifdef __cplusplus
}
#endif
