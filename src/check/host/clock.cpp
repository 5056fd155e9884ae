#include "check/host/clock.h"

#include <algorithm>
#include <array>

namespace cuweft::check {
namespace {

constexpr unsigned kLevelBits = 3, kFanOut = 1 << kLevelBits;

} // namespace

// A leaf has counts, and any other node children.
struct Clock::Node {
  std::array<uint64_t, kFanOut> counts{};
  std::array<NodePtr, kFanOut> children;

  friend bool operator==(const Node &, const Node &) = default;
};

uint64_t Clock::operator[](size_t chain) const {
  const Node *node = chain >> shift_ < kFanOut ? root_.get() : nullptr;
  for (unsigned shift = shift_; node && shift; shift -= kLevelBits)
    node = node->children[(chain >> shift) % kFanOut].get();
  return node ? node->counts[chain % kFanOut] : 0;
}

bool Clock::includes(const Clock &other) const {
  Clock own = *this, both = other;
  while (own.shift_ < both.shift_) own.deepen();
  both.join(own);
  return both.root_ == own.root_;
}

void Clock::raise(size_t chain, uint64_t count) {
  Clock single;
  Node node;
  node.counts[chain % kFanOut] = count;
  for (single.root_ = std::make_shared<Node>(node); chain /= kFanOut; single.shift_ += kLevelBits) {
    node = {};
    node.children[chain % kFanOut] = single.root_;
    single.root_ = std::make_shared<Node>(node);
  }
  join(std::move(single));
}

void Clock::join(Clock other) {
  while (shift_ != other.shift_) (shift_ < other.shift_ ? *this : other).deepen();
  root_ = joined(root_, other.root_);
}

void Clock::deepen() {
  if (root_) root_ = std::make_shared<Node>(Node{.children = {root_}});
  shift_ += kLevelBits;
}

Clock::NodePtr Clock::joined(const NodePtr &a, const NodePtr &b) {
  if (!a || !b || a == b) return a ? a : b;
  Node node;
  for (unsigned index = 0; index < kFanOut; ++index) {
    node.counts[index] = std::max(a->counts[index], b->counts[index]);
    node.children[index] = joined(a->children[index], b->children[index]);
  }
  return node == *b ? b : node == *a ? a : std::make_shared<Node>(node);
}

} // namespace cuweft::check
