#include "driver/streams/library_work.h"

#include "abi/library_fault.h"
#include "cpu/launch.h"
#include "driver/core/lock.h"
#include "driver/memory/allocation.h"
#include "driver/streams/stream.h"
#include "support/environment.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuweft::driver {
namespace {

using abi::Region;

size_t extentOf(const Region &region) {
  size_t extent = 0;
  require(!__builtin_mul_overflow(region.rows - 1, region.pitch, &extent) &&
          !__builtin_add_overflow(extent, region.rowBytes, &extent));
  return extent;
}

cpu::Access accessOf(const Region &region) {
  return region.use == Region::Use::Read ? cpu::Access::Read : cpu::Access::ReadWrite;
}

// To a graph it is a kernel, as it is on a GPU, but one whose parameters cannot be asked for.
class LibraryOperation final : public OperationOf<CU_GRAPH_NODE_TYPE_KERNEL, Work::Kind::Device>,
                               abi::LibraryDevice {
public:
  explicit LibraryOperation(abi::LibraryWork work) : work_(std::move(work)) {
    // By the time that the pointers can be read, a free in stream order may have unlisted them.
    if (work_.followsPointers) candidates_ = listAllocations();
    for (const Region &region : work_.regions) try {
        const auto reacher = region.mayBePageable ? reachAnywhere : reach;
        reached_.push_back(
            region.isEmpty() ? Reach() : reacher(region.start, extentOf(region), accessOf(region)));
      } catch (const Failure &) {
        unreachable_ = &region;
        break;
      }
  }

  TaskFacts describe() const override {
    return {.kind = TaskFacts::Kind::Library, .library = &work_};
  }

  void run(const Queue &) const override try {
    if (unreachable_) fault(*unreachable_);
    work_.run(*this);
  } catch (const abi::BadIndex &index) {
    printHint(work_.name + ' ' + index.problem);
    fail(CUDA_ERROR_ILLEGAL_ADDRESS);
  }

private:
  std::byte *data(size_t index) const override { return reached_[index].data; }

  std::byte *follow(const Region &region) const override try {
    if (region.isEmpty()) return nullptr;
    const Locked locked;
    if (activeTool && region.use != Region::Use::Read)
      activeTool->examining(region.start, extentOf(region));
    const Allocation *allocation = findAllocation(region.start);
    std::shared_ptr<const Allocation> unlisted;
    if (const auto next = candidates_.upper_bound(region.start);
        !allocation && next != candidates_.begin()) {
      unlisted = std::prev(next)->second.lock();
      require(unlisted && region.start - unlisted->start < unlisted->bytes);
      allocation = unlisted.get();
    }
    return required(allocation).locate(region.start, extentOf(region), accessOf(region));
  } catch (const Failure &) {
    fault(region);
  }

  void inParallel(size_t count, const std::function<void(size_t)> &piece) const override {
    auto visit = std::cref(piece);
    cpu::runInParallel(
        count,
        [](void *context, size_t index) { (*static_cast<decltype(visit) *>(context))(index); },
        &visit);
  }

  [[noreturn]] void fault(const Region &region) const {
    printHint(fmt::format("{} {} {} bytes at {:#x}, which do not lie within one allocation that "
                          "the device can reach",
                          work_.name, region.use == Region::Use::Read ? "reads" : "writes",
                          (region.rows - 1) * region.pitch + region.rowBytes, region.start));
    fail(CUDA_ERROR_ILLEGAL_ADDRESS);
  }

  const abi::LibraryWork work_;
  std::vector<Reach> reached_;
  const Region *unreachable_ = nullptr;
  std::map<CUdeviceptr, std::weak_ptr<const Allocation>> candidates_;
};

} // namespace

void submitLibraryWork(CUstream stream, abi::LibraryWork work) {
  Stream::resolve(stream)->submit(std::make_shared<LibraryOperation>(std::move(work)));
}

} // namespace cuweft::driver
