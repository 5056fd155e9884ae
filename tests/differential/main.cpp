// The differential tester: random kernels must give the same output on every executor.
#include "device.h"
#include "kernel.h"
#include "panel.h"
#include "shrink.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>

namespace cuweft::differential {
namespace {

constexpr char kUsage[] = R"(usage: differential [OPTIONS]
  --seed N          the first seed (1)
  --count N         how many kernels (100)
  --jobs N          kernels at a time (the cores, over the number of executors)
  --executors LIST  from these, separated by commas (thread, first, warp and any gpu)
                      thread   the thread executor
                      first    the warp executor's first tier
                      warp     its optimised code
                      both     a change from the one to the other in mid-grid
                      calls    the same, with no function inlined
                      gpu      NVIDIA's driver; gpu-O0 turns its optimiser off
  --driver FILE     cuweft's libcuda.so.1 (that of this build)
  --timeout N       seconds after which a kernel counts as hanging (30)
  --failures N      stop after this many (1)
  --no-shrink       only name the seeds that fail
  --digests FILE    write a digest of each output, to compare with another machine's by diff
  --replay FILE     run one reproducer
  --print           print the kernels and run nothing
)";

constexpr char kGpuDriver[] = "libcuda.so.1";

struct Options {
  uint64_t seed = 1, count = 100, jobs = 0, timeout = 30, failures = 1;
  std::string executors, driver = CUWEFT_DRIVER_PATH, digests, replay;
  bool shrinks = true, prints = false;
};

Options parseOptions(const std::vector<std::string> &words) {
  Options options;
  const std::map<std::string, uint64_t *> numbers = {{"--seed", &options.seed},
                                                     {"--count", &options.count},
                                                     {"--jobs", &options.jobs},
                                                     {"--timeout", &options.timeout},
                                                     {"--failures", &options.failures}};
  const std::map<std::string, std::string *> texts = {{"--executors", &options.executors},
                                                      {"--driver", &options.driver},
                                                      {"--digests", &options.digests},
                                                      {"--replay", &options.replay}};
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string &name = *word;
    if (name == "--no-shrink") {
      options.shrinks = false;
    } else if (name == "--print") {
      options.prints = true;
    } else if (!numbers.contains(name) && !texts.contains(name)) {
      throw std::invalid_argument(fmt::format("unknown option {}\n{}", name, kUsage));
    } else if (++word == words.end()) {
      throw std::invalid_argument(name + " needs a value");
    } else if (texts.contains(name)) {
      *texts.at(name) = *word;
    } else {
      const char *end = word->data() + word->size();
      const auto [stop, error] = std::from_chars(word->data(), end, *numbers.at(name));
      if (error != std::errc() || stop != end)
        throw std::invalid_argument(fmt::format("{} needs a whole number, not '{}'", name, *word));
    }
  }
  return options;
}

// A libcuda may be installed on a machine that has no GPU, or be our own.
bool hasGpu() {
  return std::filesystem::exists("/dev/nvidiactl") || std::filesystem::exists("/dev/dxg");
}

std::vector<Executor> chooseExecutors(const Options &options) {
  const std::string warp = "CUWEFT_EXECUTOR=warp", &ours = options.driver;
  const Executor known[] = {
      {"thread", {"CUWEFT_EXECUTOR=thread"}, ours},
      {"first", {warp, "CUWEFT_TIER=first"}, ours},
      {"warp", {warp, "CUWEFT_TIER=optimised"}, ours},
      {"both", {warp, "CUWEFT_TIER=both"}, ours},
      {"calls", {warp, "CUWEFT_TIER=both", "CUWEFT_DISABLE=inlining"}, ours},
      {"gpu", {}, kGpuDriver},
      {kUnoptimisedGpu, {std::string("CUWEFT_EXECUTOR=") + kUnoptimisedGpu}, kGpuDriver},
  };
  std::istringstream names(!options.executors.empty() ? options.executors
                           : hasGpu()                 ? "thread,first,warp,gpu"
                                                      : "thread,first,warp");
  std::vector<Executor> executors;
  for (std::string name; std::getline(names, name, ',');) {
    const Executor *executor = std::ranges::find(known, name, &Executor::name);
    if (executor == std::end(known))
      throw std::invalid_argument("no executor is called '" + name + "'");
    executors.push_back(*executor);
  }
  return executors;
}

class Campaign {
public:
  explicit Campaign(const Options &options)
      : options(options), executors(chooseExecutors(options)) {}

  bool replay() const {
    std::ifstream file(options.replay);
    if (!file) throw std::runtime_error("cannot read " + options.replay);
    const Verdict verdict = makePanel().judge({std::istreambuf_iterator<char>(file), {}});
    fmt::print("{}", verdict.failure.empty() ? fmt::format("agreed on {:016x}\n", verdict.digest)
                                             : verdict.details);
    return verdict.failure.empty();
  }

  bool run() {
    const uint64_t share = std::thread::hardware_concurrency() / executors.size();
    std::vector<std::jthread> jobs;
    while (jobs.size() < (options.jobs ? options.jobs : std::max<uint64_t>(share, 1)))
      jobs.emplace_back([&] { work(); });
    jobs.clear();
    fmt::print("{} kernels agreed, {} failed\n", digests.size(), failures.load());
    if (!options.digests.empty()) writeDigests();
    return failures == 0;
  }

private:
  Panel makePanel() const { return {executors, std::chrono::seconds(options.timeout)}; }

  void work() {
    Panel panel = makePanel();
    for (uint64_t number = 0;
         failures < options.failures && (number = started++) < options.count;) {
      const Kernel kernel = generateKernel(options.seed + number);
      const Verdict verdict = panel.judge(toPtx(kernel));
      if (verdict.failure.empty()) {
        const std::scoped_lock lock(mutex);
        digests[kernel.seed] = verdict.digest;
      } else {
        ++failures;
        report(panel, kernel, verdict.failure);
      }
    }
  }

  void report(Panel &panel, const Kernel &kernel, const std::string &failure) const {
    fmt::print("seed {} fails: {}\n", kernel.seed, failure);
    std::fflush(stdout);
    if (!options.shrinks) return;
    const std::string ptx = toPtx(shrink(kernel, [&](const Kernel &smaller) {
      return panel.judge(toPtx(smaller)).failure == failure;
    }));
    const std::string reproducer = ptx + panel.judge(ptx).details;
    const std::string path = fmt::format("differential-{}.ptx", kernel.seed);
    const bool saved = bool(std::ofstream(path) << reproducer << std::flush);
    fmt::print("{}{} {}\n", reproducer, saved ? "To run it again: --replay" : "Could not write",
               path);
    std::fflush(stdout);
  }

  void writeDigests() const {
    std::ofstream file(options.digests);
    for (const auto &[seed, digest] : digests) file << fmt::format("{} {:016x}\n", seed, digest);
    if (!file.flush()) throw std::runtime_error("cannot write " + options.digests);
  }

  const Options &options;
  const std::vector<Executor> executors;
  std::atomic<uint64_t> started = 0, failures = 0;
  std::mutex mutex;
  std::map<uint64_t, uint64_t> digests;
};

int run(const std::vector<std::string> &words) {
  if (words.size() == 2 && words[0] == kServeOption) return serve(words[1].c_str());
  if (words.size() == 1 && words[0] == "--help") return fmt::print("{}", kUsage), 0;
  const Options options = parseOptions(words);
  if (options.prints) {
    for (uint64_t number = 0; number < options.count; ++number)
      fmt::print("{}", toPtx(generateKernel(options.seed + number)));
    return 0;
  }
  Campaign campaign(options);
  return (options.replay.empty() ? campaign.run() : campaign.replay()) ? 0 : 1;
}

} // namespace
} // namespace cuweft::differential

int main(int argc, char **argv) {
  try {
    return cuweft::differential::run({argv + 1, argv + argc});
  } catch (const std::exception &error) {
    fmt::print(stderr, "differential: {}\n", error.what());
    return 2;
  }
}
