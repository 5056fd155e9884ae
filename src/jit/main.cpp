// cuweft-jit: compiles kernels for the CPU device, which starts it and talks to it on stdin.
#include "jit/pipeline.h"
#include "ptx/module.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <sys/resource.h>
#include <unistd.h>

namespace cuweft::jit {
namespace {

// CUWEFT_DUMP lists stages, and CUWEFT_DUMP_KERNEL narrows it to the names that contain its text.
Inspector inspectorFor(const std::string &kernel) {
  if (kernel.find(setting::kDumpKernel.value().value_or("")) == std::string::npos) return {};
  return {[](std::string_view stage) { return setting::kDump.lists(stage); },
          [kernel](std::string_view stage, const std::string &text) {
            fmt::print(stderr, "; {} of {}\n{}\n", stage, kernel, text);
          }};
}

void serve(int socket) {
  std::string source;
  std::optional<ptx::Module> module;
  for (;;) {
    std::array<std::string, 5> fields;
    for (std::string &field : fields) {
      auto received = abi::receiveField(socket);
      if (!received) return;
      field = std::move(*received);
    }
    auto &[variant, cpu, disabled, kernel, ptx] = fields;

    std::string error, object;
    try {
      Options options{.cpu = cpu};
      if (variant.size() != sizeof options.variant)
        throw Refusal("the driver is from another build of cuweft");
      std::memcpy(&options.variant, variant.data(), variant.size());
      if (!ptx.empty()) {
        module.reset();
        source = std::move(ptx);
      }
      if (!module) module = ptx::parse(source);
      options.disable(disabled);
      object = compile(*module, kernel, options, inspectorFor(kernel));
    } catch (const std::exception &failure) {
      error = failure.what();
    }
    if (rusage usage{}; setting::kLog.lists("jit") && !getrusage(RUSAGE_SELF, &usage))
      printMessage(
          fmt::format("jit: the compiler has reached a peak of {} MB", usage.ru_maxrss / 1024));
    if (!abi::sendField(socket, error) || !abi::sendField(socket, object)) return;
  }
}

} // namespace
} // namespace cuweft::jit

int main(int count, char **arguments) {
  if (count != 2 || std::string_view(arguments[1]) != "--serve") {
    cuweft::printMessage("cuweft-jit is started by the CPU device, and is not for use by hand");
    return 2;
  }
  // Leave the user's program without a child. If that fails, it has one.
  if (fork() > 0) _exit(0);
  // The program decides what Ctrl-C means, and we end when it does. We also wait for the linker,
  // whatever the program did about its own children.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  cuweft::jit::serve(STDIN_FILENO);
  _exit(0);
}
