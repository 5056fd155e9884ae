/* cuRAND's host API: generators that fill arrays. */
#pragma once

#include "cuweft/random/types.h"

#ifndef __CUDACC_RTC__
/* Programs test for it. */
#define CURAND_H_

#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUWEFT_RANDOM_CALL(name, implementation, parameters) curandStatus_t name parameters;
#include "cuweft/random/calls.def"

#ifdef __cplusplus
}
#endif
#endif
