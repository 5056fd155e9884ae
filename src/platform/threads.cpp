#include "platform/threads.h"

#include <atomic>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>

namespace cuweft {
namespace {

std::atomic<unsigned> startedThreads = 0;

const mcontext_t &registersIn(const void *context) {
  return static_cast<const ucontext_t *>(context)->uc_mcontext;
}

} // namespace

bool startThread(const char *name, std::function<void()> work) {
  sigset_t blocked, previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  bool hasStarted = true;
  try {
    std::thread([name, work = std::move(work)] {
      pthread_setname_np(pthread_self(), name);
      work();
    }).detach();
    ++startedThreads;
  } catch (const std::exception &) {
    hasStarted = false;
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return hasStarted;
}

bool programHasOneThread() {
  // The folder has a link for each thread, and two of its own.
  const unsigned ours = startedThreads;
  struct stat tasks{};
  return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == ours + 3;
}

uint64_t systemThreadId() { return syscall(SYS_gettid); }

Cores coresOf(pid_t process) {
  Cores cores;
  if (cpu_set_t set; sched_getaffinity(process, sizeof set, &set) == 0)
    for (size_t core = 0; core < cores.size(); ++core) cores[core] = CPU_ISSET(core, &set);
  return cores;
}

void bindThisThreadTo(const Cores &cores) {
  cpu_set_t set{};
  for (size_t core = 0; core < cores.size(); ++core)
    if (cores[core]) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

std::optional<timer_t> createThreadTimer(int signal, void *value) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event.sigev_value.sival_ptr = value;
  event._sigev_un._tid = pid_t(systemThreadId());
  timer_t timer{};
  return timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 ? std::optional(timer) : std::nullopt;
}

void *interruptedInstruction(const void *context) {
#if defined(__x86_64__)
  return reinterpret_cast<void *>(registersIn(context).gregs[REG_RIP]);
#else
  return reinterpret_cast<void *>(registersIn(context).pc);
#endif
}

bool faultWasWrite(const void *context) {
#if defined(__x86_64__)
  constexpr int kWriteBit = 2;
  return registersIn(context).gregs[REG_ERR] & kWriteBit;
#else
  constexpr uint64_t kWriteBit = 1 << 6;
  auto *record = reinterpret_cast<const _aarch64_ctx *>(registersIn(context).__reserved);
  while (record->magic && record->magic != ESR_MAGIC)
    record = reinterpret_cast<const _aarch64_ctx *>(uintptr_t(record) + record->size);
  return record->magic && reinterpret_cast<const esr_context *>(record)->esr & kWriteBit;
#endif
}

} // namespace cuweft
