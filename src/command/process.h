// The programs that a command runs.
#pragma once

#include <future>
#include <optional>
#include <sys/types.h>

#include "command/files.h"
#include "command/words.h"

namespace cuweft {

struct Outcome {
  int status;         // As a shell gives it: 128 and the signal's number for a crash.
  std::string output; // Both stdout and stderr.
};

struct Running {
  pid_t id = 0;
  std::future<int> status; // Its destructor waits.
};

// A running program whose output is collected. It is killed unless it is waited for.
class Process {
public:
  explicit Process(const Words &command);
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  ~Process();

  // Gives it all of its stdin, and waits for its end.
  Outcome finish(std::string_view input = {});

private:
  struct Descriptor {
    int number = -1;
    ~Descriptor();
  };

  std::string name_;
  Descriptor input_, output_;
  Running running_;
};

// Runs a program on our own stdin, stdout and stderr, and returns its status. A signal that asks us
// to end goes to the program instead, so that we can go on to report on it.
int runAttached(const Words &command);

// Replaces this process with the program.
[[noreturn]] void become(const Words &command);

// The executable file that a shell would run for this name.
std::optional<Path> findProgram(const std::string &name);

} // namespace cuweft
