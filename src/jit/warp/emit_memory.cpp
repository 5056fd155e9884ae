// Loads and stores. Lanes whose addresses lie close together share a window of memory, which is
// moved as a whole and shuffled; all others gather or scatter.
#include "jit/ir/inspect.h"
#include "jit/warp/lane_addresses.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using Values = WarpBuilder::Values;

constexpr unsigned kLineBytes = 64;

struct Window {
  unsigned firstLane, lanes;
  int64_t start; // In bytes, from the group's base.
  unsigned elements;
  SmallVector<int, kWarpSize> elementOfLane;

  bool hasLanesInOrder() const {
    return elements == lanes && equal(elementOfLane, seq<int>(lanes));
  }
};

// Adjacent bytes or halves move as whole words where they fill them.
unsigned bytesOfElement(const Access &access) {
  const unsigned bytes = accessedBytes(*access.place);
  return bytes < 4 && bytes * access.parts.size() % 4 == 0 ? 4 : bytes;
}

class Transfer {
public:
  Transfer(WarpBuilder &builder, const Access &access)
      : builder_(builder), access_(access), first_(*access.parts.front()),
        addresses_(builder, access.address), partBytes_(accessedBytes(first_)),
        bytes_(bytesOfElement(access)), count_(access.parts.size() * partBytes_ / bytes_),
        element_(bytes_ == partBytes_ ? accessedType(first_) : builder.getInt32Ty()),
        isLoad_(isa<LoadInst>(first_)),
        isPrivate_(access.address.space == kShared || access.address.space == kLocal) {}

  void emit() {
    if (isLoad_ && !builder_.shapeOf(&first_).isVarying()) return loadForEachGroup();
    if (!isLoad_ && addresses_.isUniform()) return storeOnce();
    fenceIfOrdered(true);
    const Values elements = move();
    fenceIfOrdered(false);
    if (isLoad_) defineParts(elements);
  }

private:
  template <class T> T *marked(T *instruction) {
    builder_.markSpace(instruction, access_.address.space);
    return instruction;
  }

  // Only this core touches shared and local memory, so program order is all the order they need.
  Instruction *copyOfFirst(Value *pointer) {
    Instruction *copy = marked(builder_.Insert(first_.clone()));
    *pointerUseOf(*copy) = pointer;
    if (isPrivate_) setAtomicSyncScopeIfAtomic(*copy);
    return copy;
  }

  static void setAtomicSyncScopeIfAtomic(Instruction &access) {
    if (access.isAtomic()) setAtomicSyncScopeID(&access, SyncScope::SingleThread);
  }

  // Vector accesses can be neither volatile nor atomic. Aligned elements never tear, though.
  void fenceIfOrdered(bool before) {
    if (isPrivate_ || (!first_.isVolatile() && !first_.isAtomic())) return;
    const AtomicOrdering ordering =
        isLoad_ ? cast<LoadInst>(first_).getOrdering() : cast<StoreInst>(first_).getOrdering();
    if (isStrongerThanMonotonic(ordering) && before != isLoad_)
      builder_.CreateFence(AtomicOrdering::AcquireRelease);
    else
      builder_.CreateFence(AtomicOrdering::AcquireRelease, SyncScope::SingleThread);
  }

  void loadForEachGroup() {
    Parts parts;
    for (Value *address : addresses_.ofActiveGroups(builder_.shapeOf(&first_).groups))
      parts.push_back(copyOfFirst(builder_.pointerInto(access_.address.space, address)));
    builder_.define(first_, parts);
  }

  void storeOnce() {
    Value *value = builder_.narrowest(first_.getOperand(0));
    if (value->getType()->isVectorTy())
      value = builder_.CreateExtractElement(value, builder_.lowestActiveLane());
    Value *address = addresses_.place({}).bases.front();
    copyOfFirst(builder_.pointerInto(access_.address.space, address))->setOperand(0, value);
  }

  void defineParts(const Values &elements) {
    Type *bits = WarpBuilder::wide(builder_.getIntNTy(8 * partBytes_));
    for (const auto &[index, part] : enumerate(access_.parts)) {
      Value *value = elements[index * partBytes_ / bytes_];
      if (partBytes_ < bytes_)
        value =
            builder_.CreateTrunc(builder_.CreateLShr(value, index * partBytes_ % bytes_ * 8), bits);
      builder_.define(*part, {builder_.CreateBitCast(value, WarpBuilder::wide(part->getType()))});
    }
  }

  Values storedElements() {
    Type *bits = WarpBuilder::wide(builder_.getIntNTy(8 * partBytes_)),
         *type = WarpBuilder::wide(element_);
    Values elements;
    for (const auto &[index, part] : enumerate(access_.parts)) {
      Value *value = builder_.vector(part->getOperand(0));
      if (partBytes_ < bytes_)
        value = builder_.CreateZExt(builder_.CreateBitCast(value, bits), type);
      if (const unsigned shift = index * partBytes_ % bytes_ * 8)
        elements.back() = builder_.CreateOr(builder_.CreateShl(value, shift), elements.back());
      else
        elements.push_back(builder_.CreateBitCast(value, type));
    }
    return elements;
  }

  // Returns each lane's first element, then each one's second, and so on.
  Values move() {
    const auto pattern = addresses_.likelyPattern(bytes_ * count_);
    if (!pattern) return moveByLanes();
    const SmallVector<Window> windows = chooseWindows(*pattern);
    if (addresses_.hasVaryingTerm() && !windows.empty())
      if (const auto butterfly = addresses_.placeButterfly(bytes_ * count_))
        return moveByWindows(*pattern, *butterfly, windows);

    // A guess is not worth its test for a few lanes, and lanes that are known need no window.
    const auto *known = dyn_cast<ConstantInt>(builder_.mask);
    const bool areFew = known && known->getValue().popcount() <= kFewLanes;
    if (!windows.empty() && !areFew)
      return moveByWindows(*pattern, addresses_.place(*pattern), windows);
    if (addresses_.hasVaryingTerm() || pattern->groups > 1) return moveByLanes();
    const Placement placement = addresses_.place(*pattern);
    const auto byOffsets = addresses_.indexed(*pattern, placement.bases.front());
    if (!byOffsets) return moveByLanes();
    return builder_.usuallyOr(
        placement.holds, [&] { return moveIndexed(*byOffsets); }, [&] { return moveOtherwise(); });
  }

  // --- Windows

  std::optional<Window> windowFor(const Pattern &pattern, unsigned firstLane,
                                  unsigned lanes) const {
    const auto offsets = ArrayRef(pattern.offsets).slice(firstLane, lanes);
    const auto [least, most] = std::ranges::minmax(offsets);
    const uint64_t span = uint64_t(most) - least;
    if (span > abi::kVectorSlack - bytes_ * count_) return std::nullopt;
    Window window{firstLane, lanes, least, unsigned(span / bytes_ + count_), {}};
    for (const int64_t offset : offsets) {
      if ((offset - least) % bytes_) return std::nullopt;
      window.elementOfLane.push_back((offset - least) / bytes_);
    }
    return window;
  }

  // The cut of the warp that moves the least memory, unless a gather would be cheaper.
  SmallVector<Window> chooseWindows(const Pattern &pattern) const {
    constexpr unsigned kRegisterBytes = 64, kFewestLanes = 8;
    const unsigned gatherCost = std::max<unsigned>(12, 3 * bytes_ * count_ / 2);
    unsigned bestCost = UINT_MAX;
    SmallVector<Window> best;
    for (unsigned lanes = pattern.groupSize(); lanes >= kFewestLanes; lanes /= 2) {
      SmallVector<Window> windows;
      unsigned cost = 0;
      for (unsigned firstLane = 0; firstLane < kWarpSize; firstLane += lanes) {
        const auto window = windowFor(pattern, firstLane, lanes);
        if (!window) break;
        cost += divideCeil(window->elements * bytes_, kRegisterBytes) + !window->hasLanesInOrder();
        windows.push_back(*window);
      }
      if (windows.size() * lanes != kWarpSize || cost >= gatherCost) continue;
      // Some lanes then have to gather after all.
      if (!builder_.maskIsFull() && !canSkipIdleLanes(windows)) cost += gatherCost;
      if (cost < bestCost) {
        best = std::move(windows);
        bestCost = cost;
      }
    }
    return best;
  }

  // For each element, its index among all parts' vectors laid end to end, or poison for a gap.
  SmallVector<int> sourcesOfElements(const Window &window) const {
    SmallVector<int> sources(window.elements, PoisonMaskElem);
    for (const auto &[lane, element] : enumerate(window.elementOfLane))
      for (unsigned part = 0; part < count_; ++part)
        sources[element + part] = part * kWarpSize + window.firstLane + lane;
    return sources;
  }

  bool canSkipIdleLanes(ArrayRef<Window> windows) const {
    return (isLoad_ && isPrivate_) || all_of(windows, std::mem_fn(&Window::hasLanesInOrder));
  }

  Values moveWindows(const Pattern &pattern, const Placement &placement, ArrayRef<Window> windows,
                     Value *mask) {
    const unsigned space = access_.address.space;
    Values pointers;
    for (const Window &window : windows) {
      Value *base = placement.bases[window.firstLane / pattern.groupSize()];
      Value *pointer = builder_.offset(builder_.pointerInto(space, base), window.start);
      // Private memory is read without a mask, which an idle window's address would not bear.
      if (isPrivate_ && !isFull(mask))
        pointer = builder_.CreateSelect(builder_.anyActive(window.firstLane, window.lanes), pointer,
                                        builder_.pointerInto(space, builder_.getInt32(0)));
      pointers.push_back(pointer);
      if (isFull(mask)) prefetchBeyond(window, pointer);
    }
    const auto permuted = [&](Values elements) {
      for (Value *&element : elements)
        if (placement.partners) element = builder_.permuted(element, placement.partners);
      return elements;
    };
    if (placement.partners && !isFull(mask))
      mask = builder_.ballot(builder_.CreateIsNeg(builder_.CreateShl(
          builder_.splat(mask), builder_.CreateXor(placement.partners, kWarpSize - 1))));
    if (isLoad_) return permuted(loadWindows(windows, pointers, mask));
    storeWindows(windows, pointers, mask, joined(permuted(storedElements())));
    return {};
  }

  // A whole warp gets plain instructions even where the CPU has masked ones, which wait longer for
  // memory.
  Values moveByWindows(const Pattern &pattern, const Placement &placement,
                       ArrayRef<Window> windows) {
    Value *all = builder_.getInt32(abi::kAllLanes);
    const bool anyMask = canSkipIdleLanes(windows);
    const auto whole = [&] { return moveWindows(pattern, placement, windows, all); };
    const auto masked = [&] { return moveWindows(pattern, placement, windows, builder_.mask); };
    const auto byLanes = [&] { return moveOtherwise(); };
    if (builder_.maskIsFull() || (anyMask && (isPrivate_ || isa<Constant>(builder_.mask))))
      return builder_.usuallyOr(placement.holds, masked, byLanes);

    Value *isWhole = builder_.CreateICmpEQ(builder_.mask, all);
    if (!anyMask)
      return builder_.usuallyOr(builder_.CreateAnd(isWhole, placement.holds), whole, byLanes);
    return builder_.usuallyOr(
        placement.holds, [&] { return builder_.usuallyOr(isWhole, whole, masked); }, byLanes);
  }

  // Into the second-level cache: many streams at once would crowd the first.
  void prefetch(Value *pointer) {
    constexpr unsigned kSecondLevel = 2;
    builder_.CreateIntrinsic(
        builder_.getVoidTy(), Intrinsic::prefetch,
        {pointer, builder_.getInt32(0), builder_.getInt32(kSecondLevel), builder_.getInt32(1)});
  }

  // Lanes that walk rows of their own take several steps to cross a line, so at each step some of
  // them look ahead: to the next warp's rows if rows are short, and otherwise along their own.
  void prefetchRows(const LaneAccess &access) {
    constexpr unsigned kShortRow = 4096, kDistance = 256;
    if (!access_.address.hasRowForEachLane || access_.address.followsData ||
        !builder_.maskIsFull() || !builder_.plan.streams.contains(&access_))
      return;
    const auto offsetIn = [&](uint64_t lane) {
      Value *index = builder_.CreateExtractElement(access.indexes, lane);
      return builder_.CreateMul(builder_.CreateSExt(index, builder_.getInt64Ty()),
                                builder_.getInt64(access.scale));
    };
    Value *first = offsetIn(0), *stride = builder_.CreateSub(offsetIn(1), first);
    Value *pointer = builder_.CreatePtrAdd(access.base, first);
    const unsigned steps = kLineBytes / PowerOf2Ceil(access.bytes),
                   lanes = divideCeil(kWarpSize, steps);
    Value *step = builder_.CreateAnd(
        builder_.CreateLShr(builder_.CreatePtrToInt(pointer, builder_.getInt64Ty()),
                            Log2_32(kLineBytes * lanes / kWarpSize)),
        kWarpSize / lanes - 1);
    Value *ahead = builder_.CreateSelect(
        builder_.CreateICmpULE(stride, builder_.getInt64(kShortRow)),
        builder_.CreateMul(stride, builder_.getInt64(kWarpSize)), builder_.getInt64(kDistance));
    Value *skipped = builder_.CreateMul(step, builder_.CreateMul(stride, builder_.getInt64(lanes)));
    pointer = builder_.CreatePtrAdd(pointer, builder_.CreateAdd(ahead, skipped));
    for (unsigned lane = 0; lane < lanes; ++lane, pointer = builder_.CreatePtrAdd(pointer, stride))
      prefetch(pointer);
  }

  void prefetchBeyond(const Window &window, Value *pointer) {
    constexpr unsigned kDistance = 1024;
    if (!builder_.plan.streams.contains(&access_)) return;
    for (unsigned line = 0; line < window.elements * bytes_; line += kLineBytes)
      prefetch(builder_.offset(pointer, kDistance + line));
  }

  Value *maskOf(const Window &window, Value *mask) {
    Value *bits = builder_.CreateTrunc(builder_.CreateLShr(mask, window.firstLane),
                                       builder_.getIntNTy(window.lanes));
    return builder_.CreateBitCast(bits, FixedVectorType::get(builder_.getInt1Ty(), window.lanes));
  }

  Value *constantMask(unsigned size, function_ref<bool(unsigned)> isSet) {
    SmallVector<Constant *> bits;
    for (unsigned i = 0; i < size; ++i) bits.push_back(builder_.getInt1(isSet(i)));
    return ConstantVector::get(bits);
  }

  static bool isFull(Value *mask) {
    return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue();
  }

  Value *loadWindow(const Window &window, Value *pointer, Value *mask) {
    // Private memory has room around it.
    Type *type = FixedVectorType::get(element_,
                                      isPrivate_ ? PowerOf2Ceil(window.elements) : window.elements);
    if (isPrivate_ || isFull(mask))
      return marked(builder_.CreateAlignedLoad(type, pointer, Align(partBytes_)));
    return marked(builder_.CreateMaskedLoad(type, pointer, Align(partBytes_), maskOf(window, mask),
                                            Constant::getNullValue(type)));
  }

  // For each part, the elements of the window's lanes.
  Values partsIn(const Window &window, Value *contents) {
    Values parts;
    for (auto elements = window.elementOfLane; parts.size() < count_;) {
      parts.push_back(builder_.CreateShuffleVector(contents, elements));
      for (int &element : elements) ++element;
    }
    return parts;
  }

  Values loadWindows(ArrayRef<Window> windows, ArrayRef<Value *> pointers, Value *mask) {
    SmallVector<Values> pieces(count_);
    for (const auto [window, pointer] : zip(windows, pointers))
      for (const auto [piecesOfPart, piece] :
           zip(pieces, partsIn(window, loadWindow(window, pointer, mask))))
        piecesOfPart.push_back(piece);
    return map_to_vector(pieces, [&](const Values &piecesOfPart) { return joined(piecesOfPart); });
  }

  Value *joined(ArrayRef<Value *> vectors) {
    return vectors.size() == 1 ? vectors.front() : concatenateVectors(builder_, vectors);
  }

  void storeWindows(ArrayRef<Window> windows, ArrayRef<Value *> pointers, Value *mask, Value *all) {
    // No other core writes private memory, so what lies between the lanes may be written back.
    const bool blends = isPrivate_ && (isFull(mask) || !isa<Constant>(mask));
    for (const auto [window, pointer] : zip(windows, pointers)) {
      SmallVector<int> sources = sourcesOfElements(window);
      if (is_contained(sources, PoisonMaskElem))
        sources.resize(PowerOf2Ceil(sources.size()), PoisonMaskElem);
      Value *data = builder_.CreateShuffleVector(all, sources);
      Value *wanted =
          isFull(mask) ? constantMask(sources.size(), [&](unsigned i) { return sources[i] >= 0; })
                       : maskOf(window, mask);
      if (!isFull(wanted) && !blends) {
        marked(builder_.CreateMaskedStore(data, pointer, Align(partBytes_), wanted));
        continue;
      }
      if (!isFull(wanted))
        data = builder_.CreateSelect(
            wanted, data,
            marked(builder_.CreateAlignedLoad(data->getType(), pointer, Align(partBytes_))));
      marked(builder_.CreateAlignedStore(data, pointer, Align(partBytes_)));
    }
  }

  // --- Gathers and scatters

  // Where a pattern has not held. One that the shapes gave hardly ever fails.
  Values moveOtherwise() {
    const SaveAndRestore rare(isRare_, !addresses_.hasVaryingTerm());
    return moveByLanes();
  }

  Values moveByLanes() {
    const auto apart = [&] { return moveIndexed(addresses_.indexed()); };
    if (!isLoad_ || access_.parts.size() > 1 || !addresses_.mayBeUniform()) return apart();
    const Placement placement = addresses_.place({});
    const auto loadOnce = [&]() -> Values {
      return {builder_.splat(
          copyOfFirst(builder_.pointerInto(access_.address.space, placement.bases.front())))};
    };
    return builder_.usuallyOr(placement.holds, loadOnce, apart);
  }

  // Each lane moves all its elements at once, to or from its row of a window in registers.
  Values moveIndexed(LaneAccess access) {
    const unsigned slot = PowerOf2Ceil(count_);
    Window window{0, kWarpSize, 0, kWarpSize * slot, {}};
    for (const unsigned lane : seq(kWarpSize)) window.elementOfLane.push_back(lane * slot);
    access.mask = builder_.mask;
    access.bytes = bytes_ * count_;
    // An integer that is not aligned must not be narrower than a word.
    const bool isOneInteger = count_ == 1 || access.bytes == sizeof(uint64_t);
    Type *rows = FixedVectorType::get(element_, window.elements),
         *type = isOneInteger ? WarpBuilder::wide(builder_.getIntNTy(8 * access.bytes)) : rows;
    const auto finish = [&](CallInst *call) {
      if (isRare_) call->addFnAttr(Attribute::Cold);
      return marked(call);
    };

    if (!isLoad_) {
      Value *data =
          builder_.CreateShuffleVector(joined(storedElements()), sourcesOfElements(window));
      access.data = builder_.CreateBitCast(data, type);
      finish(createScatter(builder_, access));
      return {};
    }
    prefetchRows(access);
    // Rows are quickest to load without a mask, so idle lanes repeat a running one.
    if (!isOneInteger && !isa<Constant>(access.mask) && addresses_.hasVaryingTerm()) {
      Value *borrowed = builder_.CreateExtractElement(access.indexes, builder_.lowestActiveLane());
      access.indexes = builder_.blend(access.mask, access.indexes, builder_.splat(borrowed));
      access.mask = builder_.getInt32(abi::kAllLanes);
    }
    return partsIn(window,
                   builder_.CreateBitCast(finish(createGather(builder_, type, access)), rows));
  }

  WarpBuilder &builder_;
  const Access &access_;
  Instruction &first_;
  LaneAddresses addresses_;
  const unsigned partBytes_, bytes_, count_; // The last two are of each lane's elements.
  Type *const element_;
  const bool isLoad_, isPrivate_;
  bool isRare_ = false;
};

} // namespace

void emitLoadOrStore(WarpBuilder &builder, const Access &access) {
  if (accessedBytes(*access.parts.front()) > sizeof(uint64_t)) return emitAtomic(builder, access);
  Transfer(builder, access).emit();
}

} // namespace cuweft::jit
