// Loads and stores. Lanes whose addresses lie close together share a window of memory, which is
// moved as a whole and shuffled; all others gather or scatter.
#include "jit/ir/inspect.h"
#include "jit/warp/lane_addresses.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using Values = WarpBuilder::Values;

struct Window {
  unsigned firstLane, lanes;
  int64_t start; // In bytes, from the group's base.
  unsigned elements;
  SmallVector<int, kWarpSize> elementOfLane;

  bool hasLanesInOrder() const {
    return elements == lanes && equal(elementOfLane, seq<int>(lanes));
  }
};

class Transfer {
public:
  Transfer(WarpBuilder &builder, const Access &access)
      : builder_(builder), access_(access), first_(*access.parts.front()),
        addresses_(builder, access.address), bytes_(accessedBytes(first_)),
        element_(accessedType(first_)), isLoad_(isa<LoadInst>(first_)),
        isPrivate_(access.address.space == kShared || access.address.space == kLocal),
        hasMasks_(builder.plan.target.hasMaskRegisters()) {}

  void emit() {
    if (isLoad_ && !builder_.shapeOf(&first_).isVarying()) return loadForEachGroup();
    if (!isLoad_ && addresses_.isUniform()) return storeOnce();

    fenceIfOrdered(true);
    const auto pattern = addresses_.likelyPattern(bytes_ * access_.parts.size());
    const SmallVector<Window> windows = pattern ? chooseWindows(*pattern) : SmallVector<Window>();
    const Values results = windows.empty() ? moveByLanes() : moveByWindows(*pattern, windows);
    fenceIfOrdered(false);
    for (const auto [part, result] : zip(access_.parts, results))
      builder_.define(*part, {builder_.CreateBitCast(result, WarpBuilder::wide(part->getType()))});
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

  Value *storedVector(Instruction *store) {
    return builder_.CreateBitCast(builder_.vector(store->getOperand(0)),
                                  WarpBuilder::wide(element_));
  }

  // --- Windows

  std::optional<Window> windowFor(const Pattern &pattern, unsigned firstLane,
                                  unsigned lanes) const {
    const auto offsets = ArrayRef(pattern.offsets).slice(firstLane, lanes);
    const auto [least, most] = std::ranges::minmax(offsets);
    const uint64_t span = uint64_t(most) - least;
    if (span > abi::kVectorSlack - bytes_ * access_.parts.size()) return std::nullopt;
    Window window{firstLane, lanes, least, unsigned(span / bytes_ + access_.parts.size()), {}};
    for (const int64_t offset : offsets) {
      if ((offset - least) % bytes_) return std::nullopt;
      window.elementOfLane.push_back((offset - least) / bytes_);
    }
    const bool canLeaveGaps = isLoad_ || isPrivate_ || hasMasks_;
    if (!canLeaveGaps && is_contained(sourcesOfElements(window), PoisonMaskElem))
      return std::nullopt;
    return window;
  }

  // The cut of the warp that moves the least memory, unless a gather would be cheaper.
  SmallVector<Window> chooseWindows(const Pattern &pattern) const {
    constexpr unsigned kRegisterBytes = 64, kFewestLanes = 8;
    unsigned bestCost = std::max<unsigned>(12, 3 * bytes_ * access_.parts.size() / 2);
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
      if (windows.size() * lanes == kWarpSize && cost < bestCost) {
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
      for (unsigned part = 0; part < access_.parts.size(); ++part)
        sources[element + part] = part * kWarpSize + window.firstLane + lane;
    return sources;
  }

  bool canSkipIdleLanes(const Window &window) const {
    return (isLoad_ && isPrivate_) || (window.hasLanesInOrder() && (hasMasks_ || isPrivate_));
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
    return isLoad_ ? loadWindows(windows, pointers, mask) : storeWindows(windows, pointers, mask);
  }

  // A whole warp gets plain instructions even where the CPU has masked ones, which wait longer for
  // memory.
  Values moveByWindows(const Pattern &pattern, ArrayRef<Window> windows) {
    const Placement placement = addresses_.place(pattern);
    Value *all = builder_.getInt32(abi::kAllLanes);
    const bool anyMask =
        all_of(windows, [&](const Window &each) { return canSkipIdleLanes(each); });
    const auto whole = [&] { return moveWindows(pattern, placement, windows, all); };
    const auto masked = [&] { return moveWindows(pattern, placement, windows, builder_.mask); };
    const auto byLanes = [&] { return moveByLanes(); };
    if (builder_.maskIsFull() || (anyMask && isPrivate_))
      return builder_.usuallyOr(placement.holds, masked, byLanes);

    Value *isWhole = builder_.CreateICmpEQ(builder_.mask, all);
    if (!anyMask)
      return builder_.usuallyOr(builder_.CreateAnd(isWhole, placement.holds), whole, byLanes);
    return builder_.usuallyOr(
        placement.holds, [&] { return builder_.usuallyOr(isWhole, whole, masked); }, byLanes);
  }

  // Into the second-level cache: many streams at once would crowd the first.
  void prefetchBeyond(const Window &window, Value *pointer) {
    constexpr unsigned kDistance = 1024, kLineBytes = 64, kSecondLevel = 2;
    if (!builder_.plan.streams.contains(&access_)) return;
    for (unsigned line = 0; line < window.elements * bytes_; line += kLineBytes)
      builder_.CreateIntrinsic(builder_.getVoidTy(), Intrinsic::prefetch,
                               {builder_.offset(pointer, kDistance + line), builder_.getInt32(0),
                                builder_.getInt32(kSecondLevel), builder_.getInt32(1)});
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
    // LLVM handles a vector of odd length in many small pieces.
    const unsigned size = isPrivate_ || hasMasks_ ? PowerOf2Ceil(window.elements) : window.elements;
    Type *type = FixedVectorType::get(element_, size);
    if (isPrivate_ || (isFull(mask) && size == window.elements))
      return marked(builder_.CreateAlignedLoad(type, pointer, Align(bytes_)));
    Value *wanted = isFull(mask)
                        ? constantMask(size, [&](unsigned i) { return i < window.elements; })
                        : maskOf(window, mask);
    return marked(builder_.CreateMaskedLoad(type, pointer, Align(bytes_), wanted,
                                            Constant::getNullValue(type)));
  }

  // For each part, the elements of the window's lanes.
  Values partsIn(const Window &window, Value *contents) {
    Values parts;
    for (auto elements = window.elementOfLane; parts.size() < access_.parts.size();) {
      parts.push_back(builder_.CreateShuffleVector(contents, elements));
      for (int &element : elements) ++element;
    }
    return parts;
  }

  Values loadWindows(ArrayRef<Window> windows, ArrayRef<Value *> pointers, Value *mask) {
    SmallVector<Values> pieces(access_.parts.size());
    for (const auto [window, pointer] : zip(windows, pointers))
      for (const auto [piecesOfPart, piece] :
           zip(pieces, partsIn(window, loadWindow(window, pointer, mask))))
        piecesOfPart.push_back(piece);
    return map_to_vector(pieces, [&](const Values &piecesOfPart) { return joined(piecesOfPart); });
  }

  Value *storedVectors() {
    return joined(
        map_to_vector(access_.parts, [&](Instruction *part) { return storedVector(part); }));
  }

  Value *joined(ArrayRef<Value *> vectors) {
    return vectors.size() == 1 ? vectors.front() : concatenateVectors(builder_, vectors);
  }

  Values storeWindows(ArrayRef<Window> windows, ArrayRef<Value *> pointers, Value *mask) {
    Value *all = storedVectors();
    for (const auto [window, pointer] : zip(windows, pointers)) {
      SmallVector<int> sources = sourcesOfElements(window);
      if (is_contained(sources, PoisonMaskElem))
        sources.resize(PowerOf2Ceil(sources.size()), PoisonMaskElem);
      Value *data = builder_.CreateShuffleVector(all, sources);
      Value *wanted =
          isFull(mask) ? constantMask(sources.size(), [&](unsigned i) { return sources[i] >= 0; })
                       : maskOf(window, mask);
      if (!isFull(wanted) && hasMasks_ && !isPrivate_) {
        marked(builder_.CreateMaskedStore(data, pointer, Align(bytes_), wanted));
        continue;
      }
      if (!isFull(wanted))
        data = builder_.CreateSelect(
            wanted, data,
            marked(builder_.CreateAlignedLoad(data->getType(), pointer, Align(bytes_))));
      marked(builder_.CreateAlignedStore(data, pointer, Align(bytes_)));
    }
    return {};
  }

  // --- Gathers and scatters

  Values moveByLanes() {
    if (access_.parts.size() > 2) return moveRows();
    if (!isLoad_ || access_.parts.size() > 1 || !addresses_.mayBeUniform()) return moveElements();
    const Placement placement = addresses_.place({});
    const auto loadOnce = [&]() -> Values {
      return {builder_.splat(
          copyOfFirst(builder_.pointerInto(access_.address.space, placement.bases.front())))};
    };
    return builder_.usuallyOr(placement.holds, loadOnce, [&] { return moveElements(); });
  }

  // Each lane copies all its parts at once, to or from a window in scratch memory.
  Values moveRows() {
    const unsigned parts = access_.parts.size(), rowElements = PowerOf2Ceil(parts);
    Window window{0, kWarpSize, 0, kWarpSize * rowElements, {}};
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      window.elementOfLane.push_back(lane * rowElements);
    Type *row = FixedVectorType::get(element_, parts);
    Type *rowSlot = ArrayType::get(element_, rowElements),
         *table = FixedVectorType::get(element_, window.elements);
    Value *rows = builder_.scratch(WarpBuilder::kRowsScratch);

    if (!isLoad_)
      builder_.CreateAlignedStore(
          builder_.CreateShuffleVector(storedVectors(), sourcesOfElements(window)), rows,
          Align(64));
    builder_.forEachLane(addresses_.addresses(), [&](ArrayRef<Value *> own) -> Value * {
      Value *memory = builder_.pointerInto(access_.address.space, own[0]),
            *slot = builder_.CreateGEP(rowSlot, rows, own[1]);
      Value *data = builder_.CreateAlignedLoad(row, isLoad_ ? memory : slot, Align(bytes_));
      builder_.CreateAlignedStore(data, isLoad_ ? slot : memory, Align(bytes_));
      return nullptr;
    });
    return isLoad_ ? partsIn(window, builder_.CreateAlignedLoad(table, rows, Align(64))) : Values();
  }

  Values moveElements() {
    Value *pointers = addresses_.pointers();
    Values results;
    for (const auto &[index, part] : enumerate(access_.parts)) {
      Value *partPointers = builder_.offset(pointers, index * bytes_);
      if (isLoad_)
        results.push_back(gather(partPointers));
      else
        scatter(storedVector(part), partPointers);
    }
    return results;
  }

  bool hasGathers() const { return hasMasks_ && bytes_ >= 4; }

  // LLVM's own expansion, a branch for each lane, takes a hundred times as long to compile.
  void callHelper(size_t table, Value *pointers) {
    builder_.CreateAlignedStore(pointers, builder_.scratch(1), Align(64));
    builder_.callBackSavingRegisters(table + Log2_32(bytes_) * sizeof(void *),
                                     {builder_.scratch(1), builder_.mask, builder_.scratch(0)});
  }

  Value *gather(Value *pointers) {
    Type *type = WarpBuilder::wide(element_);
    if (hasGathers())
      return marked(builder_.CreateMaskedGather(type, pointers, Align(bytes_),
                                                builder_.lanesOf(builder_.mask),
                                                Constant::getNullValue(type)));
    callHelper(offsetof(abi::Callbacks, gather), pointers);
    return builder_.CreateAlignedLoad(type, builder_.scratch(0), Align(64));
  }

  void scatter(Value *data, Value *pointers) {
    if (hasGathers()) {
      marked(builder_.CreateMaskedScatter(data, pointers, Align(bytes_),
                                          builder_.lanesOf(builder_.mask)));
      return;
    }
    builder_.CreateAlignedStore(data, builder_.scratch(0), Align(64));
    callHelper(offsetof(abi::Callbacks, scatter), pointers);
  }

  WarpBuilder &builder_;
  const Access &access_;
  Instruction &first_;
  LaneAddresses addresses_;
  const unsigned bytes_;
  Type *const element_;
  const bool isLoad_, isPrivate_, hasMasks_;
};

} // namespace

void emitLoadOrStore(WarpBuilder &builder, const Access &access) {
  if (accessedBytes(*access.parts.front()) > sizeof(uint64_t)) return emitAtomic(builder, access);
  Transfer(builder, access).emit();
}

} // namespace cuweft::jit
