// The threads that help whoever runs a grid.
#pragma once

#include <atomic>

namespace cuweft::cpu {

// Work that any number of threads can do together. Its owner calls work() too, then dismiss().
class SharedWork {
public:
  // Returns when nothing is left to start.
  virtual void work() = 0;

protected:
  ~SharedWork() = default;

  // Asks up to that many idle workers to call work().
  void invite(unsigned helpers);
  // Withdraws the invitation, and waits for the workers that took it.
  void dismiss();

private:
  friend class WorkerPool;

  bool invited_ = false;
  unsigned openPlaces_ = 0;
  std::atomic<unsigned> helpers_ = 0;
};

} // namespace cuweft::cpu
