#include "runtime/errors.h"

#include "runtime/driver.h"
#include "support/immortal.h"
#include "support/settings.h"

#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace cuweft::runtime {
namespace {

thread_local cudaError_t lastError = cudaSuccess;
thread_local uint64_t pendingHintKey = 0;

// Each thread's first hint since it last looked, in the order that they came.
class PendingHints {
public:
  PendingHints() {
    std::atexit([] { immortal<PendingHints>().printEarliest(); });
  }

  uint64_t add(std::string hint) {
    const std::lock_guard lock(mutex_);
    hints_.emplace(++lastKey_, std::move(hint));
    return lastKey_;
  }

  void withdraw(uint64_t key) {
    const std::lock_guard lock(mutex_);
    hints_.erase(key);
  }

private:
  void printEarliest() {
    const std::lock_guard lock(mutex_);
    if (!hints_.empty()) printHint(hints_.begin()->second);
  }

  std::mutex mutex_;
  std::map<uint64_t, std::string> hints_;
  uint64_t lastKey_ = 0;
};

struct Refusals {
  std::mutex mutex;
  std::set<std::string> printed;
};

struct Description {
  cudaError_t error;
  const char *name, *text;
};

Description describe(cudaError_t error) {
  static constexpr Description kErrors[] = {
#define __CUWEFT_ERROR(name, value, text) {name, #name, text},
#include <cuweft/runtime/errors.inc>
#undef __CUWEFT_ERROR
  };
  for (const Description &description : kErrors)
    if (description.error == error) return description;
  return {error, "unrecognized error code", "unrecognized error code"};
}

} // namespace

void fail(cudaError_t error) { throw Failure{error}; }

void refuse(const char *feature) {
  Refusals &refusals = immortal<Refusals>();
  const std::lock_guard lock(refusals.mutex);
  if (refusals.printed.insert(feature).second)
    printMessage(feature + std::string(" is not supported"));
  fail(cudaErrorNotSupported);
}

cudaError_t record(cudaError_t result) {
  if (result == cudaSuccess || result == cudaErrorNotReady) return result;
  if (setting::kTool.value())
    if (void *tell = loader::findDriverSymbol("cuweftRuntimeFailed"))
      reinterpret_cast<void (*)(int, const char *)>(tell)(result, describe(result).name);
  return lastError = result;
}

void hintUnlessChecked(std::string hint) {
  if (!pendingHintKey) pendingHintKey = immortal<PendingHints>().add(std::move(hint));
}

} // namespace cuweft::runtime

using namespace cuweft::runtime;

cudaError_t cudaPeekAtLastError() {
  if (pendingHintKey) cuweft::immortal<PendingHints>().withdraw(std::exchange(pendingHintKey, 0));
  return lastError;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lastError = cudaSuccess;
  return error;
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error).name; }

const char *cudaGetErrorString(cudaError_t error) { return describe(error).text; }
