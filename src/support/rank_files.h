// How the checker and the profiler keep the findings of MPI's ranks apart.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cuweft {

// Empty for a process that is no rank, or the only one.
using RankNumber = std::optional<unsigned>;
RankNumber ownRankNumber();

// Where this process appends its findings, given the place that the command has named for them.
std::string ownFile(std::string_view place);

// The files that ownFile has led to. If there are none, it is this process's, which does not exist.
std::map<RankNumber, std::filesystem::path> filesByRank(const std::filesystem::path &place);

// "rank 2: ", or nothing.
std::string labelOf(RankNumber rank);

// The file for a rank's report: report.json becomes report.rank2.json, unless the name tells the
// ranks apart already. As in NVIDIA's tools, %p is the process's id and %q{NAME} a variable's
// value. Throws std::runtime_error for a variable that is not set.
std::string reportName(std::string name, RankNumber rank);

// When a rank fails, mpirun ends the others. While this lives, such a one goes on to report.
class ReportingRank {
public:
  ReportingRank();
  ReportingRank(const ReportingRank &) = delete;
  ~ReportingRank();

  // Waits until the others on this machine have reported too. They must not need our program.
  void awaitOthers() const;

private:
  int jobFolder_ = -1; // Each rank holds a shared lock on it.
};

} // namespace cuweft
