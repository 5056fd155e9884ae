// The code of one variant of a kernel, and the choice of when to optimise it.
//
// A kernel starts in the first tier. Once it has run there for a share of what optimising it would
// take, that is done in the background. The cache keeps count of such time from run to run.
#pragma once

#include "cpu/code/jit_client.h"
#include "cpu/code/native_code.h"
#include "cpu/interpreter/interpreter.h"
#include "cpu/program/program.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

namespace cuweft::cpu {

class VariantCode : public std::enable_shared_from_this<VariantCode> {
public:
  using Duration = std::chrono::nanoseconds;

  struct Continuation {
    uint32_t loop;
    std::unique_ptr<NativeCode> code;
  };

  // Takes the best code that the cache has, or has the first tier made. Throws JitError.
  VariantCode(const Kernel &kernel, abi::Variant variant);

  // Its entry is null if there is a first tier.
  const abi::KernelInfo &info() const { return info_; }
  std::span<const abi::Site> sites() const { return sites_; }

  // Null until it is there. It then stays.
  const NativeCode *native() const { return native_.load(std::memory_order_acquire); }
  // For as long as there is no native code.
  const InterpretedCode &firstTier() const { return *firstTier_; }
  bool staysInFirstTier() const { return state_ == State::Dropped; }
  Duration optimisingTime() const; // An estimate.

  // May wait for optimised code. Returns false, after a message, if the launch must not go ahead.
  bool prepareForLaunch() { return native() || considerWaiting(); }
  void addTimeInFirstTier(Duration time);

  // For a call that does not end. The latest continuation that has been made is the one on offer.
  void askForContinuation(uint32_t loop);
  const Continuation *continuation() const { return continuation_.load(std::memory_order_acquire); }

  // For Tiers::Both.
  void optimiseNow(std::optional<uint32_t> loop);

  // As its last launch measured.
  std::atomic<double> nanosecondsPerCluster = 1e9;

private:
  enum class State { Cold, Queued, Optimised, Dropped };

  bool loadNative();
  void adopt(std::unique_ptr<NativeCode> code);
  void store(std::string_view object);
  void loadFirstTier(std::string_view bytecode, std::string_view bitcode);
  void recallEarlierRuns();
  abi::JitRequest requestFor(abi::JitRequest::Job job, std::string_view input) const;

  bool considerWaiting();
  void queue(bool isUrgent);
  void optimise(Jit jit);
  void makeContinuation(uint32_t loop, Jit jit);
  // Calls compile(), and logs it. Returns false, having said why, if it has thrown.
  bool attempt(std::string_view done, const std::function<void()> &compile) const;
  void log(std::string_view done, std::chrono::steady_clock::time_point started) const;

  const std::string kernel_;
  const abi::Variant variant_;
  std::string key_, bitcode_;
  abi::KernelInfo info_{};
  std::span<const abi::Site> sites_;
  std::optional<InterpretedCode> firstTier_;

  std::unique_ptr<NativeCode> ownedNative_;
  std::atomic<const NativeCode *> native_ = nullptr;
  std::atomic<const Continuation *> continuation_ = nullptr;
  std::atomic<State> state_ = State::Cold;
  std::atomic<Duration::rep> time_ = 0; // In the first tier, in this run and earlier ones.
  std::atomic<Duration::rep> timeOnRecord_ = 0;
  std::atomic<bool> hasWaited_ = false, awaitsContinuation_ = false;
  bool isRunOften_ = false;

  std::mutex compiling_; // Held throughout a compile. It guards the list.
  std::list<Continuation> continuations_;
  std::mutex settling_;
  std::condition_variable settled_;
};

} // namespace cuweft::cpu
