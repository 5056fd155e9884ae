#include "support/rank.h"

#include "platform/process.h"
#include "support/environment.h"

#include <algorithm>
#include <charconv>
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

bool isRank(pid_t process) {
  for (const std::string &entry : environmentOf(process))
    for (const Launcher &launcher : kLaunchers)
      if (launcher.localCount && entry.starts_with(std::string(launcher.number) + '=')) return true;
  return false;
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

Cores coresOfJob() {
  // A rank may be started through a script, or one of our own tools.
  pid_t launcher = getppid();
  while (launcher && isRank(launcher)) launcher = parentOf(launcher);
  return coresOf() | coresOf(launcher);
}

} // namespace cuweft
