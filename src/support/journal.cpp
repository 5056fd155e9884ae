#include "support/journal.h"

#include "platform/descriptor.h"
#include "support/immortal.h"
#include "support/rank_files.h"
#include "support/settings.h"

#include <atomic>
#include <fstream>
#include <sys/stat.h>

namespace cuweft::journal {
namespace {

// It takes no lock, as a signal handler or a forked child may write.
class Writer {
public:
  void write(std::string_view bytes) {
    if (hasFailed_) return;
    if (::write(descriptor(), bytes.data(), bytes.size()) != ssize_t(bytes.size()) &&
        !hasFailed_.exchange(true))
      printMessage("the report will be incomplete, as its temporary file cannot be written");
  }

private:
  // The program may close any descriptor, and get its number for a file of its own.
  int descriptor() {
    struct stat file{};
    if (const int known = descriptor_;
        !fstat(known, &file) && file.st_ino == inode_ && file.st_dev == device_)
      return known;
    const int opened = movedPastStandardStreams(
        open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
    fstat(opened, &file);
    inode_ = file.st_ino;
    device_ = file.st_dev;
    return descriptor_ = opened;
  }

  const std::string path_ = setting::kJournal.value() ? ownFile(*setting::kJournal.value()) : "";
  std::atomic<int> descriptor_ = -1;
  std::atomic<uint64_t> inode_ = 0, device_ = 0;
  std::atomic<bool> hasFailed_ = false;
};

} // namespace

void appendBytes(std::string bytes) {
  const uint32_t size = bytes.size();
  immortal<Writer>().write(bytes.insert(0, reinterpret_cast<const char *>(&size), sizeof size));
}

uint64_t readBytes(const std::filesystem::path &file, uint64_t offset,
                   const std::function<void(const char *)> &use) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(offset);
  std::string bytes;
  for (uint32_t size = 0; stream.read(reinterpret_cast<char *>(&size), sizeof size);) {
    bytes.resize(size);
    if (!stream.read(bytes.data(), size)) break; // It is being written, or the disk is full.
    use(bytes.data());
    offset += sizeof size + size;
  }
  return offset;
}

} // namespace cuweft::journal
