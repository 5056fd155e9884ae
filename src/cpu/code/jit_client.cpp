#include "cpu/code/jit_client.h"

#include "platform/descriptor.h"
#include "platform/spawn.h"
#include "support/cache_folder.h"
#include "support/demangle.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

#include <fmt/format.h>

#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>
#include <utility>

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

std::string adviceOnCrash() {
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    return fmt::format("it may need more than the {} MB of `ulimit -v`", limit.rlim_cur >> 20);
  return "please report this";
}

// A running JIT. It ends when its socket closes.
class Connection {
public:
  abi::KernelCode ask(abi::JitRequest request, bool isAwaited) {
    using Outcome = abi::JitReply::Outcome;
    const std::scoped_lock lock(mutex_);
    if (hasEnded()) disconnect();
    if (socket_ < 0) start();
    if (request.head.job == abi::JitRequest::Job::Prepare) {
      const std::string digest = digestOf(request.input);
      if (std::exchange(lastPtxDigest_, digest) == digest) request.input = {};
    }
    const bool sent = abi::sendMessage(socket_, request.pack());
    if (sent && isAwaited && !hearsWithin(kLongWait)) announceLongWait(request.kernel);

    const auto message = sent ? abi::receiveMessage(socket_) : std::nullopt;
    auto reply = message ? abi::JitReply::unpack(*message) : std::nullopt;
    if (!reply || reply->outcome == Outcome::OverBudget) disconnect();
    if (!reply) throw JitCrash("the JIT ended without an answer; " + adviceOnCrash());
    if (reply->outcome == Outcome::OverBudget) throw JitOverBudget("it takes too long to compile");
    if (reply->outcome == Outcome::Refused) throw JitError(reply->code.remark);
    return std::move(reply->code);
  }

  void disconnect() {
    if (socket_ >= 0) close(socket_);
    socket_ = -1;
    lastPtxDigest_.clear();
  }

private:
  bool hearsWithin(std::chrono::milliseconds time) const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + time;
    pollfd jit{.fd = socket_, .events = POLLIN};
    while (poll(&jit, 1, time.count()) < 0 && errno == EINTR && time.count() > 0)
      time = std::max(std::chrono::ceil<decltype(time)>(end - Clock::now()), time.zero());
    return jit.revents;
  }

  // An idle JIT is the first that a system short of memory kills.
  bool hasEnded() const { return hearsWithin({}); }

  void start() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) fail(errno);
    for (int &end : ends) end = movedPastStandardStreams(end);
    Spawn jit({jitPath(), "--serve"});
    jit.blockSignals();
    posix_spawn_file_actions_adddup2(jit.actions(), ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(jit.actions(), STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (fcntl(STDERR_FILENO, F_GETFD) < 0)
      posix_spawn_file_actions_adddup2(jit.actions(), STDOUT_FILENO, STDERR_FILENO);
    const int error = jit.run().error; // It forks and ends at once.
    close(ends[1]);
    socket_ = ends[0];
    if (error) fail(error);
  }

  [[noreturn]] void fail(int error) {
    disconnect();
    throw JitError(fmt::format("cannot start {}: {}", jitPath(), std::strerror(error)));
  }

  std::mutex mutex_;
  int socket_ = -1;
  std::string lastPtxDigest_;
};

// The first page of a program or library has its build ID, and the sizes of its parts.
std::string buildOf(const std::string &path) {
  std::string page(4096, '\0');
  std::ifstream(path, std::ios::binary).read(page.data(), page.size());
  return digestOf(page);
}

} // namespace

abi::KernelCode askJit(Jit jit, const abi::JitRequest &request) {
  using Connections = std::array<Connection, 2>;
  static Connections *connections = [] {
    pthread_atfork(nullptr, nullptr, [] {
      for (Connection &connection : *connections) connection.disconnect();
      connections = new Connections;
    });
    return new Connections;
  }();
  return (*connections)[size_t(jit)].ask(request, jit == Jit::Foreground);
}

void announceLongWait(std::string_view kernel) {
  if (isatty(STDERR_FILENO))
    printMessage(fmt::format("compiling {} for the CPU", kernelName(std::string(kernel))));
}

const std::string &jitIdentity() {
  static const auto *identity = new std::string(buildOf(jitPath()) + buildOf(CUWEFT_LLVM_LIBRARY));
  return *identity;
}

} // namespace cuweft::cpu
