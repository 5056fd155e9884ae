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

// Only the CPU device has it.
constexpr char kFailureListener[] = "cuweftRuntimeFailed";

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

// The fault of a kernel that a call has returned, until the program shows that it has noticed.
std::atomic<cudaError_t> unreadFault = cudaSuccess;

// The CPU device gives this hint itself, as it knows the kernel, and of faults that no call
// returned.
void hintAtUnreadFault() {
  if (unreadFault && !loader::findDriverSymbol(kFailureListener))
    printHint("a kernel failed (" + std::string(describe(unreadFault).text) +
              "), and the program never read the "
              "error; pass the result of cudaDeviceSynchronize() to cudaGetErrorString()");
}

void noteFault(cudaError_t error) {
  static std::atomic<cudaError_t> last = cudaSuccess;
  [[maybe_unused]] static const int registered = std::atexit(hintAtUnreadFault);
  if (last.exchange(error) != error) unreadFault = error;
}

// The driver takes a question about an error's name as the sign that the program has read it.
cudaError_t noteRead(cudaError_t error) {
  if (!isFault(error) || !loader::someDriverIsOpen()) return error;
  const char *name = nullptr;
  driver::cuGetErrorName.attempt(error, &name);
  unreadFault = cudaSuccess;
  return error;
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
    if (void *tell = loader::findDriverSymbol(kFailureListener))
      reinterpret_cast<void (*)(int, const char *)>(tell)(result, describe(result).name);
  if (isFault(result)) noteFault(result);
  return lastError = result;
}

const char *textOf(cudaError_t error) { return describe(error).text; }

void hintUnlessChecked(std::string hint) {
  if (!pendingHintKey) pendingHintKey = immortal<PendingHints>().add(std::move(hint));
}

} // namespace cuweft::runtime

using namespace cuweft::runtime;

cudaError_t cudaPeekAtLastError() {
  if (pendingHintKey) cuweft::immortal<PendingHints>().withdraw(std::exchange(pendingHintKey, 0));
  return noteRead(lastError);
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lastError = cudaSuccess;
  return error;
}

const char *cudaGetErrorName(cudaError_t error) { return describe(noteRead(error)).name; }

const char *cudaGetErrorString(cudaError_t error) { return describe(noteRead(error)).text; }
