/* libNVVM: compiles NVVM IR, as text or as bitcode, to PTX. Link with -lnvvm. It needs Clang. */
#pragma once

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
#define CUWEFT_NVVM_RESULT(name) name,
#include "cuweft/nvvm_results.def"
} nvvmResult;

typedef struct _nvvmProgram *nvvmProgram;

#pragma GCC visibility push(default)

const char *nvvmGetErrorString(nvvmResult result);
nvvmResult nvvmVersion(int *major, int *minor);
nvvmResult nvvmIRVersion(int *majorIR, int *minorIR, int *majorDbg, int *minorDbg);
nvvmResult nvvmLLVMVersion(const char *arch, int *major);

nvvmResult nvvmCreateProgram(nvvmProgram *prog);
nvvmResult nvvmDestroyProgram(nvvmProgram *prog);
nvvmResult nvvmAddModuleToProgram(nvvmProgram prog, const char *buffer, size_t size,
                                  const char *name);
/* Only what the other modules use is taken from this one. */
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram prog, const char *buffer, size_t size,
                                      const char *name);
nvvmResult nvvmVerifyProgram(nvvmProgram prog, int numOptions, const char **options);
/* The result is PTX even with -gen-lto, and cuweft's nvJitLink takes that as LTO IR. */
nvvmResult nvvmCompileProgram(nvvmProgram prog, int numOptions, const char **options);

/* Each size counts the NUL that ends the text. */
nvvmResult nvvmGetCompiledResultSize(nvvmProgram prog, size_t *bufferSizeRet);
nvvmResult nvvmGetCompiledResult(nvvmProgram prog, char *buffer);
nvvmResult nvvmGetProgramLogSize(nvvmProgram prog, size_t *bufferSizeRet);
nvvmResult nvvmGetProgramLog(nvvmProgram prog, char *buffer);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
