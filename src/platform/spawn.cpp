#include "platform/spawn.h"

#include "platform/valgrind.h"

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// clone, under the name that sanitizers do not take for a fork.
extern "C" decltype(clone) __clone;

namespace cuweft {
namespace {

int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, __WALL) < 0 && errno == EINTR) continue;
  return status;
}

// Runs the work in a child that shares our memory, and has no exit signal.
void runUnseen(std::function<void()> work) {
  // Valgrind would check the child for leaks.
  if (isUnderValgrind()) return work();
  const auto enter = [](void *function) {
    std::signal(SIGCHLD, SIG_DFL);    // While it is ignored, children leave no status.
    prctl(PR_SET_PDEATHSIG, SIGKILL); // It would keep our descriptors open.
    (*static_cast<decltype(work) *>(function))();
    return 0;
  };
  std::vector<std::max_align_t> stack(4096);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child =
      __clone(enter, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | CLONE_FILES, &work);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) return work(); // Emulators have no such children.
  reap(child);
}

} // namespace

Spawn::Spawn(std::vector<std::string> command) : command_(std::move(command)) {
  posix_spawn_file_actions_init(&actions_);
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked_);
}

Spawn::Result Spawn::run(const std::function<void(pid_t)> &started) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const std::vector<char *> arguments = argumentVector(command_);

  Result result = {};
  runUnseen([&] {
    pid_t id = 0;
    result.error =
        posix_spawnp(&id, arguments[0], &actions_, &attributes, arguments.data(), environ);
    if (started) started(result.error ? 0 : id);
    if (!result.error) result.status = reap(id);
  });
  posix_spawnattr_destroy(&attributes);
  return result;
}

std::vector<char *> argumentVector(const std::vector<std::string> &command) {
  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string &word : command) arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

} // namespace cuweft
