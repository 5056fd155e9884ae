// The one scheme for divergence. Blocks are laid out in reverse post-order with loops contiguous,
// each has a mask of the lanes that wait to enter it, and a warp always runs the first block whose
// mask is not empty. Lanes thus reconverge as early as they can.
//
// Flow works out which masks can be non-empty where. Those that cannot are never tested, so a
// uniform branch stays a branch, and where no lane waits the warp is known to be whole.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SparseBitVector.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Loop;
class LoopInfo;
} // namespace llvm

namespace cuweft::jit {

// Where the lanes may be that are not running.
struct Elsewhere {
  llvm::SparseBitVector<> blocks; // By position in the layout.
  bool gone = false;              // Exited or parked.

  bool isNowhere() const { return !gone && blocks.empty(); }
  // Whether lanes that go to that block can go straight on.
  bool allComeAfter(unsigned position) const {
    return blocks.empty() || unsigned(blocks.find_first()) > position;
  }
  Elsewhere with(unsigned position) const;
  Elsewhere without(unsigned position) const;
  Elsewhere withGone() const { return {blocks, true}; }
  // Returns whether anything is new.
  bool add(const Elsewhere &other);
};

// Whether lanes park at the rendezvous that begins a block.
enum class Parking { Never, Sometimes, Always };

class Flow {
public:
  Flow(llvm::Function &function, const llvm::LoopInfo &loops);

  // Returns whether it has found new places where the warp is split. None is ever taken back.
  bool solve(llvm::function_ref<bool(llvm::BasicBlock *)> branchDiverges);

  const std::vector<llvm::BasicBlock *> &layout() const { return layout_; }
  unsigned positionOf(const llvm::BasicBlock *block) const { return positions_.at(block); }

  // Whether parts of the warp can be parked in different places while that block runs, or ever.
  bool isSplitAt(unsigned position) const { return split_.test(position); }
  bool lanesSplit() const { return !split_.empty(); }

  Parking parkingAt(unsigned position) const;
  // When the block's mask is tested. It has no blocks if that never happens.
  const Elsewhere &atTest(unsigned position) const { return atTest_[position]; }
  const Elsewhere &atStart(unsigned position) const { return atStart_[position]; }
  // After the block's rendezvous, if it has one.
  Elsewhere atEnd(unsigned position) const;

  // Whether lanes may arrive at different times, and so bring different values to its phis.
  bool isDivergentJoin(const llvm::BasicBlock *block) const;

private:
  void layOut(const std::vector<llvm::BasicBlock *> &order, const llvm::Loop *loop,
              const llvm::LoopInfo &loops);
  void flowToFirst(const Elsewhere &waiting);
  bool flowThrough(unsigned position, bool diverges);
  void propagate(llvm::function_ref<bool(llvm::BasicBlock *)> branchDiverges);
  bool findSplits();

  std::vector<llvm::BasicBlock *> layout_;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> positions_;
  std::vector<Elsewhere> atTest_, atStart_;
  llvm::SparseBitVector<> split_;
};

} // namespace cuweft::jit
