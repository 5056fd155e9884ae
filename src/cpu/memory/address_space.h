// The arena that CUDA's pointers point into, and the views through which it is seen.
//
// The host sees a pointer's memory at the pointer itself, and each device at its own offset from
// it (see View). Memory is mapped only in the views that may touch it, so a wrong access faults,
// at no cost to a right one. Where the address space has no room for this, there is one view for
// all, and such mistakes go unnoticed.
#pragma once

#include "platform/shared_pages.h"

namespace cuweft::cpu {

// Ranges start and end at multiples of this: the page size of a GPU, and a huge page of the host.
inline constexpr uint64_t kGranuleBytes = 2 << 20;

// Stands for the host where a device's number is expected.
inline constexpr int kHost = -1;

enum class Access { None, Read, ReadWrite };

// Reserved addresses. At first nothing is mapped there. Failures throw std::bad_alloc.
class AddressRange {
public:
  // Whose memory the range is meant for. It decides what a stray access by the host is told.
  enum class Zone { Device, Host };

  // Starts at `wanted` if that is free.
  AddressRange(Zone zone, uint64_t bytes, uint64_t alignment = kGranuleBytes, uint64_t wanted = 0);
  AddressRange(const AddressRange &) = delete;
  ~AddressRange();

  uint64_t start() const { return start_; }
  uint64_t size() const { return bytes_; }

private:
  Zone zone_;
  uint64_t start_, bytes_;
};

// Maps zeroed memory that this device alone can ever reach. It gets huge pages where the host has
// them, which shared pages seldom do.
void mapPrivate(uint64_t pointer, uint64_t bytes, int device);

// Maps the start of the pages in every view, as yet with no access.
void mapShared(uint64_t pointer, uint64_t bytes, const SharedPages &pages);
void setAccess(uint64_t pointer, uint64_t bytes, int viewer, Access access);

void unmap(uint64_t pointer, uint64_t bytes);

// Where the host or a device sees the pointer's memory.
std::byte *addressIn(int viewer, uint64_t pointer);

// Whether the pointer is one that only CUDA can have handed out. With one view, none is known to
// be.
bool isInArena(uint64_t pointer);

bool hasSeparateViews();

// How wide the addresses of this process are.
int addressBits();

// How much address space this process may have.
uint64_t addressSpaceBytes();

// Where to map the memory of running blocks. It is far from all that the host uses, so that no
// 32-bit index leads from the one to the other. Null, for anywhere, if there is no such place.
void *takeRemotePlace(uint64_t bytes);
void giveRemotePlace(void *place, uint64_t bytes);

} // namespace cuweft::cpu
