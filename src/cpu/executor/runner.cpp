#include "cpu/executor/runner.h"

#include "cpu/base/faults.h"
#include "cpu/code/code_settings.h"

#include <random>
#include <utility>

namespace cuweft::cpu {

Runner::Runner(VariantCode &code, std::optional<Clock::duration> timeLimit,
               Clock::time_point started)
    : code_(code) {
  if (timeLimit) deadline_.emplace(*timeLimit);
  if (deadline_ && (code.native() || code.staysInFirstTier())) deadline_->start(started);
  findNativeCode();
}

Runner::~Runner() {
  if (interpreter_) countTime();
}

bool Runner::findNativeCode() {
  const NativeCode *native = code_.native();
  if (!native) return false;
  entry_ = native->info->entry;
  if (interpreter_) interpreter_->optimisedFunctions = native->functions;
  if (deadline_) deadline_->watch(Deadline::Code::Kernel, entry_);
  return true;
}

uint32_t Runner::interpret(const uint64_t (&arguments)[abi::bytecode::kMostArguments]) {
  const InterpretedCode &firstTier = code_.firstTier();
  if (!interpreter_) {
    interpreter_.emplace(firstTier, static_cast<Supervisor &>(*this));
    counted_ = Clock::now();
    patience_ = code_.optimisingTime() / 2;
    if (const size_t size = firstTier.steps.size(); codeSettings().tiers == Tiers::Both)
      interpreter_->pollInterval = std::mt19937(size)() % (8 * size);
  }
  callSeen_.reset();
  return interpreter_->call(firstTier.program.header.entry, arguments);
}

// A launch costs more than its time in the interpreter, however short that is.
void Runner::countTime() {
  const Clock::time_point now = Clock::now();
  code_.addTimeInFirstTier(
      std::max<Clock::duration>(now - std::exchange(counted_, now), std::chrono::microseconds(1)));
}

void Runner::poll(std::optional<uint32_t> loop) {
  countTime();
  if (codeSettings().tiers == Tiers::Both) code_.optimiseNow(loop);
  if (!entry_) findNativeCode();

  // Optimised code takes over at the next call, unless this one goes on and on.
  if (!callSeen_) callSeen_ = counted_;
  if (loop && counted_ - *callSeen_ > patience_) {
    code_.askForContinuation(*loop);
    patience_ *= 2;
  }
  if (const VariantCode::Continuation *continuation = code_.continuation()) {
    void *const code = continuation->code->functions[0];
    interpreter_->continuedLoop = continuation->loop;
    interpreter_->continuation = reinterpret_cast<abi::bytecode::Continuation *>(code);
    if (deadline_) deadline_->watch(Deadline::Code::Continuation, code);
  }

  if (!deadline_) return;
  if (code_.staysInFirstTier()) deadline_->start(counted_);
  if (deadline_->hasPassed()) raiseFault(abi::Fault::Timeout);
}

} // namespace cuweft::cpu
