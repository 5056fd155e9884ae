// Collects the events of one observed block, and hands them to the observer in batches.
#pragma once

#include "abi/kernel.h"
#include "cpu/executor/observer.h"
#include "cpu/program/launch.h"

#include <vector>

namespace cuweft::cpu {

class EventLog {
public:
  explicit EventLog(abi::BlockContext &context) : context_(context) {}

  // The observer may be null, and nothing is ever logged then.
  void bind(ClusterObserver *observer, unsigned block);
  // For an event whose words are in the context's serviceWords.
  void append(const Launch &launch, const abi::Site &site, abi::Event event);
  void deliver() {
    if (context_.logEnd != start()) deliverAll();
  }

private:
  std::byte *start() { return reinterpret_cast<std::byte *>(memory_.data()); }
  void appendToEachSpace(const Launch &launch, unsigned words, abi::Event event);
  void write(unsigned words, abi::Event event);
  void deliverAll();

  abi::BlockContext &context_;
  ClusterObserver *observer_ = nullptr;
  unsigned block_ = 0;
  std::vector<uint64_t> memory_;
};

} // namespace cuweft::cpu
