#include "cpu/code/native_code.h"

#include "abi/bytecode.h"
#include "cpu/code/jit_client.h"
#include "platform/descriptor.h"
#include "platform/process.h"

#include <fmt/format.h>

#include <atomic>
#include <dlfcn.h>
#include <unistd.h>

namespace cuweft::cpu {
namespace {

// The loader knows a library by its path, and descriptors' numbers are used again. So each path
// spells a serial number in binary, in steps that lead nowhere.
std::string uniquePathOf(int file, uint64_t serial) {
  std::string path = descriptorFolderOf(getpid());
  for (; serial; serial /= 2) path += serial % 2 ? "/." : "//.";
  return fmt::format("{}/{}", path, file);
}

} // namespace

std::unique_ptr<NativeCode> NativeCode::load(const std::string &path, int descriptor) {
  std::unique_ptr<NativeCode> code(new NativeCode);
  code->descriptor_ = descriptor;
  code->library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!code->library_) return nullptr;
  const auto find = [&](const char *symbol) { return dlsym(code->library_, symbol); };
  code->info = static_cast<const abi::KernelInfo *>(find(abi::kKernelInfoSymbol));
  code->functions = static_cast<void *const *>(find(abi::bytecode::kFunctionsSymbol));
  if (const void *count = find(abi::kSiteCountSymbol))
    code->sites = {static_cast<const abi::Site *>(find(abi::kSitesSymbol)),
                   *static_cast<const uint32_t *>(count)};
  return code->info || code->functions ? std::move(code) : nullptr;
}

std::unique_ptr<NativeCode> NativeCode::loadFromMemory(std::string_view object) {
  static std::atomic<uint64_t> loaded = 0;
  const int file = createMemoryFile("cuweft-kernel");
  if (file < 0 || write(file, object.data(), object.size()) != ssize_t(object.size())) {
    const int error = errno;
    close(file);
    throw JitError(fmt::format("there is no room for its code: {}", std::strerror(error)));
  }
  // Once it is loaded only debuggers need the file, so it must not use up the program's
  // descriptors.
  const bool staysOpen = file < sysconf(_SC_OPEN_MAX) / 4;
  auto code = load(uniquePathOf(file, loaded++), staysOpen ? file : -1);
  if (!staysOpen) close(file);
  if (code) return code;
  const char *cause = dlerror();
  throw JitError(fmt::format("its code cannot be loaded: {}", cause ? cause : "it has no kernel"));
}

NativeCode::~NativeCode() {
  if (library_) dlclose(library_);
  if (descriptor_ >= 0) close(descriptor_);
}

} // namespace cuweft::cpu
