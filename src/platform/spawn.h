// Starting a program from inside one that is not ours, whose handling of SIGCHLD may be anything.
#pragma once

#include <csignal>
#include <functional>
#include <spawn.h>
#include <string>
#include <vector>

namespace cuweft {

class Spawn {
public:
  explicit Spawn(std::vector<std::string> command);
  Spawn(const Spawn &) = delete;
  Spawn &operator=(const Spawn &) = delete;
  ~Spawn() { posix_spawn_file_actions_destroy(&actions_); }

  // What becomes of its descriptors.
  posix_spawn_file_actions_t *actions() { return &actions_; }

  // It starts with every signal blocked, rather than with those that this thread blocks.
  void blockSignals() { sigfillset(&blocked_); }

  struct Result {
    int error;  // Why it did not start, as in errno.
    int status; // As waitpid gives it.
  };

  // Runs it to its end. Neither our SIGCHLD handler nor a wait() for another child sees it.
  // `started` gets its ID, or zero. Meanwhile the calling thread takes no signals.
  Result run(const std::function<void(pid_t)> &started = {});

private:
  std::vector<std::string> command_;
  posix_spawn_file_actions_t actions_;
  sigset_t blocked_;
};

// The words as exec takes them.
std::vector<char *> argumentVector(const std::vector<std::string> &command);

} // namespace cuweft
