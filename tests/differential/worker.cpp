#include "worker.h"

#include "device.h"

#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>
#include <vector>

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuweft::differential {
namespace {

// A fresh process and cache after this many keep a long run's memory and disk bounded.
constexpr unsigned kKernelsPerProcess = 200;

// A message is its length and its bytes. A failure to send shows as a failure to receive.
void sendMessage(int socket, const std::string &message) {
  const uint64_t size = message.size();
  send(socket, &size, sizeof size, MSG_NOSIGNAL);
  if (size) send(socket, message.data(), size, MSG_NOSIGNAL);
}

std::optional<std::string> receiveMessage(int socket) {
  uint64_t size = 0;
  if (recv(socket, &size, sizeof size, MSG_WAITALL) != sizeof size) return std::nullopt;
  std::string message(size, 0);
  if (size && recv(socket, message.data(), size, MSG_WAITALL) != ssize_t(size)) return std::nullopt;
  return message;
}

void require(bool succeeded, const char *action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

} // namespace

Worker::Worker(Executor executor, std::chrono::seconds patience)
    : executor(std::move(executor)), patience(patience) {}

void Worker::start() {
  std::string folder = std::filesystem::temp_directory_path() / "cuweft-differential-XXXXXX";
  require(mkdtemp(folder.data()), "cannot make a folder for the code cache");
  cache = folder;

  // The first of two settings of a variable is the one that counts.
  std::vector<std::string> settings = executor.settings;
  settings.insert(settings.end(), {"CUWEFT_CACHE=" + folder, "CUDA_CACHE_DISABLE=1"});
  std::vector<char *> environment;
  environment.reserve(settings.size());
  for (std::string &setting : settings) environment.push_back(setting.data());
  for (char **setting = environ; *setting; ++setting) environment.push_back(*setting);
  environment.push_back(nullptr);

  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0,
          "cannot make a socket pair");
  socket = ends[0];
  std::string program = std::filesystem::read_symlink("/proc/self/exe"), option = kServeOption;
  char *arguments[] = {program.data(), option.data(), executor.driver.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  // A group of its own, so that stopping it also stops a compiler that hangs.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawn(&process, "/proc/self/exe", &actions, &attributes, arguments, environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  errno = error;
  require(error == 0, "cannot start a worker");
}

// Returns the process's wait status.
int Worker::stop() {
  if (!process) return 0;
  close(socket);
  kill(-process, SIGKILL);
  int status = 0;
  waitpid(process, &status, 0);
  std::error_code ignored;
  std::filesystem::remove_all(cache, ignored);
  process = served = 0;
  return status;
}

void Worker::submit(const std::string &ptx) {
  if (!process) start();
  sendMessage(socket, ptx);
}

Outcome Worker::collect() {
  pollfd answer{socket, POLLIN};
  if (poll(&answer, 1, std::chrono::milliseconds(patience).count()) == 0) {
    stop();
    return {"no end within " + std::to_string(patience.count()) + " s"};
  }
  const auto error = receiveMessage(socket), output = receiveMessage(socket);
  if (!error || !output) {
    const int status = stop();
    return {WIFSIGNALED(status)
                ? "the process ended with signal " + std::to_string(WTERMSIG(status))
                : "the process ended with status " + std::to_string(WEXITSTATUS(status))};
  }
  // Errors are sticky.
  if (!error->empty() || ++served == kKernelsPerProcess) stop();
  return {*error, *output};
}

int serve(const char *driver) {
  std::optional<Device> device;
  while (const auto ptx = receiveMessage(STDIN_FILENO)) {
    Outcome outcome;
    try {
      if (!device) device.emplace(driver);
      outcome.output = device->run(*ptx);
    } catch (const std::exception &error) {
      outcome.error = error.what();
    }
    sendMessage(STDIN_FILENO, outcome.error);
    sendMessage(STDIN_FILENO, outcome.output);
  }
  return 0;
}

} // namespace cuweft::differential
