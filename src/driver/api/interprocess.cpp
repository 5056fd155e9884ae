// Memory, pools and events that processes of one user share through handles.
#include "driver/api/api.h"
#include "driver/memory/pool.h"
#include "driver/streams/event.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

namespace cuweft::driver {
namespace {

// What is in each kind of handle. The two processes may run different builds of cuweft.
struct Ticket {
  enum class Kind : uint32_t { Memory = 1, Event };
  static constexpr uint32_t kVersion = 1;

  uint32_t version = kVersion;
  Kind kind;
  SharedPages::Name pages;
  uint64_t offset = 0, bytes = 0;

  template <class Handle> Handle as() const {
    static_assert(sizeof(Handle) >= sizeof(Ticket));
    Handle handle = {};
    std::memcpy(&handle, this, sizeof *this);
    return handle;
  }

  template <class Handle> static Ticket from(const Handle &handle, Kind kind) {
    Ticket ticket = {};
    std::memcpy(static_cast<void *>(&ticket), &handle, sizeof ticket);
    require(ticket.version == kVersion && ticket.kind == kind);
    require(ticket.pages.process != getpid(), CUDA_ERROR_INVALID_CONTEXT);
    return ticket;
  }

  SharedPages open() const {
    std::optional<SharedPages> opened = SharedPages::open(pages);
    require(opened.has_value(), CUDA_ERROR_INVALID_HANDLE);
    return std::move(*opened);
  }
};

class Import final : public Allocation {
public:
  Import(Context &context, const Ticket &ticket, std::unique_ptr<cpu::AddressRange> range)
      : Allocation(Origin::Imported, &context, context.device(), range->start() + ticket.offset,
                   ticket.bytes, cpu::addressIn(context.device(), range->start() + ticket.offset)),
        range_(std::move(range)) {}

  void free(StreamId) override {
    if (--opens == 0) removeAllocation(*this);
  }

  unsigned opens = 0;

private:
  std::unique_ptr<cpu::AddressRange> range_;
};

Ticket ticketFor(const Allocation &allocation) {
  const std::shared_ptr<const Allocation> held = allocation.shared_from_this();
  Context::current().synchronize();
  const cpu::Memory::Export shared = held->memory->share();
  return {.kind = Ticket::Kind::Memory,
          .pages = shared.pages,
          .offset = shared.offset,
          .bytes = held->bytes};
}

std::shared_ptr<Import> mapImport(Context &context, const Ticket &ticket) {
  const SharedPages pages = ticket.open();
  require(ticket.offset < pages.size() && ticket.bytes <= pages.size() - ticket.offset);
  auto range = std::make_unique<cpu::AddressRange>(cpu::AddressRange::Zone::Device, pages.size());
  cpu::mapShared(range->start(), range->size(), pages);
  for (int device = 0; device < Device::count(); ++device)
    cpu::setAccess(range->start(), range->size(), device, cpu::Access::ReadWrite);
  return std::make_shared<Import>(context, ticket, std::move(range));
}

// Opening the same memory again gives the same pointer.
CUdeviceptr import(const Ticket &ticket) {
  auto &imports = theDriver().imports;
  std::erase_if(imports, [](const auto &entry) { return entry.second.expired(); });
  std::weak_ptr<Allocation> &known = imports[{ticket.pages.inode, ticket.offset}];
  auto memory = std::static_pointer_cast<Import>(known.lock());
  if (!memory) known = memory = mapImport(Context::current(), ticket);
  ++memory->opens;
  return addAllocation(memory);
}

} // namespace

void api::cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer) {
  const Allocation &allocation = required(findAllocation(pointer));
  require(handle && allocation.origin == Allocation::Origin::Plain);
  *handle = ticketFor(allocation).as<CUipcMemHandle>();
}

void api::cuIpcOpenMemHandle(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned flags) {
  Context::current();
  require(pointer && flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  *pointer = import(Ticket::from(handle, Ticket::Kind::Memory));
}

void api::cuIpcCloseMemHandle(CUdeviceptr pointer) {
  allocationAt<Import>(pointer);
  api::cuMemFree(pointer);
}

void api::cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
  const SharedPages *pages = Event::resolve(event)->pages();
  require(pages, CUDA_ERROR_INVALID_HANDLE);
  required(handle) =
      Ticket{.kind = Ticket::Kind::Event, .pages = pages->name()}.as<CUipcEventHandle>();
}

void api::cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
  Context &context = Context::current();
  require(event);
  const Ticket ticket = Ticket::from(handle, Ticket::Kind::Event);
  *event = std::make_shared<Event>(context, ticket.open())->publish(&context);
}

// A pointer's ticket says all that is needed to map it, so the pool's handle is only a token.
void api::cuMemPoolExportToShareableHandle(void *shareable, CUmemoryPool pool,
                                           CUmemAllocationHandleType type,
                                           unsigned long long flags) {
  require(shareable && flags == 0 && type && type == Pool::from(pool).properties().handleTypes);
  const int descriptor = fcntl(SharedPages(0).descriptor(), F_DUPFD_CLOEXEC, 0);
  require(descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  *static_cast<int *>(shareable) = descriptor;
}

void api::cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *shareable,
                                             CUmemAllocationHandleType type,
                                             unsigned long long flags) {
  require(pool && flags == 0 && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
  require(SharedPages::duplicate(int(asPointer(shareable))).has_value());
  const auto imported = std::make_shared<Pool>(CUmemPoolProps{
      CU_MEM_ALLOCATION_TYPE_PINNED, type, cuweftLocationOf(Context::current().device())});
  imported->isImported = true;
  *pool = imported->publish();
}

void api::cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr pointer) {
  const Allocation &allocation = allocationAt(pointer);
  require(data && Pool::of(allocation) && allocation.shareableHandleTypes);
  *data = ticketFor(allocation).as<CUmemPoolPtrExportData>();
}

void api::cuMemPoolImportPointer(CUdeviceptr *pointer, CUmemoryPool pool,
                                 CUmemPoolPtrExportData *data) {
  require(pointer && Pool::from(pool).isImported);
  *pointer = import(Ticket::from(required(data), Ticket::Kind::Memory));
}

} // namespace cuweft::driver
