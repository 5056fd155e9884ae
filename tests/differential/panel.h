// Executors that are given the same kernels, and what they disagree about.
#pragma once

#include "worker.h"

#include <cstdint>
#include <list>
#include <vector>

namespace cuweft::differential {

struct Verdict {
  // Empty if all agree. Otherwise it tells one kind of failure from another, to guide shrinking.
  std::string failure;
  std::string details;
  uint64_t digest = 0; // Of the first executor's output.
};

class Panel {
public:
  Panel(const std::vector<Executor> &executors, std::chrono::seconds patience);

  Verdict judge(const std::string &ptx);

private:
  std::vector<Executor> executors;
  std::list<Worker> workers;
};

} // namespace cuweft::differential
