// libNVVM's entry points.
#include <algorithm>
#include <cstring>

#include "compiler/nvvm/program.h"

using cuweft::compiler::NvvmProgram;

struct _nvvmProgram : NvvmProgram {};

namespace {

nvvmResult validate(nvvmProgram program, bool argumentsAreValid) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  return argumentsAreValid ? NVVM_SUCCESS : NVVM_ERROR_INVALID_INPUT;
}

nvvmResult answer(std::initializer_list<std::pair<int *, int>> answers) {
  for (const auto &[place, value] : answers)
    if (place) *place = value;
  return NVVM_SUCCESS;
}

nvvmResult add(nvvmProgram program, const char *code, size_t bytes, const char *name, bool isLazy) {
  if (const nvvmResult error = validate(program, code && bytes)) return error;
  program->modules.push_back({name && *name ? name : "<unnamed>", {code, bytes}, isLazy});
  return NVVM_SUCCESS;
}

} // namespace

const char *nvvmGetErrorString(nvvmResult result) {
  constexpr const char *kNames[] = {
#define CUWEFT_NVVM_RESULT(name) #name,
#include "cuweft/nvvm_results.def"
  };
  return size_t(result) < std::size(kNames) ? kNames[result] : "NVVM_ERROR_UNKNOWN";
}

nvvmResult nvvmVersion(int *major, int *minor) { return answer({{major, 2}, {minor, 0}}); }

nvvmResult nvvmIRVersion(int *major, int *minor, int *debugMajor, int *debugMinor) {
  return answer({{major, 2}, {minor, 0}, {debugMajor, 3}, {debugMinor, 2}});
}

// Producers write for the version that they are told, and ours reads that of LLVM 7 too.
nvvmResult nvvmLLVMVersion(const char *architecture, int *major) {
  return architecture && major ? answer({{major, 7}}) : NVVM_ERROR_INVALID_INPUT;
}

nvvmResult nvvmCreateProgram(nvvmProgram *program) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  *program = new _nvvmProgram;
  return NVVM_SUCCESS;
}

nvvmResult nvvmDestroyProgram(nvvmProgram *program) {
  if (!program || !*program) return NVVM_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *code, size_t bytes,
                                  const char *name) {
  return add(program, code, bytes, name, false);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *code, size_t bytes,
                                      const char *name) {
  return add(program, code, bytes, name, true);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char **options) {
  const bool isList =
      count == 0 || (count > 0 && options && !std::count(options, options + count, nullptr));
  if (const nvvmResult error = validate(program, isList)) return error;
  return program->compile({options, options + count});
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char **options) {
  const nvvmResult result = nvvmCompileProgram(program, count, options);
  return result == NVVM_ERROR_COMPILATION ? NVVM_ERROR_INVALID_IR : result;
}

#define CUWEFT_NVVM_GETTERS(Form, text)                                                            \
  nvvmResult nvvmGet##Form##Size(nvvmProgram program, size_t *size) {                              \
    if (const nvvmResult error = validate(program, size)) return error;                            \
    *size = program->text.size() + 1;                                                              \
    return NVVM_SUCCESS;                                                                           \
  }                                                                                                \
  nvvmResult nvvmGet##Form(nvvmProgram program, char *buffer) {                                    \
    if (const nvvmResult error = validate(program, buffer)) return error;                          \
    std::memcpy(buffer, program->text.c_str(), program->text.size() + 1);                          \
    return NVVM_SUCCESS;                                                                           \
  }

CUWEFT_NVVM_GETTERS(CompiledResult, ptx)
CUWEFT_NVVM_GETTERS(ProgramLog, log)
