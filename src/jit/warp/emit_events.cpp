// Writes events to the log without a call. Where the shapes give a pattern, an access takes five
// words there, and the tool needs to look at its lanes only the first time.
#include "jit/ir/events.h"
#include "jit/ir/inspect.h"
#include "jit/warp/lane_addresses.h"

#include <llvm/IR/Module.h>

#include <set>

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

uint32_t siteIndexOf(const CallInst &call) {
  return constantArgument(call, 0) - abi::kFirstSiteService;
}

// The bases are a scalar for each group, or one vector.
void append(WarpBuilder &builder, CallInst &call, const abi::Site &site, const Pattern &pattern,
            ArrayRef<Value *> bases, ArrayRef<Value *> furtherWords) {
  const unsigned groups =
      !bases.empty() && bases[0]->getType()->isVectorTy() ? kWarpSize : bases.size();
  Value *endField = builder.offset(builder.context(), offsetof(BlockContext, logEnd));
  Value *event = builder.CreateLoad(builder.getPtrTy(), endField);
  const auto put = [&](size_t offset, Value *value) {
    builder.CreateAlignedStore(value, builder.offset(event, offset), Align(alignof(Event)));
  };
  const size_t bytes = Event::bytesFor(groups, site.words);
  // The small fields go in two words, which LLVM would store piece by piece.
  Value *header[] = {builder.getInt64(0), builder.getInt64(0)};
  const auto set = [&](size_t offset, Value *field) {
    Value *bits =
        builder.CreateShl(builder.CreateZExt(field, builder.getInt64Ty()), offset % 8 * 8);
    header[offset / 8] = builder.CreateOr(bits, header[offset / 8]);
  };
  set(offsetof(Event, site), builder.getInt32(siteIndexOf(call)));
  set(offsetof(Event, lanes), builder.mask);
  set(offsetof(Event, bytes), builder.getInt32(bytes));
  set(offsetof(Event, groups), builder.getInt32(groups));
  set(offsetof(Event, space), builder.getInt32(unsigned(site.space)));
  set(offsetof(Event, warp), builder.warp);
  for (const auto &[index, word] : enumerate(header)) put(index * sizeof(uint64_t), word);
  put(offsetof(Event, offsets), offsetTable(builder, pattern));
  // A narrow base may lie below zero when its own lane is idle.
  for (const auto &[group, base] : enumerate(bases))
    put(sizeof(Event) + group * sizeof(uint64_t),
        builder.CreateIntCast(base, base->getType()->getWithNewBitWidth(64), groups < kWarpSize));
  for (const auto &[index, word] : enumerate(furtherWords))
    put(Event::bytesFor(groups, index + 1),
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

// Whether the site's filter holds all that the bases and the pattern give.
Value *isFiltered(WarpBuilder &builder, CallInst &call, const abi::Site &site,
                  const Pattern &pattern, ArrayRef<Value *> bases) {
  if (!(builder.plan.options.variant.observedEvents & abi::setOf(abi::EventKind::Filtered)) ||
      !site.isAccess() || site.kind == abi::EventKind::Store ||
      site.space == abi::MemorySpace::Local ||
      any_of(pattern.offsets, [&](int64_t offset) { return offset % site.bytes; }))
    return builder.getFalse();
  Type *type = bases[0]->getType();
  Value *filters = builder.field(builder.getPtrTy(), offsetof(BlockContext, filters));
  const auto read = [&](size_t field) {
    Value *address = builder.offset(filters, siteIndexOf(call) * sizeof(abi::Filter) + field);
    Value *word = builder.CreateTrunc(builder.CreateLoad(builder.getInt64Ty(), address),
                                      type->getScalarType());
    return type->isVectorTy() ? builder.splat(word) : word;
  };
  Value *first = read(offsetof(abi::Filter, first)), *count = read(offsetof(abi::Filter, count));
  const auto [least, most] = std::ranges::minmax(pattern.offsets);
  Value *holds = ConstantInt::getTrue(type->getWithNewBitWidth(1));
  for (Value *base : bases) {
    holds = builder.CreateAnd(builder.CreateIsNull(builder.CreateAnd(base, site.bytes - 1)), holds);
    for (const int64_t offset : std::set{least, most}) {
      Value *address = builder.CreateAdd(base, ConstantInt::getSigned(type, offset));
      holds =
          builder.CreateAnd(builder.CreateICmpULT(builder.CreateSub(address, first), count), holds);
    }
  }
  return builder.holdsEverywhere(holds);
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
  const auto log = [&](const Pattern &pattern, ArrayRef<Value *> bases) {
    return builder.usuallyOr(
        builder.CreateNot(isFiltered(builder, call, *site, pattern, bases)),
        [&] { return append(builder, call, *site, pattern, bases, words), Values(); },
        [] { return Values(); });
  };
  const auto laneByLane = [&] { return log({}, addresses.addresses()); };
  // It takes less code, and shapes seldom fail.
  const auto byService = [&] {
    words.insert(words.begin(), addresses.addresses());
    emitService(builder, call.getOperand(0), words);
    return Values();
  };
  // A tool adds in 64 bits, which comes to the same while the offsets are small.
  const auto pattern = addresses.likelyPattern(site->isAccess() ? site->bytes : 0);
  if (!pattern || (first->bits < 64 && !all_of(pattern->offsets, isInt<24>)))
    return laneByLane(), true;
  const Placement placement = addresses.place(*pattern);
  builder.usuallyOr(
      placement.holds, [&] { return log(*pattern, placement.bases); },
      [&] { return addresses.hasVaryingTerm() ? laneByLane() : byService(); });
  return true;
}

} // namespace cuweft::jit
