#include "check/host/calls.h"

#include "check/base/script.h"

#include <cuda.h>
#include <fmt/core.h>

#include <utility>

namespace cuweft::check {
namespace {

// The runtime names a call only as that ends.
struct RuntimeCall {
  std::vector<Finding> findings;
  std::vector<RegionPtr> allocations;
};

// It has no destructor, as a program may call CUDA after those of its thread have run.
struct CallState {
  unsigned depth = 0;
  RuntimeCall *runtimeCall = nullptr;
  std::optional<Range> examined;
  std::string_view reason;
  bool isExplained = false; // Its failure has had a finding.

  RuntimeCall &inRuntime() { return *(runtimeCall = runtimeCall ? runtimeCall : new RuntimeCall); }
};
thread_local CallState thisCall;

// Each message here has this in it, for the call's name.
constexpr std::string_view kCall = "{call}";

Finding naming(Finding finding, std::string_view call) {
  const bool isLaunch = call == "cudaLaunchKernel";
  finding.message.replace(finding.message.find(kCall), kCall.size(),
                          isLaunch ? "the launch" : call);
  return finding;
}

// Returns whether it is the memory that is wrong with the call.
bool explainByMemory(const Regions &regions, Finding &finding, std::string_view call, Range range) {
  if (call.starts_with("cuMemFree")) {
    explainBadFree(finding, regions.holding(range.start).get(), range.start, "{call}");
    return true;
  }
  if (range.isEmpty() || !(call.starts_with("cuMemcpy") || call.starts_with("cuMemset")))
    return false;
  const RegionPtr region = regions.nearest(range.start);
  if (region && region->freedAt == Region::kNever && region->addresses.contains(range))
    return false;
  explainStrayAccess(finding, region.get(), Region::kNever, range,
                     fmt::format("{{call}} of {}", counted(range.end - range.start, "byte")));
  if (!region)
    finding.help = "check the order of the arguments, and that the pointer comes from cudaMalloc";
  return true;
}

} // namespace

void CallChecker::enterRuntime() {
  if (thisCall.depth == 0) thisCall = {};
  ++thisCall.depth;
}

void CallChecker::leaveRuntime(std::string_view call) const {
  if (--thisCall.depth > 0 || !thisCall.runtimeCall) return;
  const std::unique_ptr<RuntimeCall> ended(std::exchange(thisCall, {}).runtimeCall);
  for (const Finding &finding : ended->findings) timeline_.reporter.report(naming(finding, call));
  for (const RegionPtr &region : ended->allocations)
    region->isRuntimesOwn = !call.starts_with("cudaMalloc") && call != "cudaHostAlloc";
}

void CallChecker::allocated(const RegionPtr &region) {
  if (thisCall.depth) thisCall.inRuntime().allocations.push_back(region);
  region->isFromDriver = !thisCall.depth;
}

void CallChecker::examining(Range addresses) { thisCall.examined = addresses; }
std::optional<Range> CallChecker::takeExamined() { return std::exchange(thisCall.examined, {}); }
void CallChecker::explain(std::string_view reason) { thisCall.reason = reason; }

void CallChecker::failed(std::string_view call, int error, std::string_view name) const {
  const std::optional<Range> examined = takeExamined();
  const bool isOfRuntime = call.empty(), wasExplained = std::exchange(thisCall.isExplained, false);
  if (error == CUDA_ERROR_NOT_READY || timeline_.hasFault || (isOfRuntime && wasExplained)) return;
  const HostStack stack = HostStack::capture();
  Finding finding{Kind::ApiError,
                  fmt::format("{} fails with {}", kCall, name),
                  {stack.at("called here")},
                  "check the result of every call, and of each launch with cudaGetLastError()"};
  thisCall.isExplained = examined && error == CUDA_ERROR_INVALID_VALUE &&
                         explainByMemory(timeline_.regions, finding, call, *examined);
  if (call.starts_with("cuLaunch") || thisCall.isExplained) timeline_.hasFailedCall = true;
  // The runtime reports its own failures, and may ignore the driver's.
  if (thisCall.depth && !isOfRuntime && !thisCall.isExplained) return;
  // Python's packages try calls that may fail, and raise an exception for any that matters. Only a
  // launch in an extension's C++ can go unnoticed.
  if (isScript() && !thisCall.isExplained && thisCall.reason.empty()) return;
  if (const std::string_view reason = std::exchange(thisCall.reason, {}); !reason.empty())
    finding.message += fmt::format(": {}", reason);
  if (!timeline_.reporter.isNew(finding.kind, stack.identity(), error)) return;
  if (thisCall.depth) return thisCall.inRuntime().findings.push_back(finding);
  finding.isFromDriver = !isOfRuntime && !thisCall.isExplained;
  timeline_.reporter.report(naming(finding, isOfRuntime ? "a call" : call));
}

} // namespace cuweft::check
