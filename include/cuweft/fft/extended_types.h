/* The types of cuFFT's callbacks, and of its plans for several devices. */
#pragma once

#include "cudalibxt.h"
#include "cuweft/fft/types.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
  CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
  CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
  CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
  CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define __CUWEFT_CALLBACKS(letter, Element)                                                        \
  typedef Element (*cufftCallbackLoad##letter)(void *data, size_t offset, void *info,              \
                                               void *shared);                                      \
  typedef void (*cufftCallbackStore##letter)(void *data, size_t offset, Element element,           \
                                             void *info, void *shared);
__CUWEFT_CALLBACKS(C, cufftComplex)
__CUWEFT_CALLBACKS(Z, cufftDoubleComplex)
__CUWEFT_CALLBACKS(R, cufftReal)
__CUWEFT_CALLBACKS(D, cufftDoubleReal)
#undef __CUWEFT_CALLBACKS
