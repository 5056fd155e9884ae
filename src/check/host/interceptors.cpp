// Objects call the library through their tables of addresses, which are patched here. LD_PRELOAD
// would also reach every other program that the user's starts.
#include "check/host/interceptors.h"

#include "platform/mapped_pages.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <map>
#include <span>
#include <string_view>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utility>

// What _FORTIFY_SOURCE calls.
extern "C" ssize_t __read_chk(int, void *, size_t, size_t);
extern "C" ssize_t __pread_chk(int, void *, size_t, off_t, size_t);
extern "C" size_t __fread_chk(void *, size_t, size_t, size_t, FILE *);

namespace cuweft::check {
namespace {

Redirect redirected = nullptr;
void (*noticeBlock)(Range) = nullptr;

void *reachable(void *buffer, size_t bytes) { return redirected(buffer, bytes, true); }
const void *reachable(const void *buffer, size_t bytes) { return redirected(buffer, bytes, false); }

template <auto kFunction, class Buffer, class... Rest>
auto withDescriptor(int descriptor, Buffer *buffer, size_t bytes, Rest... rest) {
  return kFunction(descriptor, reachable(buffer, bytes), bytes, rest...);
}

template <auto kFunction, class Buffer>
size_t withStream(Buffer *buffer, size_t size, size_t count, FILE *stream) {
  return kFunction(reachable(buffer, size * count), size, count, stream);
}

template <auto kFunction, bool kIsWritten, class... Rest>
ssize_t withPieces(int descriptor, const iovec *given, int count, Rest... rest) {
  if (!given || count <= 0 || count > UIO_MAXIOV)
    return kFunction(descriptor, given, count, rest...);
  std::vector pieces(given, given + count);
  for (iovec &piece : pieces)
    piece.iov_base = redirected(piece.iov_base, piece.iov_len, kIsWritten);
  return kFunction(descriptor, pieces.data(), count, rest...);
}

size_t checkedFread(void *buffer, size_t room, size_t size, size_t count, FILE *stream) {
  return __fread_chk(reachable(buffer, size * count), room, size, count, stream);
}

ssize_t randomBytes(void *buffer, size_t bytes, unsigned flags) {
  return getrandom(reachable(buffer, bytes), bytes, flags);
}

void noticedFree(void *block) {
  const auto start = reinterpret_cast<uint64_t>(block);
  if (block) noticeBlock({start, start + malloc_usable_size(block)});
  std::free(block);
}

uint64_t transferInterceptorOf(std::string_view name) {
  const auto address = [](auto *function) { return reinterpret_cast<uint64_t>(function); };
  static const auto &interceptors = *new std::map<std::string_view, uint64_t>{
      {"read", address(withDescriptor<read, void>)},
      {"__read_chk", address(withDescriptor<__read_chk, void, size_t>)},
      {"pread", address(withDescriptor<pread, void, off_t>)},
      {"__pread_chk", address(withDescriptor<__pread_chk, void, off_t, size_t>)},
      {"__pread64_chk", address(withDescriptor<__pread_chk, void, off_t, size_t>)},
      {"recv", address(withDescriptor<recv, void, int>)},
      {"recvfrom", address(withDescriptor<recvfrom, void, int, sockaddr *, socklen_t *>)},
      {"write", address(withDescriptor<write, const void>)},
      {"pwrite", address(withDescriptor<pwrite, const void, off_t>)},
      {"send", address(withDescriptor<send, const void, int>)},
      {"sendto", address(withDescriptor<sendto, const void, int, const sockaddr *, socklen_t>)},
      {"readv", address(withPieces<readv, true>)},
      {"preadv", address(withPieces<preadv, true, off_t>)},
      {"writev", address(withPieces<writev, false>)},
      {"pwritev", address(withPieces<pwritev, false, off_t>)},
      {"fread", address(withStream<fread, void>)},
      {"fread_unlocked", address(withStream<fread_unlocked, void>)},
      {"__fread_chk", address(checkedFread)},
      {"fwrite", address(withStream<fwrite, const void>)},
      {"fwrite_unlocked", address(withStream<fwrite_unlocked, const void>)},
      {"getrandom", address(randomBytes)}};
  if (name.ends_with("64")) name.remove_suffix(2);
  const auto found = interceptors.find(name);
  return found == interceptors.end() ? 0 : found->second;
}

uint64_t freeInterceptorOf(std::string_view name) {
  return name == "free" ? reinterpret_cast<uint64_t>(noticedFree) : 0;
}

void patch(const dl_phdr_info &object, uint64_t (*interceptorOf)(std::string_view)) {
  const uint64_t base = object.dlpi_addr;
  std::map<int64_t, uint64_t> dynamic;
  Range readOnly;
  for (const Elf64_Phdr &segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    const Range range{base + segment.p_vaddr, base + segment.p_vaddr + segment.p_memsz};
    if (range.contains(reinterpret_cast<uint64_t>(&redirected))) return; // Our own calls are real.
    if (segment.p_type == PT_GNU_RELRO)
      readOnly = {range.start, range.end - range.end % pageBytes()};
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const auto *entry = reinterpret_cast<const Elf64_Dyn *>(range.start); entry->d_tag;
         ++entry)
      dynamic[entry->d_tag] = entry->d_un.d_val;
  }
  // The loader has added the base to the addresses of most objects.
  const auto at = [&](int64_t tag) { return dynamic[tag] + (dynamic[tag] < base ? base : 0); };
  const auto *symbols = reinterpret_cast<const Elf64_Sym *>(at(DT_SYMTAB));
  const auto *names = reinterpret_cast<const char *>(at(DT_STRTAB));
  for (const auto [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}})
    for (const Elf64_Rela &entry : std::span(reinterpret_cast<const Elf64_Rela *>(at(table)),
                                             dynamic[size] / sizeof(Elf64_Rela))) {
      if (!ELF64_R_SYM(entry.r_info) || entry.r_addend) continue;
      const Elf64_Sym &symbol = symbols[ELF64_R_SYM(entry.r_info)];
      if (symbol.st_shndx != SHN_UNDEF) continue;
      const uint64_t interceptor = interceptorOf(names + symbol.st_name),
                     place = base + entry.r_offset;
      auto *const slot = reinterpret_cast<uint64_t *>(place);
      // Another thread may be loading the object, and have yet to relocate it.
      if (!interceptor || *slot == interceptor || !*slot || (*slot < base && !(*slot >> 32)))
        continue;
      void *const page = reinterpret_cast<void *>(place - place % pageBytes());
      const bool isReadOnly = readOnly.contains(place);
      if (isReadOnly && mprotect(page, pageBytes(), PROT_READ | PROT_WRITE)) continue;
      *slot = interceptor;
      if (isReadOnly) mprotect(page, pageBytes(), PROT_READ);
    }
}

template <auto kInterceptorOf> void patchNewObjects() {
  static uint64_t patchedLoads = 0; // The loader's lock guards it.
  bool isFirst = true;
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *isFirst) {
        if (std::exchange(*static_cast<bool *>(isFirst), false) &&
            std::exchange(patchedLoads, object->dlpi_adds) == object->dlpi_adds)
          return 1;
        patch(*object, kInterceptorOf);
        return 0;
      },
      &isFirst);
}

const void *objectOf(auto *function) {
  Dl_info found{};
  dladdr(reinterpret_cast<void *>(function), &found);
  return found.dli_fbase;
}

} // namespace

void interceptTransfers(Redirect redirect) {
  redirected = redirect;
  patchNewObjects<transferInterceptorOf>();
}

void interceptFrees(void (*notice)(Range)) {
  // A program may bring an allocator that cannot tell the size of a block.
  static const bool knowsSizes = objectOf(free) == objectOf(malloc_usable_size);
  noticeBlock = notice;
  if (knowsSizes) patchNewObjects<freeInterceptorOf>();
}

} // namespace cuweft::check
