#include "platform/process.h"

#include <fstream>
#include <unistd.h>

namespace cuweft {
namespace {

std::filesystem::path fileOf(pid_t process, const char *name) {
  return "/proc/" + std::to_string(process) + '/' + name;
}

std::vector<std::string> entriesOf(const std::filesystem::path &path, char separator) {
  std::ifstream file(path);
  std::vector<std::string> entries;
  for (std::string entry; std::getline(file, entry, separator);) entries.push_back(entry);
  return entries;
}

} // namespace

std::filesystem::path descriptorFolderOf(pid_t process) { return fileOf(process, "fd"); }

void closeInheritedDescriptors() {
  std::vector<int> open;
  std::error_code ignored;
  for (const auto &entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
    open.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : open)
    if (descriptor > STDERR_FILENO) close(descriptor);
}

std::vector<std::string> commandOf(pid_t process) {
  return entriesOf(fileOf(process, "cmdline"), '\0');
}

std::vector<std::string> environmentOf(pid_t process) {
  return entriesOf(fileOf(process, "environ"), '\0');
}

pid_t parentOf(pid_t process) {
  for (const std::string &line : entriesOf(fileOf(process, "status"), '\n'))
    if (line.starts_with("PPid:")) return std::stoi(line.substr(sizeof "PPid:"));
  return 0;
}

} // namespace cuweft
