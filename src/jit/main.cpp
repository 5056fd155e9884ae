// cuweft-jit: compiles kernels for the CPU device, which starts it and talks to it on stdin.
#include "jit/pipeline.h"
#include "jit/watchdog.h"
#include "platform/process.h"
#include "ptx/module.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <csignal>
#include <unistd.h>

namespace cuweft::jit {
namespace {

using abi::JitReply;
using abi::JitRequest;

// CUWEFT_DUMP lists stages, or "times" for how long each takes. CUWEFT_DUMP_KERNEL narrows it to
// the names that contain its text.
Inspector inspectorFor(std::string_view kernel) {
  using Clock = std::chrono::steady_clock;
  if (kernel.find(setting::kDumpKernel.value().value_or("")) == kernel.npos) return {};
  const auto wants = [kernel, last = Clock::now()](std::string_view stage) mutable {
    if (setting::kDump.lists("times") && stage != "assembly") {
      const std::chrono::duration<double, std::milli> time = Clock::now() - last;
      fmt::print(stderr, "; {} of {} took {:.1f} ms\n", stage, kernel, time.count());
      last = Clock::now();
    }
    return setting::kDump.lists(stage);
  };
  return {wants, [kernel](std::string_view stage, const std::string &text) {
            fmt::print(stderr, "; {} of {}\n{}\n", stage, kernel, text);
          }};
}

class Server {
public:
  JitReply answer(int socket, std::string_view message) {
    try {
      const auto request = JitRequest::unpack(message);
      if (!request) throw Refusal("the driver is from another build of cuweft");
      const auto budget = std::chrono::milliseconds(request->head.budgetMilliseconds);
      const Watchdog watchdog(socket, budget.count() ? std::optional(budget) : std::nullopt);
      return {.code = compile(*request)};
    } catch (const std::exception &failure) {
      return {JitReply::Outcome::Refused, {.remark = failure.what()}};
    }
  }

private:
  abi::KernelCode compile(const JitRequest &request) {
    Options options{request.head.variant, std::string(request.cpu)};
    options.disable(request.disabledOptimisations);
    if (request.head.job != JitRequest::Job::Prepare) {
      const bool continues = request.head.job == JitRequest::Job::Continue;
      return {.object = optimise(request.input,
                                 continues ? std::optional(request.head.loop) : std::nullopt,
                                 options, inspectorFor(request.kernel))};
    }
    if (!request.input.empty()) {
      module_.reset();
      source_ = request.input;
    }
    if (!module_) module_ = ptx::parse(source_);
    return prepare(*module_, request.kernel, options, inspectorFor(request.kernel));
  }

  std::string source_;
  std::optional<ptx::Module> module_;
};

void serve(int socket) {
  Server server;
  while (const auto message = abi::receiveMessage(socket)) {
    const JitReply reply = server.answer(socket, *message);
    if (setting::kLog.lists("jit"))
      printMessage(fmt::format("jit: the compiler has reached a peak of {} MB", peakMegabytes()));
    if (!abi::sendMessage(socket, reply.pack())) return;
  }
}

} // namespace
} // namespace cuweft::jit

int main(int count, char **arguments) {
  if (count != 2 || std::string_view(arguments[1]) != "--serve") {
    cuweft::printMessage("cuweft-jit is started by the CPU device, and is not for use by hand");
    return 2;
  }
  // Whoever reads a pipe of the program's would otherwise wait for us too.
  cuweft::closeInheritedDescriptors();
  // Leave the user's program without a child. If that fails, it has one.
  if (fork() > 0) _exit(0);
  // The program decides what Ctrl-C means, and we end when it does. It has started us with every
  // signal blocked.
  std::signal(SIGINT, SIG_IGN);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  cuweft::jit::serve(STDIN_FILENO);
  _exit(0);
}
