#include "command/process.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/error.h"
#include "platform/descriptor.h"
#include "platform/spawn.h"
#include "support/environment.h"

namespace cuweft {
namespace {

using namespace std::chrono_literals;

constexpr int kSignalStatus = 128;

Error cannotRun(const std::string &name, int error) {
  return Error("cannot run '{}': {}", name, std::strerror(error));
}

struct Redirection {
  int from, to;
};

// A thread of its own waits for it, so that the caller may go on, and still takes signals.
Running start(const Words &command, const std::vector<Redirection> &redirections) {
  std::promise<pid_t> started;
  std::future<pid_t> id = started.get_future();
  auto end = std::async(std::launch::async, [=, started = std::move(started)]() mutable {
    Spawn spawn(command);
    for (const auto [from, to] : redirections)
      posix_spawn_file_actions_adddup2(spawn.actions(), from, to);
    const auto [error, status] = spawn.run([&](pid_t child) { started.set_value(child); });
    if (error) throw cannotRun(command.front(), error);
    return WIFSIGNALED(status) ? kSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
  });
  Running running = {id.get(), std::move(end)};
  if (!running.id) running.status.get(); // It throws.
  return running;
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
  output_.number = createMemoryFile("output");
  if (output_.number < 0) throw cannotRun(name_, errno);
  running_ = start(command, {{theirs.number, STDIN_FILENO},
                             {output_.number, STDOUT_FILENO},
                             {output_.number, STDERR_FILENO}});
}

Process::~Process() {
  // Unlike SIGKILL, it lets a compiler remove its unfinished output.
  if (running_.status.valid() && running_.status.wait_for(0s) != std::future_status::ready)
    kill(running_.id, SIGTERM);
}

Outcome Process::finish(std::string_view input) {
  while (!input.empty()) {
    const ssize_t sent = send(input_.number, input.data(), input.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) break;
    input.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  shutdown(input_.number, SHUT_WR);

  Outcome outcome{running_.status.get()};
  outcome.output.resize(lseek(output_.number, 0, SEEK_END));
  const ssize_t bytes = pread(output_.number, outcome.output.data(), outcome.output.size(), 0);
  outcome.output.resize(std::max<ssize_t>(bytes, 0));
  if (outcome.status > kSignalStatus)
    outcome.output += fmt::format("{}: {}\n", name_, strsignal(outcome.status - kSignalStatus));
  return outcome;
}

int runAttached(const Words &command) {
  std::fflush(nullptr);
  // Unlike SIG_IGN, a handler is not inherited. The terminal sends Ctrl-C to the program itself.
  static std::atomic<pid_t> running;
  const auto passOn = [](int signal) {
    if (const pid_t id = running; id && signal != SIGINT) kill(id, signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, passOn) == SIG_IGN) std::signal(signal, SIG_IGN);
  Running program = start(command, {});
  running = program.id;
  const int status = program.status.get();
  running = 0;
  if (std::signal(SIGINT, SIG_DFL) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
  return status;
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
  for (const Path folder : environmentValue("PATH") ? pathList("PATH") : Words{"/usr/bin", "/bin"})
    if (isProgram(folder / name)) return std::filesystem::absolute(folder / name);
  return std::nullopt;
}

} // namespace cuweft
