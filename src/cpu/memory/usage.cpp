#include "cpu/memory/usage.h"

#include "platform/descriptor.h"
#include "support/settings.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace cuweft::cpu {
namespace {

using std::filesystem::path;

constexpr std::string_view kSuffix = ".usage";

// How many places later monitors list each device.
int listingOffsets[kMaxDevices];

std::optional<path> privateFolder() {
  const char *parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
  path folder =
      path(setting::kMonitor.value().value_or(parent)) / ("cuweft-" + std::to_string(geteuid()));
  mkdir(folder.c_str(), S_IRWXU);
  // Anyone may have made it first.
  struct stat status{};
  if (lstat(folder.c_str(), &status) || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IRWXG | S_IRWXO)))
    return std::nullopt;
  return folder;
}

ProcessUsage *map(int file, int protection) {
  void *address = mmap(nullptr, sizeof(ProcessUsage), protection, MAP_SHARED, file, 0);
  return address == MAP_FAILED ? nullptr : static_cast<ProcessUsage *>(address);
}

void unmap(ProcessUsage *usage) { munmap(usage, sizeof *usage); }

// Removes the file if its process has ended.
std::shared_ptr<const ProcessUsage> watch(const path &name) {
  const int file = open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return nullptr;
  ProcessUsage *usage = nullptr;
  if (flock(file, LOCK_SH | LOCK_NB) == 0)
    unlink(name.c_str());
  else if (lseek(file, 0, SEEK_END) == sizeof(ProcessUsage))
    usage = map(file, PROT_READ);
  close(file);
  return usage ? std::shared_ptr<const ProcessUsage>(usage, unmap) : nullptr;
}

class Publication {
public:
  Publication() {
    watchProcesses(); // So that files do not pile up where no monitor ever runs.
    if (const auto folder = privateFolder()) publish(*folder / "XXXXXX");
  }

  ProcessUsage &usage() { return *usage_; }

  // A forked child must neither keep the lock alive nor write its parent's figures.
  void disown() {
    if (usage_ == &unseen_) return;
    unmap(usage_);
    usage_ = &unseen_;
    close(file_);
  }

private:
  // The file gets the name that monitors look for only when it is locked and filled in.
  void publish(std::string name) {
    file_ = movedPastStandardStreams(mkostemp(name.data(), O_CLOEXEC));
    if (file_ < 0) return;
    const ProcessUsage start{ProcessUsage::kVersion, uint32_t(getpid())};
    if (flock(file_, LOCK_EX) == 0 && write(file_, &start, sizeof start) == sizeof start)
      if (ProcessUsage *mapped = map(file_, PROT_READ | PROT_WRITE)) {
        usage_ = mapped;
        if (rename(name.c_str(), (name + std::string(kSuffix)).c_str()) == 0) return;
      }
    unlink(name.c_str());
  }

  ProcessUsage unseen_{};
  ProcessUsage *usage_ = &unseen_;
  int file_ = -1;
};

} // namespace

DeviceUsage &usageOf(int device) {
  static Publication publication;
  [[maybe_unused]] static const int atFork =
      pthread_atfork(nullptr, nullptr, [] { publication.disown(); });
  DeviceUsage &usage = publication.usage().devices[device + listingOffsets[device]];
  if (!usage.isInUse.load(std::memory_order_relaxed)) usage.isInUse = true;
  return usage;
}

void listDeviceAs(int device, int listedAs) { listingOffsets[device] = listedAs - device; }

std::vector<std::shared_ptr<const ProcessUsage>> watchProcesses() {
  std::vector<std::shared_ptr<const ProcessUsage>> processes;
  std::error_code ignored;
  if (const auto folder = privateFolder())
    for (const path &name : std::filesystem::directory_iterator(*folder, ignored))
      if (name.extension() == kSuffix)
        if (auto usage = watch(name); usage && usage->version == ProcessUsage::kVersion)
          processes.push_back(std::move(usage));
  std::ranges::sort(processes, {}, [](const auto &usage) { return usage->processId; });
  return processes;
}

} // namespace cuweft::cpu
