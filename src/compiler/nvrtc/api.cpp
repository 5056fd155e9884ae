// NVRTC's entry points.
#include <algorithm>
#include <cstring>

#include "command/toolkit.h"
#include "compiler/architecture.h"
#include "compiler/nvrtc/program.h"

using namespace cuweft::compiler;

struct _nvrtcProgram : RuntimeProgram {
  int (*flowCallback)(void *, void *) = nullptr;
  void *payload = nullptr;

  bool isCancelled() const { return flowCallback && flowCallback(payload, nullptr) == 1; }
};

namespace {

using Text = std::string RuntimeProgram::*;

nvrtcResult validate(nvrtcProgram program, bool argumentsAreValid) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  return argumentsAreValid ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

bool isList(int count, const char *const *texts) {
  return count == 0 ||
         (count > 0 && texts && std::find(texts, texts + count, nullptr) == texts + count);
}

// A null `text` is a form that we never make.
nvrtcResult getSize(nvrtcProgram program, Text text, size_t *size) {
  if (const nvrtcResult error = validate(program, size)) return error;
  *size = text ? (program->*text).size() + 1 : 0;
  return NVRTC_SUCCESS;
}

nvrtcResult getText(nvrtcProgram program, Text text, char *buffer) {
  if (const nvrtcResult error = validate(program, buffer)) return error;
  if (text) std::memcpy(buffer, (program->*text).c_str(), (program->*text).size() + 1);
  return NVRTC_SUCCESS;
}

} // namespace

const char *nvrtcGetErrorString(nvrtcResult result) {
  constexpr const char *kNames[] = {
#define CUWEFT_NVRTC_RESULT(name) #name,
#include "cuweft/nvrtc_results.def"
  };
  return size_t(result) < std::size(kNames) ? kNames[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = cuweft::kCudaMajor;
  *minor = cuweft::kCudaMinor;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  if (!count) return NVRTC_ERROR_INVALID_INPUT;
  *count = int(namedArchitectures().size());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
  if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(namedArchitectures(), architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *includeNames) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || !isList(headerCount, headers) || !isList(headerCount, includeNames))
    return NVRTC_ERROR_INVALID_INPUT;
  *program = new _nvrtcProgram{{name && *name ? name : "default_program", source}};
  for (int at = 0; at < headerCount; ++at)
    (*program)->headers.emplace(includeNames[at], headers[at]);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char *const *options) {
  if (const nvrtcResult error = validate(program, isList(optionCount, options))) return error;
  if (program->isCancelled()) return NVRTC_ERROR_CANCELLED;
  const nvrtcResult result = program->compile({options, options + optionCount});
  return program->isCancelled() ? NVRTC_ERROR_CANCELLED : result;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *),
                                 void *payload) {
  if (const nvrtcResult error = validate(program, callback)) return error;
  program->flowCallback = callback;
  program->payload = payload;
  return NVRTC_SUCCESS;
}

#define CUWEFT_NVRTC_GETTERS(Form, text)                                                           \
  nvrtcResult nvrtcGet##Form##Size(nvrtcProgram program, size_t *size) {                           \
    return getSize(program, text, size);                                                           \
  }                                                                                                \
  nvrtcResult nvrtcGet##Form(nvrtcProgram program, char *buffer) {                                 \
    return getText(program, text, buffer);                                                         \
  }

CUWEFT_NVRTC_GETTERS(ProgramLog, &RuntimeProgram::log)
CUWEFT_NVRTC_GETTERS(PTX, &RuntimeProgram::ptx)
CUWEFT_NVRTC_GETTERS(CUBIN, &RuntimeProgram::ptx)
CUWEFT_NVRTC_GETTERS(LTOIR, &RuntimeProgram::ptx)
CUWEFT_NVRTC_GETTERS(OptiXIR, nullptr)

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  if (const nvrtcResult error = validate(program, expression)) return error;
  if (program->attempted) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->loweredNames.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression,
                                const char **lowered) {
  if (const nvrtcResult error = validate(program, expression && lowered)) return error;
  if (program->ptx.empty()) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto found = program->loweredNames.find(expression);
  if (found == program->loweredNames.end() || found->second.empty())
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *lowered = found->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) {
  return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}
