#include "panel.h"

#include "kernel.h"

#include <fmt/format.h>

#include <cstring>

namespace cuweft::differential {
namespace {

constexpr unsigned kWordsShown = 4;

uint64_t digestOf(const std::string &bytes) {
  uint64_t hash = 0xcbf29ce484222325; // FNV-1a
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::string describeDifferences(const Launch &launch, const std::string &first,
                                const std::string &second) {
  std::string text;
  unsigned count = 0;
  for (unsigned word = 0; word < launch.outputBytes / 4; ++word) {
    uint32_t a = 0, b = 0;
    std::memcpy(&a, &first[4 * word], 4);
    std::memcpy(&b, &second[4 * word], 4);
    if (a == b || ++count > kWordsShown) continue;
    const unsigned block = word / launch.threads(), thread = word % launch.threads();
    text += block < launch.blocks() ? fmt::format("//   hash of block {}, thread {}", block, thread)
                                    : fmt::format("//   output at byte {}", 4 * word);
    text += fmt::format(": {:#010x} against {:#010x}\n", a, b);
  }
  return fmt::format("{} words differ\n{}", count, text);
}

} // namespace

Panel::Panel(const std::vector<Executor> &executors, std::chrono::seconds patience)
    : executors(executors) {
  for (const Executor &executor : executors) workers.emplace_back(executor, patience);
}

Verdict Panel::judge(const std::string &ptx) {
  for (Worker &worker : workers) worker.submit(ptx);
  std::vector<Outcome> outcomes;
  for (Worker &worker : workers) outcomes.push_back(worker.collect());

  for (size_t i = 0; i < outcomes.size(); ++i)
    if (!outcomes[i].error.empty()) {
      const std::string failure = executors[i].name + ": " + outcomes[i].error;
      return {failure, "// " + failure + '\n'};
    }
  for (size_t i = 1; i < outcomes.size(); ++i)
    if (outcomes[i].output != outcomes[0].output) {
      const std::string failure = executors[0].name + " against " + executors[i].name;
      return {failure,
              "// " + failure + ": " +
                  describeDifferences(*launchOf(ptx), outcomes[0].output, outcomes[i].output)};
    }
  return {.digest = digestOf(outcomes[0].output)};
}

} // namespace cuweft::differential
