#include "support/rank.h"

#include "support/environment.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <span>
#include <string>
#include <unistd.h>

namespace cuweft {
namespace {

// What each launcher calls the members of a Rank.
struct Launcher {
  const char *number, *count, *localNumber, *localCount;
};
constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, // MPICH and its kin.
    {"SLURM_PROCID", "SLURM_NTASKS"}, // It gives each task cores of its own.
};

bool readNumber(const char *variable, unsigned &number) {
  const auto text = variable ? environmentValue(variable) : std::nullopt;
  return text && std::from_chars(text->begin(), text->end(), number).ptr == text->end();
}

std::string fileOf(pid_t process, const char *name) {
  return "/proc/" + std::to_string(process) + '/' + name;
}

bool isRank(pid_t process) {
  std::ifstream environment(fileOf(process, "environ"));
  for (std::string entry; std::getline(environment, entry, '\0');)
    for (const Launcher &launcher : kLaunchers)
      if (launcher.localCount && entry.starts_with(std::string(launcher.number) + '=')) return true;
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
  // Slurm sets its variables for a job's script too, which runs once.
  const bool isJobScript = environmentValue("SLURM_JOB_ID") && !environmentValue("SLURM_STEP_ID");
  for (const Launcher &launcher :
       std::span(kLaunchers).first(std::size(kLaunchers) - isJobScript)) {
    Rank rank{};
    if (!readNumber(launcher.number, rank.number) || !readNumber(launcher.count, rank.count))
      continue;
    readNumber(launcher.localNumber, rank.localNumber);
    readNumber(launcher.localCount, rank.localCount);
    rank.localCount = std::max(rank.localCount, 1U);
    return rank;
  }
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
