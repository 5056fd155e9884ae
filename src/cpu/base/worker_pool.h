// The threads that help whoever runs a grid.
#pragma once

#include <atomic>
#include <cstddef>

namespace cuweft::cpu {

// How many threads run blocks, the caller among them: CUWEFT_THREADS, or the cores we may use.
unsigned workerCount();

// Calls work(context, i) for each i below count, on the caller and the pool's idle workers.
void runInParallel(size_t count, void (*work)(void *context, size_t index), void *context);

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
