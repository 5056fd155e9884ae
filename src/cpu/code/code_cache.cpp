#include "cpu/code/code_cache.h"

#include "support/settings.h"
#include "support/size.h"

#include <fmt/format.h>

#include <algorithm>
#include <fcntl.h>
#include <fnmatch.h>
#include <fstream>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace cuweft::cpu {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kDefaultMaxBytes = uint64_t{1} << 30;
// A draft this old was left by a process that was killed.
constexpr std::chrono::minutes kDraftLifetime{1};

// In the order of CodeCache::Entry.
constexpr std::string_view kSuffixes[] = {".so", ".bytecode", ".history"};

// Whether it is an entry's name, followed by the pattern.
bool isEntryAnd(const std::string &name, std::string_view pattern) {
  constexpr size_t kDigits = 32;
  return name.find_first_not_of("0123456789abcdef") == kDigits &&
         std::ranges::any_of(kSuffixes, [&](std::string_view suffix) {
           return fnmatch(fmt::format("{}{}", suffix, pattern).c_str(), &name[kDigits], 0) == 0;
         });
}

std::string contentsOf(const fs::path &path) {
  std::ostringstream stream;
  stream << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(stream).str();
}

// An entry is its contents followed by this, which the dynamic loader ignores. A truncated
// object would kill the loader, so nothing is loaded unchecked.
std::string trailerOf(std::string_view key, std::string_view contents) {
  return fmt::format("cuweft-code 1 {} {}\n", key, digestOf(contents));
}

} // namespace

std::optional<CodeCache> CodeCache::fromEnvironment() {
  if (setting::kCacheDisable.value() == "1") return std::nullopt;
  uint64_t maxBytes = kDefaultMaxBytes;
  if (const auto text = setting::kCacheMaxSize.value()) {
    if (const auto size = parseSize(*text))
      maxBytes = *size;
    else
      printMessage(fmt::format("ignoring CUDA_CACHE_MAXSIZE={}: expected bytes", *text));
  }
  if (const auto path = setting::kCachePath.value())
    return open(fs::path(*path) / "cuweft", maxBytes);
  const auto root = cacheRoot();
  return root ? open(*root / "kernels", maxBytes) : std::nullopt;
}

std::optional<CodeCache> CodeCache::open(const fs::path &folder, uint64_t maxBytes) {
  const auto opened = openCacheFolder(folder);
  return opened ? std::optional(CodeCache(*opened, maxBytes)) : std::nullopt;
}

fs::path CodeCache::pathOf(std::string_view key, Entry kind) const {
  return folder_ / fmt::format("{}{}", key, kSuffixes[size_t(kind)]);
}

std::optional<fs::path> CodeCache::find(std::string_view key) const {
  return read(key, Entry::Object) ? std::optional(pathOf(key, Entry::Object)) : std::nullopt;
}

std::optional<std::string> CodeCache::read(std::string_view key, Entry kind) const {
  const fs::path path = pathOf(key, kind);
  if (!onlyWeCanWrite(path)) return std::nullopt;
  std::string entry = contentsOf(path);
  const size_t bytes = entry.size() - std::min(entry.size(), trailerOf(key, "").size());
  if (entry.substr(bytes) != trailerOf(key, {entry.data(), bytes})) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  entry.resize(bytes);
  return entry;
}

void CodeCache::record(std::string_view key, std::string_view events) const {
  const int file = ::open(pathOf(key, Entry::History).c_str(),
                          O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  std::ignore = write(file, events.data(), events.size());
  close(file);
}

std::string CodeCache::recall(std::string_view key) const {
  return contentsOf(pathOf(key, Entry::History));
}

std::optional<fs::path> CodeCache::store(std::string_view key, std::string_view contents,
                                         Entry kind) const {
  const std::string entry = std::string(contents) + trailerOf(key, contents);
  if (entry.size() > maxBytes_) return std::nullopt;
  fs::path path = pathOf(key, kind);
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return std::nullopt;
  const bool whole = write(file, entry.data(), entry.size()) == ssize_t(entry.size());
  if (close(file) || !whole || rename(draft.c_str(), path.c_str())) {
    unlink(draft.c_str());
    return std::nullopt;
  }
  trim();
  return path;
}

void CodeCache::trim() const {
  std::vector<CacheEntry> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder_, error); next != fs::directory_iterator();
       next.increment(error)) {
    // CUDA_CACHE_PATH may lead to a folder that has the user's own files too.
    const std::string name = next->path().filename();
    std::error_code gone;
    if (isEntryAnd(name, "")) {
      CacheEntry entry = {next->last_write_time(gone), next->file_size(gone), *next};
      if (!gone) entries.push_back(std::move(entry));
    } else if (isEntryAnd(name, ".??????") &&
               next->last_write_time(gone) < fs::file_time_type::clock::now() - kDraftLifetime) {
      fs::remove(*next, gone);
    }
  }
  evictOldest(std::move(entries), maxBytes_);
}

} // namespace cuweft::cpu
