#include "command/process.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include "command/error.h"
#include "support/environment.h"

namespace cuweft {
namespace {

constexpr int kSignalStatus = 128;

Error cannotRun(const std::string &name, int error) {
  return Error("cannot run '{}': {}", name, std::strerror(error));
}

std::vector<char *> argumentVector(const Words &command) {
  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string &word : command) arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

struct Redirection {
  int from, to;
};

pid_t spawn(const Words &command, std::initializer_list<Redirection> redirections) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto [from, to] : redirections) posix_spawn_file_actions_adddup2(&actions, from, to);
  pid_t id = 0;
  const int error = posix_spawnp(&id, command.front().c_str(), &actions, nullptr,
                                 argumentVector(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) throw cannotRun(command.front(), error);
  return id;
}

int waitFor(pid_t id) {
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? kSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

Process::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

// The output goes to a file in memory, so the program never waits for us to read it. The input is
// a socket, since writing to one whose reader has gone need not raise SIGPIPE.
Process::Process(const Words &command) : name_(command.front()) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) throw cannotRun(name_, errno);
  const Descriptor theirs{ends[0]};
  input_.number = ends[1];
  output_.number = memfd_create("output", MFD_CLOEXEC);
  if (output_.number < 0) throw cannotRun(name_, errno);
  id_ = spawn(command, {{theirs.number, STDIN_FILENO},
                        {output_.number, STDOUT_FILENO},
                        {output_.number, STDERR_FILENO}});
}

Process::~Process() {
  if (!id_) return;
  kill(id_, SIGTERM); // Unlike SIGKILL, it lets a compiler remove its unfinished output.
  waitFor(id_);
}

Outcome Process::finish(std::string_view input) {
  while (!input.empty()) {
    const ssize_t sent = send(input_.number, input.data(), input.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) break;
    input.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  shutdown(input_.number, SHUT_WR);

  Outcome outcome{waitFor(std::exchange(id_, 0))};
  outcome.output.resize(lseek(output_.number, 0, SEEK_END));
  const ssize_t bytes = pread(output_.number, outcome.output.data(), outcome.output.size(), 0);
  outcome.output.resize(std::max<ssize_t>(bytes, 0));
  if (outcome.status > kSignalStatus)
    outcome.output += fmt::format("{}: {}\n", name_, strsignal(outcome.status - kSignalStatus));
  return outcome;
}

int runAttached(const Words &command) {
  std::fflush(nullptr);
  return waitFor(spawn(command, {}));
}

void become(const Words &command) {
  std::fflush(nullptr);
  execvp(command.front().c_str(), argumentVector(command).data());
  throw cannotRun(command.front(), errno);
}

std::optional<Path> findProgram(const std::string &name) {
  const auto isProgram = [](const Path &path) {
    return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
  };
  if (name.find('/') != std::string::npos)
    return isProgram(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  std::string_view folders = environmentValue("PATH").value_or("/usr/bin:/bin");
  while (!folders.empty()) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    if (const Path path = Path(folder) / name; isProgram(path))
      return std::filesystem::absolute(path);
    folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
  }
  return std::nullopt;
}

} // namespace cuweft
