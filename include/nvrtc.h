/* NVRTC: compiles CUDA C++ to PTX while a program runs. Link with -lnvrtc. It needs Clang. */
#pragma once

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
#define CUWEFT_NVRTC_RESULT(name) name,
#include "cuweft/nvrtc_results.def"
} nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs);
nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog);
nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options);

/* The callback is asked before and after compiling, and cancels by returning 1. */
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram prog, int (*callback)(void *, void *), void *payload);

/* Each size counts the NUL that ends the text. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSizeRet);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *ptxSizeRet);
nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx);

/* These give the PTX too, which drivers load wherever they load a cubin. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin);

/* So do these, for cuweft's nvJitLink. */
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram prog, size_t *LTOIRSizeRet);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram prog, char *LTOIR);

/* This form is never made, so its size is 0. */
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram prog, size_t *optixirSizeRet);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram prog, char *optixir);

/* An expression names a kernel, or takes a variable's address. Adding it instantiates a template.
 */
nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char *name_expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram prog, const char *name_expression,
                                const char **lowered_name);

/* Headers are never precompiled: this gives NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED. */
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram prog);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && (!defined(NVRTC_GET_TYPE_NAME) || NVRTC_GET_TYPE_NAME)
#include <cxxabi.h>
#include <string>
#include <typeinfo>

/* The name of a type as a source spells it, for use in a name expression. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result) {
  if (!result) return NVRTC_ERROR_INVALID_INPUT;
  char *name = __cxxabiv1::__cxa_demangle(type.name(), 0, 0, 0);
  if (!name) return NVRTC_ERROR_INTERNAL_ERROR;
  *result = name;
  free(name);
  return NVRTC_SUCCESS;
}

#ifdef __GXX_RTTI
template <class T> nvrtcResult nvrtcGetTypeName(std::string *result) {
  /* typeid drops qualifiers and references, but not those of a template's argument. */
  const nvrtcResult status = nvrtcGetTypeName(typeid(std::remove_cv<T>), result);
  if (status != NVRTC_SUCCESS) return status;
  const size_t first = result->find('<') + 1;
  *result = result->substr(first, result->find_last_not_of(' ', result->size() - 2) + 1 - first);
  return NVRTC_SUCCESS;
}
#endif
#endif
