#include "support/rank_files.h"

#include "support/environment.h"
#include "support/rank.h"

#include <fmt/core.h>

#include <csignal>
#include <fcntl.h>
#include <stdexcept>
#include <sys/file.h>
#include <unistd.h>

namespace cuweft {
namespace {

using std::filesystem::path;

constexpr char kRankMark[] = ".rank";

std::string suffixOf(RankNumber rank) { return rank ? kRankMark + std::to_string(*rank) : ""; }

std::string finalDigitsOf(const std::string &text) {
  return text.substr(text.find_last_not_of("0123456789") + 1);
}

} // namespace

RankNumber ownRankNumber() {
  const auto rank = thisRank();
  return rank && rank->count > 1 ? RankNumber(rank->number) : std::nullopt;
}

std::string ownFile(std::string_view place) {
  return std::string(place) + suffixOf(ownRankNumber());
}

std::map<RankNumber, path> filesByRank(const path &place) {
  std::map<RankNumber, path> files;
  const std::string name = place.filename();
  for (const path &file : std::filesystem::directory_iterator(place.parent_path()))
    if (file.filename() == name)
      files[std::nullopt] = file;
    else if (file.filename().string().starts_with(name + kRankMark))
      files[std::stoul(finalDigitsOf(file))] = file;
  if (files.empty()) files[ownRankNumber()] = ownFile(place.string());
  return files;
}

std::string labelOf(RankNumber rank) { return rank ? "rank " + std::to_string(*rank) + ": " : ""; }

std::string reportName(std::string name, RankNumber rank) {
  const std::string number = rank ? std::to_string(*rank) : "";
  bool isUnique = !rank;
  for (size_t at = 0; (at = name.find('%', at)) != name.npos;) {
    std::string value = "%";
    size_t end = at + 1;
    if (name.compare(at, 2, "%p") == 0) {
      value = std::to_string(getpid());
      end = at + 2;
      isUnique |= rank == ownRankNumber();
    } else if (name.compare(at, 3, "%q{") == 0 && name.find('}', at) != name.npos) {
      end = name.find('}', at) + 1;
      const std::string variable = name.substr(at + 3, end - at - 4);
      value = environmentValue(variable.c_str()).value_or("");
      if (value.empty())
        throw std::runtime_error(fmt::format("'{}' needs {} to be set", name, variable));
      isUnique |= rank == ownRankNumber() && value == number;
    }
    name.replace(at, end - at, value);
    at += value.size();
  }
  path file = name;
  // A script may have put the number there. A device or a pipe is for all to share.
  if (std::error_code ignored; isUnique || finalDigitsOf(file.stem()) == number ||
                               is_other(file, ignored) || name.starts_with("/dev/std"))
    return name;
  return file.replace_filename(file.stem().string() + suffixOf(rank) + file.extension().string());
}

ReportingRank::ReportingRank() {
  if (!ownRankNumber()) return;
  // mpirun signals the program too. Unlike SIG_IGN, a handler is not inherited.
  std::signal(SIGTERM, [](int) {});
  const std::string folder(environmentValue("PMIX_SERVER_TMPDIR").value_or(""));
  jobFolder_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  flock(jobFolder_, LOCK_SH);
}

ReportingRank::~ReportingRank() {
  if (jobFolder_ >= 0) close(jobFolder_);
}

void ReportingRank::awaitOthers() const {
  flock(jobFolder_, LOCK_UN);
  flock(jobFolder_, LOCK_EX);
}

} // namespace cuweft
