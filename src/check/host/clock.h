// A vector clock: for each chain of tasks, how many of them lie in the past.
//
// Every task has one, and a wide graph has as many chains as nodes. So a clock is a persistent
// tree, which shares with the clocks that it came from all that it has not changed.
#pragma once

#include <cstdint>
#include <memory>

namespace cuweft::check {

class Clock {
public:
  uint64_t operator[](size_t chain) const;
  bool includes(const Clock &other) const;
  void raise(size_t chain, uint64_t count);
  void join(Clock other);

private:
  struct Node;
  using NodePtr = std::shared_ptr<const Node>;

  void deepen();
  static NodePtr joined(const NodePtr &a, const NodePtr &b);

  NodePtr root_;       // Null stands for zeros.
  unsigned shift_ = 0; // What is left of a chain's number below the root.
};

} // namespace cuweft::check
