// Writes events to the log without a call. Where the shapes give a pattern, an access takes five
// words there, and the tool needs to look at its lanes only the first time.
#include "jit/ir/events.h"
#include "jit/ir/inspect.h"
#include "jit/warp/lane_addresses.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::BlockContext;
using abi::Event;
using Values = WarpBuilder::Values;

// Equal patterns share a table, so that a tool can know one by its address.
Constant *offsetTable(WarpBuilder &builder, const Pattern &pattern) {
  if (pattern.offsets == Pattern{}.offsets) return ConstantPointerNull::get(builder.getPtrTy());
  Module &module = *builder.function()->getParent();
  Constant *offsets = ConstantDataArray::get(builder.getContext(), pattern.offsets);
  for (GlobalVariable &table : module.globals())
    if (table.hasInitializer() && table.getInitializer() == offsets) return &table;
  return new GlobalVariable(module, offsets->getType(), true, GlobalValue::PrivateLinkage, offsets,
                            "offsets");
}

void append(WarpBuilder &builder, CallInst &call, const abi::Site &site, const Pattern &pattern,
            ArrayRef<Value *> bases, ArrayRef<Value *> furtherWords) {
  Value *endField = builder.offset(builder.context(), offsetof(BlockContext, logEnd));
  Value *event = builder.CreateLoad(builder.getPtrTy(), endField);
  const auto put = [&](size_t offset, Value *value) {
    builder.CreateAlignedStore(value, builder.offset(event, offset), Align(alignof(Event)));
  };
  const size_t bytes = Event::bytesFor(bases.size(), site.words);
  // The small fields go in two words, which LLVM would store piece by piece.
  Value *header[] = {builder.getInt64(0), builder.getInt64(0)};
  const auto set = [&](size_t offset, Value *field) {
    Value *bits =
        builder.CreateShl(builder.CreateZExt(field, builder.getInt64Ty()), offset % 8 * 8);
    header[offset / 8] = builder.CreateOr(bits, header[offset / 8]);
  };
  set(offsetof(Event, site), builder.getInt32(constantArgument(call, 0) - abi::kFirstSiteService));
  set(offsetof(Event, lanes), builder.mask);
  set(offsetof(Event, bytes), builder.getInt32(bytes));
  set(offsetof(Event, groups), builder.getInt32(bases.size()));
  set(offsetof(Event, space), builder.getInt32(unsigned(site.space)));
  set(offsetof(Event, warp), builder.warp);
  for (const auto &[index, word] : enumerate(header)) put(index * sizeof(uint64_t), word);
  put(offsetof(Event, offsets), offsetTable(builder, pattern));
  // A narrow base may lie below zero when its own lane is idle.
  for (const auto &[group, base] : enumerate(bases))
    put(sizeof(Event) + group * sizeof(uint64_t), builder.CreateSExt(base, builder.getInt64Ty()));
  for (const auto &[index, word] : enumerate(furtherWords))
    put(Event::bytesFor(bases.size(), index + 1),
        builder.CreateZExt(word, WarpBuilder::wide(builder.getInt64Ty())));

  // A fault or a timeout may come at any point, and must find only whole events.
  Value *end = builder.offset(event, bytes);
  builder.CreateStore(end, endField)->setAtomic(AtomicOrdering::Release, SyncScope::SingleThread);
  // The call also keeps the access that is announced from moving up.
  Value *limit = builder.field(builder.getPtrTy(), offsetof(BlockContext, logLimit));
  builder.usuallyOr(
      builder.CreateICmpULE(end, limit), [] { return Values(); },
      [&] {
        builder.callBackSavingRegisters(offsetof(abi::Callbacks, emptyLog), builder.context());
        return Values();
      });
}

} // namespace

bool emitLoggedEvent(WarpBuilder &builder, CallInst &call) {
  const auto site = loggedSiteOf(call);
  if (!site) return false;
  const Address *first = builder.plan.accesses.firstWordOf(&call);
  if (!first) return append(builder, call, *site, {}, {}, {}), true;

  LaneAddresses addresses(builder, *first);
  Values words =
      map_to_vector(drop_begin(call.args(), 2), [&](Value *word) { return builder.vector(word); });
  const auto laneByLane = [&] {
    words.insert(words.begin(), addresses.addresses());
    emitService(builder, call.getOperand(0), words);
    return Values();
  };
  // A tool adds in 64 bits, which comes to the same while the offsets are small.
  const auto pattern = addresses.likelyPattern(site->isAccess() ? site->bytes : 0);
  if (!pattern || (first->bits < 64 && !all_of(pattern->offsets, isInt<24>)))
    return laneByLane(), true;
  const Placement placement = addresses.place(*pattern);
  const auto byPattern = [&] {
    append(builder, call, *site, *pattern, placement.bases, words);
    return Values();
  };
  builder.usuallyOr(placement.holds, byPattern, laneByLane);
  return true;
}

} // namespace cuweft::jit
