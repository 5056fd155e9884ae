// All the state of the driver that belongs to no one object. Its lock guards it.
#pragma once

#include "support/immortal.h"

#include <cuda.h>

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace cuweft::cpu {
class AddressRange;
class Heap;
} // namespace cuweft::cpu

namespace cuweft::driver {

class Allocation;
class Capture;
class Condition;
class Context;
class Object;
class Pool;
class Scheduler;

// A CPU device that CUDA_VISIBLE_DEVICES leaves.
struct Device {
  // Fails unless there is such a device.
  static Device &from(CUdevice ordinal);
  static int count();

  int ordinal = 0;
  // Which one it is, whatever is visible.
  int slot = 0;
  std::shared_ptr<Context> primaryContext;
  unsigned primaryRetains = 0;
  // What allocation nodes take from, and the most that it has held.
  std::shared_ptr<cpu::Heap> graphHeap;
  uint64_t graphUsedHigh = 0, graphReservedHigh = 0;
};

// The pools of a location, for one type of allocation.
struct PoolChoice {
  std::shared_ptr<Pool> standard, current;
};

struct Driver {
  // A forked child has none of our threads, so it can make no call.
  enum class Phase { NotInitialized, Initialized, ForkedChild };

  std::mutex mutex;
  std::atomic<Phase> phase = Phase::NotInitialized; // Read without the lock.
  // Like the driver's threads, this never ends.
  Scheduler *scheduler = nullptr;

  unsigned long long lastId = 0;
  std::unordered_map<uintptr_t, Object *> objects; // Those whose handles are valid.
  std::map<uint64_t, Object *> textures;           // By the numbers that kernels use.
  std::vector<Device> devices;
  std::vector<Context *> activeContexts;
  std::vector<Capture *> captures;
  std::map<CUgraphConditionalHandle, std::weak_ptr<Condition>> conditions;

  // These two are by their starts.
  std::map<CUdeviceptr, std::shared_ptr<Allocation>> allocations;
  std::map<CUdeviceptr, std::shared_ptr<cpu::AddressRange>> reservations;
  // Memory of other processes, by its file's inode and its offset there.
  std::map<std::pair<uint64_t, uint64_t>, std::weak_ptr<Allocation>> imports;
  std::vector<Pool *> pools;
  // By the type of allocation, the type of location, and the place.
  std::map<std::array<int, 3>, PoolChoice> poolChoices;

  // Who hears of what the device refuses, by their handles. Not every refusal holds the main lock.
  std::mutex logMutex;
  std::map<uintptr_t, std::pair<CUlogsCallback, void *>> logCallbacks;

  // Once a load or a link has asked for that, the PTX no longer tells what a GPU would need.
  bool programLimitsRegisters = false;
  // The first fault that the program has not noticed.
  struct {
    std::string kernel;
    CUresult error = CUDA_SUCCESS;
  } unreadFault;
};

// It is never destroyed, as programs call us from their static destructors, and work may be running
// when they exit.
inline Driver &theDriver() { return immortal<Driver>(); }

} // namespace cuweft::driver
