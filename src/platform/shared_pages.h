// Memory that can be mapped more than once: in several views, or by another process.
// It is a file without a name, so nothing is left behind by a crash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

namespace cuweft {

class SharedPages {
public:
  // How another process of the same user finds the pages, while this object lives.
  struct Name {
    int32_t process, descriptor;
    uint64_t inode;
  };

  // Zeroed pages. Throws std::bad_alloc.
  explicit SharedPages(uint64_t bytes);
  SharedPages(SharedPages &&other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  SharedPages &operator=(SharedPages &&other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~SharedPages();

  static std::optional<SharedPages> open(const Name &name);
  // The pages behind a descriptor, which stays the caller's.
  static std::optional<SharedPages> duplicate(int descriptor);

  int descriptor() const { return descriptor_; }
  uint64_t size() const;
  uint64_t residentBytes() const;
  Name name() const;

  // Maps all of the pages for our own use, outside every view. Throws std::bad_alloc.
  std::shared_ptr<std::byte> map() const;

private:
  SharedPages() = default;
  static std::optional<SharedPages> adopt(int descriptor);

  int descriptor_ = -1;
};

} // namespace cuweft
