#include "analysis/control_flow.h"

#include "analysis/data_flow.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace cuweft::analysis {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::Operation;
using Positions = std::vector<uint32_t>;

bool readsClock(const Instruction &instruction) {
  return std::ranges::any_of(instruction.operands, [](const Operand &operand) {
    const auto which = ptx::SpecialRegister(operand.index);
    return operand.kind == Operand::Kind::Special && which >= ptx::SpecialRegister::Clock &&
           which <= ptx::SpecialRegister::TimerHigh;
  });
}

bool isWholeBarrier(const Instruction &instruction) {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const bool counts = mnemonic.operation == Operation::CountingBarrier;
  return (counts || mnemonic.operation == Operation::BlockBarrier) &&
         instruction.guard == ptx::kNoIndex && !instruction.operands[1 + counts].isPresent();
}

// Which instruction may follow which. The position after the last stands for leaving the function.
class Flow {
public:
  explicit Flow(const ptx::Function &function)
      : next(function.body.size() + 1), previous(next.size()), seenIn_(next.size()) {
    for (uint32_t position = 0; position < function.body.size(); ++position) {
      const Instruction &instruction = function.body[position];
      Positions &targets = next[position];
      switch (instruction.mnemonic->operation) {
      case Operation::Branch: targets = {function.labels[instruction.operands[0].index]}; break;
      case Operation::IndexedBranch: targets = function.labels; break;
      case Operation::Return: targets = {uint32_t(function.body.size())}; break;
      default: break;
      }
      if (targets.empty() || instruction.guard != ptx::kNoIndex) targets.push_back(position + 1);
      for (const uint32_t target : targets) previous[target].push_back(position);
    }
  }

  // The starts, and all that the edges lead to from those that `goesOn` allows.
  Positions reach(const std::vector<Positions> &edges, const Positions &starts,
                  const auto &goesOn) {
    ++search_;
    Positions found;
    const auto add = [&](uint32_t position) {
      if (std::exchange(seenIn_[position], search_) != search_) found.push_back(position);
    };
    std::ranges::for_each(starts, add);
    for (size_t done = 0; done < found.size();)
      if (const uint32_t position = found[done++]; goesOn(position))
        std::ranges::for_each(edges[position], add);
    return found;
  }
  bool wasReached(uint32_t position) const { return seenIn_[position] == search_; }

  // Calls visit(positions) for each loop, during which wasReached() tells its members. The order of
  // the text says nothing: compilers jump back to code that is in no loop.
  void forEachLoop(const auto &visit) {
    const std::vector<Span> spans = searchInDepth();
    for (uint32_t header = 0; header < next.size(); ++header) {
      const auto isBelow = [&](uint32_t other) {
        return spans[header].first <= spans[other].first && spans[other].first < spans[header].end;
      };
      Positions latches;
      std::ranges::copy_if(previous[header], std::back_inserter(latches), isBelow);
      if (latches.empty()) continue;
      visit(reach(previous, latches,
                  [&](uint32_t position) { return position != header && isBelow(position); }));
    }
  }

  std::vector<Positions> next, previous;

private:
  // When a depth-first search has come to a position, and when it has left it. Empty if never.
  struct Span {
    uint32_t first = 0, end = 0;
  };

  std::vector<Span> searchInDepth() const {
    std::vector<Span> spans(next.size());
    uint32_t time = 1;
    spans[0].first = time++;
    for (std::vector<std::pair<uint32_t, size_t>> path{{0, 0}}; !path.empty();) {
      auto &[position, edge] = path.back();
      if (edge == next[position].size()) {
        spans[position].end = time;
        path.pop_back();
      } else if (const uint32_t target = next[position][edge++]; !spans[target].first) {
        spans[target].first = time++;
        path.emplace_back(target, 0);
      }
    }
    return spans;
  }

  std::vector<unsigned> seenIn_;
  unsigned search_ = 0;
};

// A register, a parameter, or memory at an offset from a register. Unoptimised code keeps each
// variable in such a place.
using Place = std::tuple<Operand::Kind, uint32_t, std::optional<int64_t>>;

void forEachPlace(const Instruction &instruction, bool results, const auto &visit) {
  const bool isStore = instruction.mnemonic->operation == Operation::Store;
  for (size_t index = 0; index < instruction.operands.size(); ++index) {
    const Operand &operand = instruction.operands[index];
    if (operand.kind == Operand::Kind::Address && isStore == results) {
      const Operand &base = operand.elements[0];
      if (base.kind == Operand::Kind::Register) visit(Place{base.kind, base.index, operand.value});
    }
    const bool isStoredTo = isStore && operand.kind == Operand::Kind::Address;
    if ((isStoredTo || isResult(instruction, index)) != results) continue;
    forEachLeaf(operand, [&](const Operand &leaf) {
      if (leaf.kind == Operand::Kind::Variable ||
          (leaf.kind == Operand::Kind::Register && !isStoredTo))
        visit(Place{leaf.kind, leaf.index, std::nullopt});
    });
  }
}

bool readsOthersWrites(const ptx::Mnemonic &mnemonic) {
  return mnemonic.operation == Operation::Atomic ||
         mnemonic.operation == Operation::CompareAndSwap || mnemonic.has("volatile") ||
         mnemonic.has("relaxed") || mnemonic.has("acquire");
}

// Whether every trip does what the last did, for as long as memory stays the same. That is so
// unless a branch depends on the clock, or on a value that the loop computes from itself.
bool onlyWaits(const std::vector<Instruction> &body, Positions unsettled,
               std::vector<Place> guards) {
  std::map<Place, unsigned> unsettledWriters;
  for (const uint32_t position : unsettled) {
    forEachPlace(body[position], true, [&](Place place) { ++unsettledWriters[place]; });
    guards.emplace_back(Operand::Kind::Register, body[position].guard, std::nullopt);
  }
  const auto settle = [&](uint32_t position) {
    const Instruction &instruction = body[position];
    bool isSettled = !readsClock(instruction);
    if (!readsOthersWrites(*instruction.mnemonic))
      forEachPlace(instruction, false, [&](Place place) { isSettled &= !unsettledWriters[place]; });
    if (isSettled) forEachPlace(instruction, true, [&](Place place) { --unsettledWriters[place]; });
    return isSettled;
  };
  std::ranges::sort(unsettled);
  while (std::erase_if(unsettled, settle) > 0) {
  }
  return std::ranges::none_of(guards, [&](Place guard) { return unsettledWriters[guard] > 0; });
}

} // namespace

std::vector<Polling> findPolls(const ptx::Function &function) {
  const std::vector<Instruction> &body = function.body;
  std::vector<Polling> polls(body.size());
  Flow flow(function);
  flow.forEachLoop([&](const Positions &loop) {
    std::set<Place> deciding;
    std::set<uint32_t> deciders;
    for (const uint32_t position : loop) {
      const bool stays = std::ranges::all_of(flow.next[position],
                                             [&](uint32_t next) { return flow.wasReached(next); });
      if (!stays) deciding.emplace(Operand::Kind::Register, body[position].guard, std::nullopt);
    }
    const std::vector exits(deciding.begin(), deciding.end());
    for (size_t known = 0; std::exchange(known, deciding.size()) < deciding.size();)
      for (const uint32_t position : loop) {
        bool decides = false;
        forEachPlace(body[position], true,
                     [&](Place place) { decides |= deciding.contains(place); });
        if (!decides) continue;
        deciders.insert(position);
        forEachPlace(body[position], false, [&](Place place) { deciding.insert(place); });
      }
    // libcu++ waits at an mbarrier in a loop that also counts and reads the clock, to back off.
    const bool testsBarrier = std::ranges::any_of(deciders, [&](uint32_t position) {
      return body[position].mnemonic->operation == Operation::TestBarrier;
    });
    const bool waits =
        onlyWaits(body, testsBarrier ? Positions(deciders.begin(), deciders.end()) : loop, exits);
    for (const uint32_t position : deciders)
      polls[position] = std::max(polls[position], waits ? Polling::Waits : Polling::MayGiveUp);
  });
  return polls;
}

std::vector<bool> findSources(const ptx::Function &function, Operation user, size_t operand) {
  using enum Operation;
  constexpr Operation kCopying[] = {Move,  Convert, Store,        Select,
                                    Logic, Shift,   PermuteBytes, InsertField};
  const std::vector<Instruction> &body = function.body;
  std::set<Place> wanted;
  for (const Instruction &instruction : body)
    if (instruction.mnemonic->operation == user &&
        instruction.operands[operand].kind == Operand::Kind::Register)
      wanted.emplace(Operand::Kind::Register, instruction.operands[operand].index, std::nullopt);
  std::vector<bool> sources(body.size());
  for (size_t known = 0; std::exchange(known, wanted.size()) < wanted.size();)
    for (size_t position = body.size(); position-- > 0;) {
      forEachPlace(body[position], true, [&](Place place) {
        sources[position] = sources[position] || wanted.contains(place);
      });
      if (!sources[position]) continue;
      const Operation operation = body[position].mnemonic->operation;
      forEachPlace(body[position], false, [&](Place place) {
        if (operation == Load ? std::get<2>(place).has_value()
                              : std::ranges::count(kCopying, operation) > 0)
          wanted.insert(place);
      });
    }
  return sources;
}

std::vector<bool> mayFollow(const ptx::Function &function, const std::vector<bool> &marked) {
  Positions starts;
  for (uint32_t position = 0; position < marked.size(); ++position)
    if (marked[position]) starts.push_back(position);
  std::vector<bool> follows(function.body.size() + 1);
  Flow flow(function);
  for (const uint32_t position : flow.reach(flow.next, starts, [](uint32_t) { return true; }))
    follows[position] = true;
  return follows;
}

std::vector<bool> sharesStretchWith(const ptx::Function &function,
                                    const std::vector<bool> &marked) {
  const std::vector<Instruction> &body = function.body;
  std::vector<bool> shares(body.size());
  Flow flow(function);
  for (uint32_t start = 0; start < body.size(); ++start) {
    if (start > 0 && !isWholeBarrier(body[start - 1])) continue;
    Positions stretch = flow.reach(flow.next, {start}, [&](uint32_t position) {
      return position < body.size() && !isWholeBarrier(body[position]);
    });
    std::erase(stretch, body.size());
    if (std::ranges::any_of(stretch, [&](uint32_t position) { return marked[position]; }))
      for (const uint32_t position : stretch) shares[position] = true;
  }
  return shares;
}

} // namespace cuweft::analysis
