// What the system tells of this process and of others.
#pragma once

#include <filesystem>
#include <string>
#include <sys/types.h>
#include <vector>

namespace cuweft {

// A link to the file that this process runs.
inline constexpr char kOwnExecutable[] = "/proc/self/exe";

// Through it, any process of the same user can open that process's descriptors by number.
std::filesystem::path descriptorFolderOf(pid_t process);

// All but the standard streams.
void closeInheritedDescriptors();

// These are empty, or 0, for a process that has gone or is another user's.
std::vector<std::string> commandOf(pid_t process);
std::vector<std::string> environmentOf(pid_t process);
pid_t parentOf(pid_t process);

} // namespace cuweft
