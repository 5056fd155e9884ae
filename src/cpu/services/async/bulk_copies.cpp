#include "cpu/services/async/bulk_copies.h"

#include "cpu/base/faults.h"
#include "cpu/services/async/elements.h"

#include <cstring>
#include <utility>

namespace cuweft::cpu {
namespace {

using abi::AsyncSites;
using abi::kBulkUnit;

// A GPU's queues end too. A kernel that only ever waits for its sources would fill all memory.
constexpr size_t kMostBulkCopies = 4096, kMostBytesRead = size_t{2} * abi::kMaxSharedBytes;

// Calls visit(offset, bytes) for the accesses that a tool hears of.
void forEachAccess(uint64_t address, uint32_t bytes, auto visit) {
  for (uint32_t done = 0, size = 0; done < bytes; done += size) {
    size = (address + done) % kBulkUnit == 0 && bytes - done >= kBulkUnit ? kBulkUnit : 1;
    visit(done, size);
  }
}

} // namespace

void BulkCopies::issue(const AsyncMemory &memory, const Caller &caller, uint64_t &nextNumber) {
  for (const unsigned lane : Lanes{caller.lanes}) {
    const Caller issuer = caller.with(laneBit(lane));
    Arguments arguments;
    for (unsigned i = 0; i < arguments.size(); ++i) arguments[i] = issuer.argument(i);
    if (!std::bit_cast<abi::BulkCopy>(arguments[abi::kBulkCopy]).isMulticast) {
      issueOne(memory, issuer, arguments, nextNumber++);
      continue;
    }
    for (const unsigned rank : Lanes{LaneMask(arguments[abi::kBulkBlocks])}) {
      for (const unsigned word : {abi::kBulkTo, abi::kBulkBarrier})
        arguments[word] =
            arguments[word] % abi::kSharedStride + uint64_t{rank} * abi::kSharedStride;
      issueOne(memory, issuer, arguments, nextNumber++);
    }
  }
}

void BulkCopies::issueOne(const AsyncMemory &memory, const Caller &issuer,
                          const Arguments &arguments, uint64_t number) {
  if (pending_.size() > kMostBulkCopies) completeAll(memory, issuer.block);
  Copy &copy =
      pending_.emplace_back(issuer, std::bit_cast<abi::BulkCopy>(arguments[abi::kBulkCopy]), number,
                            arguments[abi::kBulkBarrier]);
  const uint64_t to = arguments[abi::kBulkTo], from = arguments[abi::kBulkFrom];
  if (copy.form.rank) {
    const abi::TensorMap map = readTensorMap(memory.at(false, copy.form.toShared ? from : to));
    copy.form.element = map.element;
    copy.fillsWithNan = map.fillsWithNan;
    listPieces(map, copy.form, copy.form.toShared ? to : from, &arguments[abi::kBulkCoordinates],
               copy.pieces);
  } else {
    const uint32_t bytes = arguments[abi::kBulkBytes] / kBulkUnit * kBulkUnit; // As on an H100.
    if ((to | from) % kBulkUnit)
      refuseCopy(abi::Fault::MisalignedAddress, "an address is no multiple of 16");
    copy.pieces.push_back({to, from, bytes});
  }
  if (!canReduce(copy.form.reduction, copy.form.element))
    refuseCopy(abi::Fault::IllegalInstruction, "its reduction does not apply to the tensor's type");
  if (issuer.sites.wanted) announceAccesses(memory, copy);
}

void BulkCopies::announceAccesses(const AsyncMemory &memory, const Copy &copy) {
  const Caller &issuer = copy.issuer;
  issuer.announce(AsyncSites::kIssue, {copy.number, copy.barrier});
  for (const Piece &piece : copy.pieces) {
    if (!piece.isFill())
      forEachAccess(piece.from, piece.bytes, [&](uint32_t offset, uint32_t bytes) {
        issuer.announce(bytes == 1 ? AsyncSites::kLoadByte : AsyncSites::kLoad,
                        {piece.from + offset});
      });
    forEachAccess(piece.to, piece.bytes, [&](uint32_t offset, uint32_t bytes) {
      uint64_t value[2] = {};
      if (!piece.isFill())
        std::memcpy(value, memory.at(copy.form.fromShared, piece.from + offset), bytes);
      issuer.announce(bytes == 1 ? AsyncSites::kStoreByte : AsyncSites::kStore,
                      {piece.to + offset, value[0], value[1]});
    });
  }
}

void BulkCopies::readSource(const AsyncMemory &memory, Copy &copy) {
  if (!copy.source.empty()) return;
  for (const Piece &piece : copy.pieces) {
    const std::byte *const from = memory.at(true, piece.from);
    copy.source.insert(copy.source.end(), from, from + piece.bytes);
  }
}

void BulkCopies::complete(const AsyncMemory &memory, const Copy &copy, Cause cause) {
  const abi::BulkCopy form = copy.form;
  uint64_t done = 0;
  for (const Piece &piece : copy.pieces) {
    const std::span to(memory.at(form.toShared, piece.to), piece.bytes);
    const std::byte *const from =
        copy.source.empty() ? memory.at(form.fromShared, piece.from) : &copy.source[done];
    done += piece.bytes;
    if (piece.isFill())
      fillOutside(to, copy.fillsWithNan);
    else if (form.reduction != abi::Reduction::None)
      reduceElements(form.reduction, form.element, to, from);
    else if (form.rank && form.toShared)
      loadElements(form.element, to, from);
    else
      std::memmove(to.data(), from, to.size());
  }
  copy.issuer.announce(AsyncSites::kCompletion, {copy.number, cause});
  if (form.toShared) copy.issuer.signal(memory, copy.barrier, -done);
  if (copy.issuer.sites.wanted) copy.issuer.deliverEvents();
}

template <class Predicate>
bool BulkCopies::completeIf(const AsyncMemory &memory, Cause cause, Predicate isDue) {
  return std::erase_if(pending_, [&](const Copy &copy) {
    if (!isDue(copy)) return false;
    complete(memory, copy, cause);
    return true;
  });
}

void BulkCopies::commit(const Caller &caller) {
  for (Copy &copy : pending_) copy.laterCommits += copy.belongsTo(caller);
}

void BulkCopies::awaitGroups(const AsyncMemory &memory, const Caller &caller, uint64_t mostPending,
                             bool onlySources) {
  const auto isDue = [&](const Copy &copy) {
    return copy.belongsTo(caller) && copy.laterCommits > mostPending;
  };
  // PTX has no wait for a store that was never committed. But an H100 is quick enough that
  // CUTLASS's own tests get away with one, so only the tools are told that it is still pending.
  for (Copy &copy : pending_)
    if (mostPending == 0 && copy.belongsTo(caller) && !copy.laterCommits) readSource(memory, copy);
  if (!onlySources) return void(completeIf(memory, kAwaited, isDue));
  size_t bytesRead = 0;
  for (Copy &copy : pending_) {
    if (isDue(copy) && !std::exchange(copy.hasFreedSource, true)) {
      readSource(memory, copy);
      copy.issuer.announce(AsyncSites::kSourceRead, {copy.number});
    }
    bytesRead += copy.source.size();
  }
  if (bytesRead <= kMostBytesRead) return;
  caller.deliverEvents();
  completeIf(memory, kAbandoned, [](const Copy &copy) { return !copy.source.empty(); });
}

bool BulkCopies::awaitPhase(const AsyncMemory &memory, uint32_t barrier, unsigned parity) {
  return completeIf(memory, kAwaited, [&](const Copy &copy) {
    return copy.form.toShared && copy.barrier == barrier && memory.parityAt(barrier) == parity;
  });
}

void BulkCopies::completeAll(const AsyncMemory &memory, const abi::BlockContext *block) {
  completeIf(memory, kAbandoned, [&](const Copy &copy) { return copy.issuer.block == block; });
}

} // namespace cuweft::cpu
