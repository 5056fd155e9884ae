#include "support/rank.h"

#include "support/environment.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <string>
#include <unistd.h>

namespace cuweft {
namespace {

constexpr char kRankVariable[] = "OMPI_COMM_WORLD_RANK";

bool readNumber(const char *variable, unsigned &number) {
  const auto text = environmentValue(variable);
  return text && std::from_chars(text->begin(), text->end(), number).ptr == text->end();
}

std::string fileOf(pid_t process, const char *name) {
  return "/proc/" + std::to_string(process) + '/' + name;
}

bool isRank(pid_t process) {
  std::ifstream environment(fileOf(process, "environ"));
  for (std::string entry; std::getline(environment, entry, '\0');)
    if (entry.starts_with(std::string(kRankVariable) + '=')) return true;
  return false;
}

pid_t parentOf(pid_t process) {
  std::ifstream status(fileOf(process, "status"));
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("PPid:")) return std::stoi(line.substr(sizeof "PPid:"));
  return 0;
}

} // namespace

unsigned Rank::shareOf(unsigned cores) const {
  return std::max(1U, cores / localCount + (localNumber < cores % localCount));
}

std::optional<Rank> thisRank() {
  Rank rank{};
  if (readNumber(kRankVariable, rank.number) && readNumber("OMPI_COMM_WORLD_SIZE", rank.count) &&
      readNumber("OMPI_COMM_WORLD_LOCAL_RANK", rank.localNumber) &&
      readNumber("OMPI_COMM_WORLD_LOCAL_SIZE", rank.localCount) && rank.localCount)
    return rank;
  return std::nullopt;
}

cpu_set_t coresOfJob() {
  // A rank may be started through a script, or one of our own tools.
  pid_t launcher = getppid();
  while (launcher && isRank(launcher)) launcher = parentOf(launcher);
  cpu_set_t own{}, launchers{};
  sched_getaffinity(0, sizeof own, &own);
  sched_getaffinity(launcher, sizeof launchers, &launchers);
  CPU_OR(&own, &own, &launchers);
  return own;
}

} // namespace cuweft
