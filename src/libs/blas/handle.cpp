#include "libs/blas/handle.h"

namespace cuweft::libs::blas {
namespace {

struct StatusText {
  int status;
  const char *name, *description;
};

StatusText textOf(cublasStatus_t status) {
#define CUWEFT_ROW(name, value, description) StatusText{value, #name, description},
  for (const StatusText &text : {__CUWEFT_BLAS_STATUSES(CUWEFT_ROW)})
    if (text.status == status) return text;
  return {status, "<unknown>", "<unknown>"};
}

} // namespace

const char *statusName(cublasStatus_t status) { return textOf(status).name; }
const char *statusDescription(cublasStatus_t status) { return textOf(status).description; }

} // namespace cuweft::libs::blas
