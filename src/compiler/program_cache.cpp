// An entry is a folder named by a hash of the request. It holds the program, and a manifest of the
// files that went into it. Both are renamed into place under a lock, the manifest last.
#include "compiler/program_cache.h"

#include <fcntl.h>
#include <set>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "command/error.h"
#include "command/toolkit.h"
#include "compiler/build.h"
#include "platform/process.h"
#include "support/cache_folder.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifestHeading = "cuweft program manifest 1\n";
constexpr char kManifestName[] = ".manifest";
constexpr size_t kMaxEntries = 200;
// With less than this free, a build would be likely to fail there.
constexpr uintmax_t kLeastFreeBytes = 64 << 20;
// An entry that was used so recently may be about to run.
constexpr std::chrono::minutes kInUse{10};

// The variables that change what a command line builds.
constexpr const char *kBuildVariables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",  "NVCC_CCBIN",   "CUWEFT_LLVM", "CPATH",
    "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
};

// A file that is rewritten within one tick of its clock keeps its times. So the contents count
// too, but for the large and the many that belong to the system.
std::string stampOf(const Path &file) {
  constexpr off_t kMaxHashedBytes = 1 << 18;
  struct stat status;
  if (stat(file.c_str(), &status)) return "absent";
  const bool hashed = status.st_size <= kMaxHashedBytes && !file.string().starts_with("/usr/") &&
                      S_ISREG(status.st_mode) && access(file.c_str(), R_OK) == 0;
  if (hashed) return digestOf(readFile(file));
  return fmt::format("{}:{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string manifestLine(const Path &file) {
  return fmt::format("{} {}\n", stampOf(file), file.string());
}

bool isCurrent(const Path &manifest) {
  if (access(manifest.c_str(), R_OK)) return false;
  const std::string text = readFile(manifest);
  if (!text.starts_with(kManifestHeading) || !text.ends_with("\nend\n")) return false;
  std::string_view lines = std::string_view(text).substr(kManifestHeading.size());
  while (lines != "end\n") {
    const std::string_view line = lines.substr(0, lines.find('\n') + 1);
    const size_t space = line.find(' ');
    if (space == std::string_view::npos ||
        line != manifestLine(line.substr(space + 1, line.size() - space - 2)))
      return false;
    lines.remove_prefix(line.size());
  }
  return true;
}

// What goes into a program besides the files that the compilers and the linker read. A library that
// is absent counts too, since it would be found before the one that was.
std::vector<Path> toolsAndLibraries(const Options &options) {
  std::vector<Path> files = {fs::canonical(kOwnExecutable), llvmTool("clang++"),
                             toolkitPath(toolkit::kCompilerPasses),
                             toolkitPath(toolkit::kLibdevice)};
  Words folders = pathList("LIBRARY_PATH");
  for (const std::string &flag : options.libraryFolders) folders.push_back(flag.substr(2));
  for (const Path folder : folders)
    for (const std::string &library : options.libraries)
      for (const char *extension : {".a", ".so"})
        files.push_back(folder / ("lib" + library.substr(2) + extension));
  files.insert(files.end(), options.optionFiles.begin(), options.optionFiles.end());
  return files;
}

std::string entryName(const Words &arguments) {
  std::string request = joinWords(Words{toolkitRoot(), fs::current_path()} + arguments);
  for (const char *variable : kBuildVariables)
    request += fmt::format("\n{}", environmentValue(variable).value_or(""));
  return digestOf(request);
}

std::optional<Path> openCache() {
  const auto root = cacheRoot();
  auto folder = root && openCacheFolder(*root) ? openCacheFolder(*root / "programs") : std::nullopt;
  struct statvfs disk{};
  if (!folder || access(folder->c_str(), W_OK) || statvfs(folder->c_str(), &disk) ||
      disk.f_flag & ST_NOEXEC || (disk.f_blocks && disk.f_bavail * disk.f_frsize < kLeastFreeBytes))
    return std::nullopt;
  return folder;
}

void trim(const Path &cache) {
  std::error_code ignored;
  std::vector<CacheEntry> idle;
  size_t room = kMaxEntries;
  for (const auto &entry : fs::directory_iterator(cache, ignored))
    if (const auto used = entry.last_write_time(ignored);
        used < fs::file_time_type::clock::now() - kInUse)
      idle.push_back({used, 1, entry});
    else
      room -= room > 0;
  evictOldest(std::move(idle), room);
}

class FolderLock {
public:
  explicit FolderLock(const Path &folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  FolderLock(const FolderLock &) = delete;
  FolderLock &operator=(const FolderLock &) = delete;
  ~FolderLock() { close(descriptor_); }

private:
  int descriptor_;
};

void buildEntry(Options options, const Path &program) {
  const Path manifest = program.parent_path() / kManifestName;
  // The scratch folders of builds that were killed.
  std::error_code ignored;
  for (const auto &entry : fs::directory_iterator(program.parent_path()))
    if (entry.is_directory(ignored)) fs::remove_all(entry, ignored);
  const ScratchFolder scratch(program.parent_path());
  options.output = scratch.path() / "program";
  writeFile(scratch.path() / "start", {});
  const auto start = fs::last_write_time(scratch.path() / "start");

  std::vector<Path> files = toolsAndLibraries(options);
  build(options, &files);
  fs::remove(manifest);
  fs::rename(options.output, program);

  std::string text(kManifestHeading);
  for (const Path &file : std::set(files.begin(), files.end())) {
    // The compiler may have read what was there before an edit during the build.
    std::error_code absent;
    if (fs::last_write_time(file, absent) > start) return;
    text += manifestLine(file);
  }
  writeFile(scratch.path() / kManifestName, text + manifestLine(program) + "end\n");
  fs::rename(scratch.path() / kManifestName, manifest);
}

} // namespace

CachedProgram::CachedProgram(const Words &arguments) {
  Options options = parseCommandLine(arguments);
  if (options.goal != Goal::Program || options.shared || options.dryRun || !options.output.empty())
    throw Error("these flags do not build a program to run: give them to 'cuweft cc'");
  const Path name = options.inputs.empty() ? Path("program") : options.inputs.front().path.stem();

  const auto cache = openCache();
  if (!cache) {
    options.output = path_ = temporary_.emplace().path() / name;
    build(options);
    return;
  }
  const Path entry = *cache / entryName(arguments);
  path_ = entry / name;
  if (fs::create_directory(entry)) trim(*cache);
  const FolderLock lock(entry);
  fs::last_write_time(entry, fs::file_time_type::clock::now());
  if (!isCurrent(entry / kManifestName)) buildEntry(options, path_);
}

} // namespace cuweft::compiler
