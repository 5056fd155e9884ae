#include "platform/shared_pages.h"

#include "platform/descriptor.h"
#include "platform/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cuweft {
namespace {

// A mapping of a file that shrank would raise SIGBUS. The seals also tell our files from others.
constexpr int kSeals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

struct stat statusOf(int descriptor) {
  struct stat status = {};
  fstat(descriptor, &status);
  return status;
}

} // namespace

SharedPages::SharedPages(uint64_t bytes) : SharedPages() {
  // Going beyond this limit would end the process with SIGXFSZ.
  if (rlimit limit = {}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
    throw std::bad_alloc();
  descriptor_ = createMemoryFile("cuweft");
  if (descriptor_ < 0 || ftruncate(descriptor_, bytes) || fcntl(descriptor_, F_ADD_SEALS, kSeals))
    throw std::bad_alloc();
}

SharedPages::~SharedPages() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<SharedPages> SharedPages::adopt(int descriptor) {
  SharedPages pages;
  pages.descriptor_ = descriptor;
  const int seals = fcntl(descriptor, F_GET_SEALS);
  if (seals < 0 || (seals & kSeals) != kSeals) return std::nullopt;
  return pages;
}

std::optional<SharedPages> SharedPages::open(const Name &name) {
  const std::string path = descriptorFolderOf(name.process) / std::to_string(name.descriptor);
  // The descriptor may by now stand for something else, which opening could disturb.
  struct stat status = {};
  if (stat(path.c_str(), &status) || !S_ISREG(status.st_mode) || status.st_ino != name.inode)
    return std::nullopt;
  return adopt(::open(path.c_str(), O_RDWR | O_CLOEXEC));
}

std::optional<SharedPages> SharedPages::duplicate(int descriptor) {
  return adopt(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

uint64_t SharedPages::size() const { return statusOf(descriptor_).st_size; }

uint64_t SharedPages::residentBytes() const { return statusOf(descriptor_).st_blocks * S_BLKSIZE; }

SharedPages::Name SharedPages::name() const {
  return {getpid(), descriptor_, statusOf(descriptor_).st_ino};
}

std::shared_ptr<std::byte> SharedPages::map() const {
  const uint64_t bytes = size();
  void *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte *>(start), [bytes](std::byte *mapped) { munmap(mapped, bytes); }};
}

} // namespace cuweft
