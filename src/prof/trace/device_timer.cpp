#include "prof/trace/device_timer.h"

#include "prof/data/journal.h"

#include <dlfcn.h>
#include <unistd.h>

#include <deque>
#include <map>
#include <mutex>
#include <utility>

namespace cuweft::prof {
namespace {

std::atomic<void *> driver;

// Calls the driver itself, so that the call is not traced.
#define DRIVER(symbol, ...)                                                                        \
  [&] {                                                                                            \
    static const auto address = reinterpret_cast<decltype(symbol) *>(dlsym(driver, #symbol));      \
    return address ? address(__VA_ARGS__) : CUDA_ERROR_NOT_FOUND;                                  \
  }()

// Another thread's capture would otherwise be spoilt by our queries.
class RelaxedCapture {
public:
  RelaxedCapture() { exchange(); }
  ~RelaxedCapture() { exchange(); }

private:
  void exchange() { DRIVER(cuThreadExchangeStreamCaptureMode, &mode_); }
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

CUevent eventIn(CUstream stream) {
  CUevent event = nullptr;
  if (!DRIVER(cuEventCreate, &event, CU_EVENT_DEFAULT)) DRIVER(cuEventRecord, event, stream);
  return event;
}

void destroy(CUevent event) { DRIVER(cuEventDestroy_v2, event); }

CUresult measure(CUevent from, CUevent to, uint64_t &nanoseconds) {
  float milliseconds = 0;
  // Every driver has the first revision of this call.
  const CUresult result = DRIVER(cuEventElapsedTime, &milliseconds, from, to);
  nanoseconds = uint64_t(1e6 * std::max(milliseconds, 0.0f));
  return result;
}

class Timeline {
public:
  struct Work {
    Span span;
    CUcontext context;
    CUevent start, end;
    uint64_t queued;
  };

  static Timeline &instance() {
    static Timeline &timeline = *new Timeline;
    [[maybe_unused]] static const int atExit = std::atexit([] { timeline.collect(); });
    return timeline;
  }

  // Ties the clock of the current context to the host's.
  void synchronise(CUcontext context) {
    const std::lock_guard lock(mutex_);
    CUstream idle = nullptr;
    if (origins_.contains(context) || DRIVER(cuStreamCreate, &idle, CU_STREAM_NON_BLOCKING)) return;
    CUevent event = eventIn(idle);
    DRIVER(cuEventSynchronize, event);
    origins_[context] = {event, nanosecondsNow()};
    DRIVER(cuStreamDestroy_v2, idle);
  }

  void add(Work work) {
    const std::lock_guard lock(mutex_);
    queues_[work.span.track].push_back(std::move(work));
  }

  // Records all that has ended. What a fault has cut short is dropped.
  void collect() {
    if (getpid() != process_) return;
    const std::lock_guard lock(mutex_);
    const RelaxedCapture relaxed;
    for (auto &[stream, queue] : queues_)
      while (!queue.empty() && settle(queue.front())) queue.pop_front();
    std::erase_if(queues_, [](const auto &entry) { return entry.second.empty(); });
  }

  // A context may be about to take its events with it.
  void forgetContexts() {
    const std::lock_guard lock(mutex_);
    const RelaxedCapture relaxed;
    for (auto &[stream, queue] : std::exchange(queues_, {}))
      for (Work &work : queue) {
        DRIVER(cuEventSynchronize, work.end);
        settle(work);
      }
    for (const auto &[context, origin] : std::exchange(origins_, {})) destroy(origin.event);
  }

private:
  struct Origin {
    CUevent event;
    uint64_t time;
  };

  bool settle(Work &work) {
    uint64_t duration = 0, delay = 0;
    const CUresult result = measure(work.start, work.end, duration);
    if (result == CUDA_ERROR_NOT_READY) return false;
    Origin &origin = origins_[work.context];
    if (!result && !measure(origin.event, work.start, delay)) {
      // The device's clock falls behind while kernels compile. No work starts before it is queued.
      if (origin.time + delay < work.queued) origin.time = work.queued - delay;
      work.span.start = origin.time + delay;
      work.span.end = work.span.start + duration;
      record(work.span);
    }
    destroy(work.start);
    destroy(work.end);
    return true;
  }

  const pid_t process_ = getpid();
  std::mutex mutex_;
  std::map<CUcontext, Origin> origins_;
  std::map<uint64_t, std::deque<Work>> queues_; // By stream.
};

bool has(std::string_view name, std::string_view part) { return name.find(part) != name.npos; }

bool queuesWork(std::string_view name) {
  return name.starts_with("cuMemcpy") || name.starts_with("cuMemset") || name == "cuGraphLaunch" ||
         (name.starts_with("cuLaunch") && has(name, "Kernel"));
}

uint64_t numberOf(CUstream stream) {
  unsigned long long number = 0;
  DRIVER(cuStreamGetId, stream, &number);
  return number;
}

std::string kernelName(CUfunction function) {
  const char *name = nullptr;
  if (DRIVER(cuKernelGetName, &name, reinterpret_cast<CUkernel>(function)))
    DRIVER(cuFuncGetName, &name, function);
  return name ? name : "unnamed kernel";
}

char sideOf(CUmemorytype type, CUdeviceptr pointer) {
  if (type == CU_MEMORYTYPE_UNIFIED &&
      DRIVER(cuPointerGetAttribute, &type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer))
    return 'H';
  return type == CU_MEMORYTYPE_HOST ? 'H' : type == CU_MEMORYTYPE_ARRAY ? 'A' : 'D';
}

Span describe(const CallFacts &call) {
  using enum Span::Kind;
  const auto [width, count] = call.lastSizes;
  if (call.function) return {Kernel, kernelName(call.function)};
  if (call.name == "cuGraphLaunch") return {Transfer, "[graph]"};
  if (has(call.name, "Batch")) return {Transfer, "[memcpy batch]"};
  if (call.name.starts_with("cuMemset")) {
    const unsigned elementBytes = has(call.name, "D32") ? 4 : has(call.name, "D16") ? 2 : 1;
    return {.kind = Transfer,
            .name = "[memset]",
            .bytes = elementBytes * count * (has(call.name, "D2D") ? width : 1)};
  }
  std::string direction(call.name.substr(sizeof "cuMemcpy" - 1, sizeof "HtoD" - 1));
  if (!has(direction, "to"))
    direction = {sideOf(call.types[1], call.pointers[1]), 't', 'o',
                 sideOf(call.types[0], call.pointers[0])};
  return {.kind = Transfer, .name = "[memcpy " + direction + "]", .bytes = count};
}

} // namespace

void useDriver(void *handle) { driver = handle; }

void nameStream(CUstream stream, std::string_view name) {
  // Asking for the number of a stream would spoil its capture.
  CUstreamCaptureStatus capture{};
  if (driver && !DRIVER(cuStreamIsCapturing, stream, &capture) &&
      capture == CU_STREAM_CAPTURE_STATUS_NONE)
    record(Span{Span::Kind::StreamName, std::string(name), 0, 0, numberOf(stream)});
}

DeviceTimer::DeviceTimer(const CallFacts &call)
    : call_(call), stream_(!call.stream && call.isPerThread ? CU_STREAM_PER_THREAD : call.stream) {
  if (call.name == "cuCtxDestroy" || call.name == "cuDevicePrimaryCtxReset" ||
      call.name == "cuDevicePrimaryCtxRelease")
    Timeline::instance().forgetContexts();

  CUstreamCaptureStatus capture{};
  if (!isRecording() || !queuesWork(call.name) || DRIVER(cuCtxGetCurrent, &context_) ||
      DRIVER(cuStreamIsCapturing, stream_, &capture) || capture != CU_STREAM_CAPTURE_STATUS_NONE)
    return;
  const RelaxedCapture relaxed;
  Timeline::instance().synchronise(context_);
  // A GPU loads a kernel at its first launch, which would come between the events.
  if (CUfunction loaded = nullptr; call.function)
    DRIVER(cuKernelGetFunction, &loaded, reinterpret_cast<CUkernel>(call.function));
  queued_ = nanosecondsNow();
  start_ = eventIn(stream_);
}

void DeviceTimer::finish(CUresult result) {
  if (start_ && result) {
    destroy(start_);
  } else if (start_) {
    CUevent end = eventIn(stream_);
    Span span = describe(call_);
    span.track = numberOf(stream_);
    Timeline::instance().add({std::move(span), context_, start_, end, queued_});
  }
  if (start_ || has(call_.name, "Synchronize")) Timeline::instance().collect();
}

} // namespace cuweft::prof
