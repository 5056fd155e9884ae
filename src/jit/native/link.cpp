#include "jit/native/link.h"

#include "jit/options.h"
#include "support/settings.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// A file that a child process inherits.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view contents = {}) : descriptor_(memfd_create("cuweft", 0)) {
    if (descriptor_ < 0 ||
        write(descriptor_, contents.data(), contents.size()) != ssize_t(contents.size()))
      throw Refusal("no memory is left to link it");
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
  std::string contents() const {
    const auto buffer = MemoryBuffer::getFile(path(), false, false, true);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

private:
  int descriptor_;
};

std::string findLinker() {
  if (const auto beside = sys::findProgramByName("ld.lld", {CUWEFT_LLVM_TOOLS})) return *beside;
  for (const char *name : {"ld.lld-22", "ld.lld"})
    if (const auto path = sys::findProgramByName(name)) return *path;
  throw Refusal("the linker ld.lld is not installed");
}

// Where the CPU lacks an instruction, LLVM calls one of these system libraries.
std::string systemLibrary(const char *name) {
  if (const auto folder = setting::kJitLibraries.value())
    return std::filesystem::path(*folder) / name;
  link_map *library = nullptr;
  if (void *handle = dlopen(name, RTLD_LAZY)) dlinfo(handle, RTLD_DI_LINKMAP, &library);
  if (!library) throw Refusal(std::string(name) + " is not installed");
  return library->l_name;
}

} // namespace

std::string linkSharedObject(std::string_view object) {
  static const std::string linker = findLinker(), mathematics = systemLibrary("libm.so.6"),
                           helpers = systemLibrary("libgcc_s.so.1");
  const MemoryFile input(object), output, errors;
  std::string failure;
  const int status = sys::ExecuteAndWait(
      linker,
      {"ld.lld", "-shared", "--threads=1", "--eh-frame-hdr", "-o", "-", input.path(), "--as-needed",
       mathematics, helpers},
      std::nullopt, {StringRef(), output.path(), errors.path()}, 0, 0, &failure);
  if (status) throw Refusal("linking failed: " + failure + errors.contents());
  return output.contents();
}

} // namespace cuweft::jit
