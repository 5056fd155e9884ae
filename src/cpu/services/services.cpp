#include "cpu/services/services.h"

#include "cpu/base/faults.h"
#include "cpu/services/format.h"
#include "cpu/services/texture/sampler.h"
#include "support/environment.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>

namespace cuweft::cpu {
namespace {

uint64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int print(ContextServices &context, const ThreadView &view, uint64_t format, uint64_t arguments) {
  if (!format) return -1;
  thread_local std::string text; // A fault leaves this frame without unwinding it.
  text.clear();
  const int argumentCount = appendFormatted(text, view, format, arguments);
  context.print(text);
  return argumentCount;
}

void reportAssertion(ContextServices &context, const ThreadView &view, abi::Dim3 block,
                     abi::Dim3 thread, std::span<const uint64_t> words) {
  const auto text = [&](uint64_t pointer) {
    return std::string_view(pointer ? view.resolve(pointer) : "");
  };
  const std::string_view message = text(words[0]), file = text(words[1]), function = text(words[3]);
  context.flushOutput();
  const std::string line =
      fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n", file,
                  uint32_t(words[2]), function, block.x, block.y, block.z, thread.x, thread.y,
                  thread.z, message);
  std::fputs(line.c_str(), stderr);
}

void release(ContextServices &context, uint64_t pointer) {
  if (!pointer || context.heap().release(pointer)) return;
  printHint(fmt::format("a kernel freed {:#x}, which is no live result of a kernel's malloc or new",
                        pointer));
  raiseFault(abi::Fault::IllegalAddress);
}

} // namespace

void ContextServices::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  printfUsed_ = true;
  output_ += text;
  if (output_.size() > printfBytes) writeOutput();
}

void ContextServices::flushOutput() {
  if (!printfUsed_) return;
  const std::lock_guard lock(mutex_);
  writeOutput();
}

void ContextServices::writeOutput() {
  if (output_.empty()) return;
  std::fwrite(output_.data(), 1, output_.size(), stdout);
  std::fflush(stdout);
  output_.clear();
}

DeviceHeap &ContextServices::heap() {
  const std::lock_guard lock(mutex_);
  heapUsed_ = true;
  return heap_ ? *heap_ : heap_.emplace(device_, heapBytes);
}

void GridServices::serve(abi::Service service, const ThreadView &view, abi::Dim3 blockIndex,
                         abi::Dim3 threadIndex, std::span<uint64_t, abi::kServiceWords> words) {
  ContextServices &context = *launch_.services;
  switch (service) {
  case abi::Service::Clock: words[0] = nanoseconds(); break;
  case abi::Service::Printf: words[0] = print(context, view, words[0], words[1]); break;
  case abi::Service::Assert: reportAssertion(context, view, blockIndex, threadIndex, words); break;
  case abi::Service::Malloc: words[0] = context.heap().allocate(words[0]); break;
  case abi::Service::Free: release(context, words[0]); break;
  case abi::Service::QueryTexture: words[0] = queryTexture(words); break;
  case abi::Service::LocateInSurface: words[0] = locateInSurface(words); break;
  default: std::abort(); // Block::serve does the others for a whole warp.
  }
}

} // namespace cuweft::cpu
