// All that half and bfloat16 have in common. Each header reads this file once, having defined:
//   __CUWEFT_SCALAR, _PAIR, _SCALAR_RAW, _PAIR_RAW   the names of its types
//   __CUWEFT_FORMAT, _NATIVE, _PTX_TYPE              the type to format.h, to Clang and to PTX
//   __CUWEFT_NAME(before, after)                     a function's name, with the type's word inside
//   __CUWEFT_CONVERTS_FROM_ARCH, _COMPUTES_FROM_ARCH the first GPUs that have the instructions
// The functions are overloads rather than templates, as programs rely on implicit conversions.

#include "cuweft/float/instruction.h"

#if defined(__CUDACC__)
#include "cuda_runtime.h"
#endif

#define __CUWEFT_WIDEN __CUWEFT_NAME(__, 2float)
#define __CUWEFT_NARROW __CUWEFT_NAME(__float2, )
#define __CUWEFT_BITS __CUWEFT_NAME(__, _as_ushort)
#define __CUWEFT_FROM_BITS __CUWEFT_NAME(__ushort_as_, )

#include "cuweft/float/types.inc"

#include "cuweft/float/conversions.inc"

#include "cuweft/float/arithmetic.inc"

#include "cuweft/float/operators.inc"

#if defined(__CUDACC__)
#include "cuweft/float/device.inc"
#endif

#undef __CUWEFT_SCALAR
#undef __CUWEFT_PAIR
#undef __CUWEFT_SCALAR_RAW
#undef __CUWEFT_PAIR_RAW
#undef __CUWEFT_FORMAT
#undef __CUWEFT_NATIVE
#undef __CUWEFT_PTX_TYPE
#undef __CUWEFT_NAME
#undef __CUWEFT_CONVERTS_FROM_ARCH
#undef __CUWEFT_COMPUTES_FROM_ARCH
#undef __CUWEFT_FROM_HALF
#undef __CUWEFT_NO_CONVERSIONS
#undef __CUWEFT_NO_SCALAR_OPERATORS
#undef __CUWEFT_NO_PAIR_OPERATORS
