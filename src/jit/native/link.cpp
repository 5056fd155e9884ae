#include "jit/native/link.h"

#include "jit/ir/options.h"
#include "platform/descriptor.h"
#include "platform/process.h"
#include "support/settings.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace cuweft::jit {
namespace {

// The linker reads only files, and writes only to a folder or to standard output.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view contents = {}) : descriptor_(createMemoryFile("cuweft")) {
    if (descriptor_ < 0 ||
        write(descriptor_, contents.data(), contents.size()) != ssize_t(contents.size()))
      throw Refusal("no memory is left to link it");
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string path() const { return descriptorFolderOf(getpid()) / std::to_string(descriptor_); }
  std::string contents() const {
    const auto buffer = MemoryBuffer::getFile(path(), false, false, true);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

private:
  int descriptor_;
};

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
  static const std::string mathematics = systemLibrary("libm.so.6"),
                           helpers = systemLibrary("libgcc_s.so.1");
  const MemoryFile input(object), output;
  const std::string inputPath = input.path();
  std::string errors;
  raw_string_ostream errorStream(errors);
  const int standardOutput = dup(STDOUT_FILENO);
  dup2(output.descriptor(), STDOUT_FILENO);
  const lld::Result result =
      lld::lldMain({"ld.lld", "-shared", "--threads=1", "--eh-frame-hdr", "-o", "-",
                    inputPath.c_str(), "--as-needed", mathematics.c_str(), helpers.c_str()},
                   errorStream, errorStream, {{lld::Gnu, lld::elf::link}});
  dup2(standardOutput, STDOUT_FILENO);
  close(standardOutput);
  if (!result.canRunAgain) report_fatal_error(Twine("the linker has failed: ") + errors);
  if (result.retCode) throw Refusal("linking failed: " + errors);
  return output.contents();
}

} // namespace cuweft::jit
