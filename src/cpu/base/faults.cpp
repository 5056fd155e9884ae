#include "cpu/base/faults.h"

#include "platform/threads.h"

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <utility>

namespace cuweft::cpu {
namespace {

struct Escape;

// Initial-exec, because the first use of other thread-local storage allocates, which a signal
// handler must not.
[[gnu::tls_model("initial-exec")]] thread_local Escape *runningKernel = nullptr;

// Where a fault leads, for as long as it exists.
struct Escape {
  Escape() : outer(std::exchange(runningKernel, this)) {}
  ~Escape() { runningKernel = outer; }

  Escape *outer;
  FaultListener *listener = nullptr;
  sigjmp_buf target;
  volatile abi::Fault fault = abi::Fault::None;
};

std::atomic<bool (*)(void *, bool)> hostFaultWatcher = nullptr, explainHostFault = nullptr;

struct Signal {
  int number;
  struct sigaction programs; // The program's own action, which ours stands in front of.
};
Signal signals[] = {{SIGSEGV, {}}, {SIGBUS, {}}};

// Round to nearest, with subnormals and without traps.
class DefaultFloatingPointMode {
public:
#if defined(__x86_64__)
  DefaultFloatingPointMode() : saved_(__builtin_ia32_stmxcsr()) { __builtin_ia32_ldmxcsr(0x1f80); }
  ~DefaultFloatingPointMode() { __builtin_ia32_ldmxcsr(saved_); }
#else
  DefaultFloatingPointMode() : saved_(__builtin_arm_rsr64("fpcr")) {
    __builtin_arm_wsr64("fpcr", 0);
  }
  ~DefaultFloatingPointMode() { __builtin_arm_wsr64("fpcr", saved_); }
#endif

private:
  uint64_t saved_;
};

// A fault whose signal is blocked ends the process. Asking costs a system call, so a thread that
// blocked none at its first kernel is taken never to.
class UnblockedFaults {
public:
  UnblockedFaults() {
    static thread_local bool mayBlock = true;
    if (!mayBlock) return;
    sigset_t faults;
    sigemptyset(&faults);
    for (const Signal &signal : signals) sigaddset(&faults, signal.number);
    pthread_sigmask(SIG_UNBLOCK, &faults, &before_.emplace());
    sigandset(&faults, &faults, &*before_);
    mayBlock = !sigisemptyset(&faults);
  }
  UnblockedFaults(const UnblockedFaults &) = delete;
  ~UnblockedFaults() {
    if (before_) pthread_sigmask(SIG_SETMASK, &*before_, nullptr);
  }

private:
  std::optional<sigset_t> before_;
};

void dieOf(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void passToProgram(Signal &signal, siginfo_t *info, void *context) {
  // A handler that replaced ours may pass the signal back. The mark in the signal's own record
  // ends that circle, and is gone with it if the handler jumps out.
  constexpr int kPassedOn = -1;
  const struct sigaction action = signal.programs;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN ||
      std::exchange(info->si_errno, kPassedOn) == kPassedOn)
    return dieOf(signal.number);

  sigset_t blocked = action.sa_mask;
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&blocked, signal.number);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if (action.sa_flags & SA_RESETHAND) signal.programs = {};
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(signal.number, info, context);
  else
    action.sa_handler(signal.number);
}

void handleSignal(int number, siginfo_t *info, void *context) {
  if (const bool causedByAccess = info->si_code > 0; causedByAccess) {
    if (runningKernel && runningKernel->listener && runningKernel->listener->retriesAccess())
      return;
    if (runningKernel) raiseFault(abi::Fault::IllegalAddress);
    for (const auto mend : {hostFaultWatcher.load(), explainHostFault.load()})
      if (mend && mend(info->si_addr, faultWasWrite(context))) return;
  }
  for (Signal &signal : signals)
    if (signal.number == number) passToProgram(signal, info, context);
}

bool isOurs(const struct sigaction &action) { return action.sa_sigaction == handleSignal; }

} // namespace

void installFaultHandlers() {
  struct sigaction current{};
  sigaction(SIGSEGV, nullptr, &current);
  if (isOurs(current)) return;

  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  struct sigaction ours{};
  ours.sa_sigaction = handleSignal;
  // Not deferred, so that jumping out of the handler leaves no signal blocked.
  ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (Signal &signal : signals) {
    sigaction(signal.number, &ours, &current);
    if (!isOurs(current)) signal.programs = current;
  }
}

void onHostFault(bool (*explain)(void *address, bool isWrite)) {
  explainHostFault = explain;
  installFaultHandlers();
}

void watchHostFaults(bool (*watch)(void *address, bool isWrite)) {
  hostFaultWatcher = watch;
  installFaultHandlers();
}

abi::Fault runCatchingFaults(void (*kernelCode)(void *context), void *context,
                             FaultListener *listener) {
  const UnblockedFaults unblocked;
  const DefaultFloatingPointMode mode;
  Escape escape;
  escape.listener = listener;
  if (!sigsetjmp(escape.target, false)) kernelCode(context);
  return escape.fault;
}

void raiseFault(abi::Fault fault) {
  if (!runningKernel) std::abort();
  if (runningKernel->listener) runningKernel->listener->beforeEnd(fault);
  runningKernel->fault = fault;
  siglongjmp(runningKernel->target, 1);
}

} // namespace cuweft::cpu
