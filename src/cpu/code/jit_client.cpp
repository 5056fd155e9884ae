#include "cpu/code/jit_client.h"

#include "support/toolkit.h"

#include <fmt/format.h>

#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuweft::cpu {
namespace {

// The JIT lies beside the driver that this code is part of.
const std::string &jitPath() {
  static const auto *path = [] {
    namespace fs = std::filesystem;
    Dl_info self{};
    dladdr(reinterpret_cast<void *>(&jitPath), &self);
    std::error_code ignored;
    const fs::path folder = fs::canonical(self.dli_fname, ignored).parent_path();
    return new std::string(folder / fs::path(toolkit::kJitProgram).filename());
  }();
  return *path;
}

// A running JIT. It ends when its socket closes.
class Connection {
public:
  std::string compile(const JitRequest &request) {
    const std::scoped_lock lock(mutex_);
    if (socket_ < 0) start();
    bool sent = true;
    for (const std::string_view field : request.settings())
      sent = sent && abi::sendField(socket_, field);
    sent = sent && abi::sendField(socket_, request.ptxDigest == lastPtxDigest_ ? "" : request.ptx);
    lastPtxDigest_ = request.ptxDigest;

    const auto error = sent ? abi::receiveField(socket_) : std::nullopt;
    auto object = error ? abi::receiveField(socket_) : std::nullopt;
    if (!object) {
      disconnect();
      throw JitCrash("the JIT ended without an answer; please report this");
    }
    if (!error->empty()) throw JitError(*error);
    return std::move(*object);
  }

  void disconnect() {
    if (socket_ >= 0) close(socket_);
    socket_ = -1;
    lastPtxDigest_.clear();
  }

private:
  void start() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) fail(errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const char *arguments[] = {jitPath().c_str(), "--serve", nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0], &actions, nullptr,
                                  const_cast<char **>(arguments), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (error) fail(error);
    // The child forks and ends at once, so that a program that waits for its children never
    // waits for the JIT.
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  [[noreturn]] void fail(int error) {
    disconnect();
    throw JitError(fmt::format("cannot start {}: {}", jitPath(), std::strerror(error)));
  }

  std::mutex mutex_;
  int socket_ = -1;
  std::string lastPtxDigest_;
};

} // namespace

std::string compileKernel(const JitRequest &request) {
  static Connection *connection = [] {
    pthread_atfork(nullptr, nullptr, [] {
      connection->disconnect();
      connection = new Connection;
    });
    return new Connection;
  }();
  return connection->compile(request);
}

const std::string &jitIdentity() {
  static const auto *identity = [] {
    struct stat file{};
    stat(jitPath().c_str(), &file);
    return new std::string(
        fmt::format("{} {}.{}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec));
  }();
  return *identity;
}

} // namespace cuweft::cpu
