#include "mpi/imports.h"

#include "support/environment.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <span>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

namespace cuweft::mpi {
namespace {

// The relocations that fill in a call's target, a function's address, and a pointer among data.
#if defined(__x86_64__)
constexpr unsigned kCall = R_X86_64_JUMP_SLOT, kAddress = R_X86_64_GLOB_DAT, kData = R_X86_64_64;
#elif defined(__aarch64__)
constexpr unsigned kCall = R_AARCH64_JUMP_SLOT, kAddress = R_AARCH64_GLOB_DAT,
                   kData = R_AARCH64_ABS64;
#endif

class Object {
public:
  explicit Object(const dl_phdr_info &info) : base_(info.dlpi_addr) {
    for (const Elf64_Phdr &segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
      const uintptr_t start = base_ + segment.p_vaddr;
      if (segment.p_type == PT_GNU_RELRO)
        sealed_ = {pageOf(start), pageOf(start + segment.p_memsz)};
      if (segment.p_type != PT_DYNAMIC) continue;
      for (auto *entry = reinterpret_cast<const Elf64_Dyn *>(start); entry->d_tag; ++entry)
        if (uint64_t(entry->d_tag) < dynamic_.size()) dynamic_[entry->d_tag] = entry->d_un.d_val;
    }
  }

  void redirect(const std::function<void *(const char *)> &choose) const {
    for (const auto &[start, bytes] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}})
      for (const Elf64_Rela &relocation :
           std::span(table<Elf64_Rela>(start), dynamic_[bytes] / sizeof(Elf64_Rela))) {
        const unsigned type = ELF64_R_TYPE(relocation.r_info);
        if (type != kCall && type != kAddress && type != kData) continue;
        const Elf64_Sym &symbol = table<Elf64_Sym>(DT_SYMTAB)[ELF64_R_SYM(relocation.r_info)];
        if (symbol.st_shndx != SHN_UNDEF) continue;
        const char *name = table<char>(DT_STRTAB) + symbol.st_name;
        void *replacement = choose(name);
        auto *slot = reinterpret_cast<void **>(base_ + relocation.r_offset);
        // The program may have changed its own data.
        if (replacement && (type != kData || *slot == dlsym(RTLD_DEFAULT, name)) &&
            !store(slot, replacement))
          printMessage(std::string(name) + " cannot be made to take device memory");
      }
  }

private:
  static uintptr_t pageOf(uintptr_t address) { return address & -uintptr_t(getpagesize()); }

  // The loader makes these addresses absolute, except where it cannot write.
  template <class T> const T *table(int tag) const {
    return reinterpret_cast<const T *>(dynamic_[tag] + (dynamic_[tag] < base_ ? base_ : 0));
  }

  bool store(void **slot, void *value) const {
    const uintptr_t page = pageOf(uintptr_t(slot));
    const auto allow = [&](int access) {
      return page < sealed_.first || page >= sealed_.second ||
             mprotect(reinterpret_cast<void *>(page), 1, access) == 0;
    };
    if (!allow(PROT_READ | PROT_WRITE)) return false;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    return allow(PROT_READ);
  }

  uintptr_t base_;
  std::pair<uintptr_t, uintptr_t> sealed_; // The pages that the loader has made read-only.
  std::array<uint64_t, DT_NUM> dynamic_{};
};

} // namespace

LoadedObjects::LoadedObjects() {
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *self) {
        static_cast<LoadedObjects *>(self)->objects_.push_back(*info);
        return 0;
      },
      this);
}

bool LoadedObjects::haveOneNamed(std::string_view part) const {
  return std::ranges::any_of(objects_, [&](const dl_phdr_info &object) {
    const std::string_view name = object.dlpi_name;
    return name.find(part, name.rfind('/') + 1) != name.npos;
  });
}

// The program, which comes first, is left out: its address for a function may be that of its own
// call of it. The handles stay open, so that the functions stay.
void *LoadedObjects::definitionOf(const char *symbol) const {
  for (const dl_phdr_info &object : std::span(objects_).subspan(1)) {
    void *library = dlopen(object.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    if (void *function = dlsym(library, symbol)) return function;
    dlclose(library);
  }
  return nullptr;
}

void LoadedObjects::redirect(const std::function<void *(const char *)> &choose) const {
  for (const dl_phdr_info &object : objects_) Object(object).redirect(choose);
}

} // namespace cuweft::mpi
