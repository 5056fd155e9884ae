// What the driver remembers about each thread that calls it.
#pragma once

#include <cuda.h>

#include <memory>
#include <vector>

namespace cuweft::driver {

class Context;
class Stream;

struct HostThread {
  // The last is current.
  std::vector<std::shared_ptr<Context>> contexts;
  // CU_STREAM_PER_THREAD, for each context in which it was used.
  std::vector<std::shared_ptr<Stream>> defaultStreams;
  CUstreamCaptureMode captureMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  // During a call whose name ends in _ptsz or _ptds.
  bool nullStreamIsPerThread = false;
  // During a host function, which may not call CUDA.
  bool isInCallback = false;
};

HostThread &thisThread();

} // namespace cuweft::driver
