#include "cpu/code/variant_code.h"

#include "cpu/base/device_clock.h"
#include "cpu/code/background.h"
#include "cpu/code/code_settings.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <fmt/format.h>

namespace cuweft::cpu {
namespace {

using namespace std::chrono_literals;
using Job = abi::JitRequest::Job;
using Entry = CodeCache::Entry;

// A kernel is hot once its time in the first tier, times this, reaches that of optimising it.
constexpr int kHotRatio = 8;
// The next launch of a hot kernel waits for a compile as short as this, so that what a program
// times after a warm-up is optimised code.
constexpr auto kShortCompile = 1000ms;
// A program that is run often waits this long in each run, until all its kernels are optimised.
constexpr auto kAllowanceForEachRun = 300ms;
constexpr size_t kMostContinuations = 8;

// A kernel's history has a letter for each of these.
constexpr char kRerun = 'r', kMillisecond = 'm', kOverBudget = 'x';

// The events of observed code, and the lines of the thread executor's, refer to the whole module.
std::string keyOf(const Kernel &kernel, abi::Variant variant) {
  const CodeSettings &settings = codeSettings();
  const std::string &ptx = kernel.program->ptx();
  const bool isPlain = variant.executor <= abi::ExecutorChoice::Warp && !variant.observedEvents;
  return digestOf(abi::packFields(
      {abi::asBytes(variant), settings.cpu, settings.disabledOptimisations, settings.machine,
       jitIdentity(), kernel.name, digestOf(isPlain ? kernel.reach.fingerprint(ptx) : ptx)}));
}

bool takeFromAllowance(VariantCode::Duration time) {
  static std::atomic<VariantCode::Duration::rep> spent = 0;
  return VariantCode::Duration(spent.fetch_add(time.count())) < kAllowanceForEachRun;
}

} // namespace

VariantCode::VariantCode(const Kernel &kernel, abi::Variant variant)
    : kernel_(kernel.name), variant_(variant) {
  const auto started = std::chrono::steady_clock::now();
  const auto &cache = codeSettings().cache;
  const Tiers tiers = codeSettings().tiers;
  if (cache) key_ = keyOf(kernel, variant);

  std::string done = "loaded";
  const bool prefersFirstTier = tiers == Tiers::First || tiers == Tiers::Both;
  if (prefersFirstTier || !loadNative()) {
    if (const auto entry = cache ? cache->read(key_, Entry::FirstTier) : std::nullopt) {
      const auto [bytecode, bitcode] = abi::unpackFields<2>(*entry).value();
      loadFirstTier(bytecode, bitcode);
      if (tiers == Tiers::Auto) recallEarlierRuns();
    } else {
      const abi::KernelCode code =
          askJit(Jit::Foreground, requestFor(Job::Prepare, kernel.program->ptx()));
      if (tiers == Tiers::First && !code.remark.empty())
        throw JitError("CUWEFT_TIER=first cannot run it, as " + code.remark);
      if (!code.object.empty()) {
        store(code.object);
      } else {
        loadFirstTier(code.bytecode, code.bitcode);
        if (cache)
          cache->store(key_, abi::packFields({code.bytecode, code.bitcode}), Entry::FirstTier);
      }
      done = code.remark.empty() ? "compiled" : code.remark + "; compiled";
    }
  }
  if (!firstTier_) {
    info_ = *native()->info;
    sites_ = native()->sites;
  }
  if (tiers == Tiers::First) state_ = State::Dropped;
  log(firstTier_ ? "first tier " + done : done, started);
}

bool VariantCode::loadNative() {
  const auto &cache = codeSettings().cache;
  if (const auto path = cache ? cache->find(key_) : std::nullopt) adopt(NativeCode::load(*path));
  return native();
}

void VariantCode::adopt(std::unique_ptr<NativeCode> code) {
  ownedNative_ = std::move(code);
  native_.store(ownedNative_.get(), std::memory_order_release);
}

void VariantCode::store(std::string_view object) {
  const auto &cache = codeSettings().cache;
  if (const auto path = cache ? cache->store(key_, object) : std::nullopt)
    adopt(NativeCode::load(*path));
  if (!native()) adopt(NativeCode::loadFromMemory(object));
}

void VariantCode::loadFirstTier(std::string_view bytecode, std::string_view bitcode) {
  const auto &program = firstTier_.emplace(abi::bytecode::Program::unpack(bytecode)).program;
  info_ = program.header.info;
  info_.note = program.note.c_str();
  sites_ = program.sites;
  bitcode_ = bitcode;
}

void VariantCode::recallEarlierRuns() {
  const std::string history = codeSettings().cache->recall(key_);
  time_ = timeOnRecord_ = Duration(std::ranges::count(history, kMillisecond) * 1ms).count();
  isRunOften_ = history.find(kRerun) != history.npos;
  if (!isRunOften_) codeSettings().cache->record(key_, {&kRerun, 1});
  // A larger budget than the usual one is a request to try again.
  if (history.find(kOverBudget) != history.npos && codeSettings().budget <= CodeSettings().budget)
    state_ = State::Dropped;
}

abi::JitRequest VariantCode::requestFor(Job job, std::string_view input) const {
  const CodeSettings &settings = codeSettings();
  const bool hasBudget = job != Job::Prepare && settings.tiers == Tiers::Auto;
  return {{job, variant_, 0, hasBudget ? uint32_t(settings.budget.count()) : 0},
          settings.cpu,
          settings.disabledOptimisations,
          kernel_,
          input};
}

VariantCode::Duration VariantCode::optimisingTime() const {
  return firstTier_->program.header.optimisingMilliseconds * 1ms;
}

bool VariantCode::considerWaiting() {
  if (codeSettings().tiers == Tiers::Optimised) {
    const WaitForCode wait;
    optimise(Jit::Foreground);
    return native();
  }
  if (codeSettings().tiers != Tiers::Auto || staysInFirstTier() || hasWaited_) return true;
  // Waiting no longer than the kernel has run at most doubles its time.
  const Duration time(time_), cost = optimisingTime();
  const bool isDue = time >= cost || (cost <= kShortCompile && time * kHotRatio >= cost);
  if (!isDue && !(isRunOften_ && cost <= kShortCompile)) return true;
  if (!isDue && !takeFromAllowance(cost)) return true;
  if (hasWaited_.exchange(true)) return true;

  const WaitForCode wait;
  queue(true);
  // The estimate may be far too low.
  const Duration patience = std::max<Duration>(5 * cost, 1500ms);
  const auto hasSettled = [&] { return state_ >= State::Optimised; };
  std::unique_lock lock(settling_);
  if (!settled_.wait_for(lock, std::min<Duration>(patience, kLongWait), hasSettled) &&
      patience > kLongWait) {
    announceLongWait(kernel_);
    settled_.wait_for(lock, patience - kLongWait, hasSettled);
  }
  return true;
}

void VariantCode::addTimeInFirstTier(Duration added) {
  if (codeSettings().tiers != Tiers::Auto || state_ >= State::Optimised) return;
  const Duration time(time_ += added.count());
  if (time * kHotRatio >= optimisingTime()) queue(false);

  // At each doubling, as the program may end at any moment.
  Duration::rep recorded = timeOnRecord_;
  if (codeSettings().cache && time >= 2 * Duration(recorded) + 1ms &&
      Duration(recorded) < optimisingTime() &&
      timeOnRecord_.compare_exchange_strong(recorded, time.count()))
    codeSettings().cache->record(
        key_,
        std::string(std::min(time - Duration(recorded), optimisingTime()) / 1ms, kMillisecond));
}

void VariantCode::queue(bool isUrgent) {
  State cold = State::Cold;
  if (!state_.compare_exchange_strong(cold, State::Queued) && !isUrgent) return;
  const auto job = [code = weak_from_this()] {
    if (const auto alive = code.lock()) alive->optimise(Jit::Background);
  };
  if (!runInBackground(job, isUrgent)) optimise(Jit::Foreground);
}

void VariantCode::optimise(Jit jit) {
  const std::scoped_lock lock(compiling_);
  if (state_ >= State::Optimised) return;
  const bool hasCode = attempt("optimised", [&] {
    // Another process may have been quicker.
    if (!loadNative()) store(askJit(jit, requestFor(Job::Optimise, bitcode_)).object);
  });
  const std::scoped_lock settling(settling_);
  state_ = hasCode ? State::Optimised : State::Dropped;
  settled_.notify_all();
}

void VariantCode::askForContinuation(uint32_t loop) {
  if (codeSettings().tiers != Tiers::Auto || staysInFirstTier() ||
      awaitsContinuation_.exchange(true))
    return;
  const auto job = [code = weak_from_this(), loop] {
    if (const auto alive = code.lock()) alive->makeContinuation(loop, Jit::Background);
  };
  if (!runInBackground(job, false)) makeContinuation(loop, Jit::Foreground);
}

// One that fails leaves the flag set, so that no other is tried.
void VariantCode::makeContinuation(uint32_t loop, Jit jit) {
  const std::scoped_lock lock(compiling_);
  auto made = std::ranges::find(continuations_, loop, &Continuation::loop);
  if (made == continuations_.end()) {
    if (staysInFirstTier() || continuations_.size() == kMostContinuations) return;
    abi::JitRequest request = requestFor(Job::Continue, bitcode_);
    request.head.loop = loop;
    if (!attempt("optimised in mid-loop", [&] {
          made = continuations_.emplace(made, loop,
                                        NativeCode::loadFromMemory(askJit(jit, request).object));
        }))
      return;
  }
  continuation_.store(&*made, std::memory_order_release);
  awaitsContinuation_ = false;
}

void VariantCode::optimiseNow(std::optional<uint32_t> loop) {
  optimise(Jit::Foreground);
  if (loop && !continuation()) makeContinuation(*loop, Jit::Foreground);
}

bool VariantCode::attempt(std::string_view done, const std::function<void()> &compile) const {
  const auto started = std::chrono::steady_clock::now();
  try {
    compile();
    log(done, started);
    return true;
  } catch (const JitOverBudget &) {
    log("over the budget, and left in the first tier,", started);
    const CodeSettings &settings = codeSettings();
    if (settings.cache && settings.budget >= CodeSettings().budget)
      settings.cache->record(key_, {&kOverBudget, 1});
  } catch (const std::exception &error) {
    printMessage(fmt::format("cannot optimise {}: {}", kernelName(kernel_), error.what()));
  }
  return false;
}

void VariantCode::log(std::string_view done, std::chrono::steady_clock::time_point started) const {
  if (!codeSettings().logs) return;
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - started;
  const auto [x, y, z] = variant_.block;
  printMessage(fmt::format("jit: {} for {}: {}; {} in {:.1f} ms", kernel_,
                           x ? fmt::format("blocks of {}x{}x{}", x, y, z) : "any block", info_.note,
                           done, time.count()));
}

} // namespace cuweft::cpu
