// Times the work that a driver call queues. It uses events, which every device has.
#pragma once

#include <cuda.h>

#include <array>
#include <string_view>

namespace cuweft::prof {

// What a driver call's arguments say of its work, going by their types.
struct CallFacts {
  std::string_view name;
  bool isPerThread;
  CUstream stream = nullptr;
  CUfunction function = nullptr;
  std::array<CUdeviceptr, 2> pointers{}; // To and from.
  std::array<CUmemorytype, 2> types{CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED};
  std::array<size_t, 2> lastSizes{};

  void note(CUstream value) { stream = value; }
  void note(CUfunction value) { function = value; }
  void note(const CUlaunchConfig *config) { stream = config ? config->hStream : nullptr; }
  void note(CUdeviceptr pointer) { pointers = {pointers[1], pointer}; }
  void note(size_t size) { lastSizes = {lastSizes[1], size}; }

  template <class T> void note(T value) {
    if constexpr (requires { value->WidthInBytes; }) {
      if (!value) return;
      pointers = {value->dstDevice, value->srcDevice};
      types = {value->dstMemoryType, value->srcMemoryType};
      lastSizes = {0, value->WidthInBytes * value->Height};
      if constexpr (requires { value->Depth; }) lastSizes[1] *= value->Depth;
    }
  }
};

void useDriver(void *driver);
void nameStream(CUstream stream, std::string_view name);

class DeviceTimer {
public:
  // Just before the call, and just after it.
  explicit DeviceTimer(const CallFacts &call);
  void finish(CUresult result);

private:
  const CallFacts &call_;
  CUstream stream_;
  CUcontext context_ = nullptr;
  CUevent start_ = nullptr;
  uint64_t queued_ = 0;
};

} // namespace cuweft::prof
