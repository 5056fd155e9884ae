#include "cpu/executor/deadline.h"

#include "cpu/base/faults.h"
#include "platform/threads.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <charconv>
#include <link.h>
#include <span>

namespace cuweft::cpu {
namespace {

// Programs take real-time signals from the low end.
int timerSignal() { return SIGRTMAX - 2; }

// The loaded segment that holds the address.
std::pair<uintptr_t, uintptr_t> segmentAround(void *address) {
  std::pair<uintptr_t, uintptr_t> segment(reinterpret_cast<uintptr_t>(address), 0);
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *result) {
        auto &[start, end] = *static_cast<decltype(segment) *>(result);
        for (const Elf64_Phdr &header : std::span(object->dlpi_phdr, object->dlpi_phnum))
          if (const uintptr_t first = object->dlpi_addr + header.p_vaddr;
              header.p_type == PT_LOAD && start - first < header.p_memsz)
            return start = first, end = first + header.p_memsz, 1;
        return 0;
      },
      &segment);
  return segment;
}

std::optional<std::chrono::duration<double>> readLimit() {
  constexpr double kLongest = 1e9;
  const auto text = setting::kTimeout.value();
  if (!text) return std::nullopt;
  double seconds = 0;
  const auto [end, error] = std::from_chars(text->begin(), text->end(), seconds);
  if (error != std::errc() || end != text->end() || !(seconds > 0 && seconds < kLongest)) {
    printMessage(
        fmt::format("ignoring CUWEFT_TIMEOUT={}: expected a positive number of seconds", *text));
    return std::nullopt;
  }
  return std::chrono::duration<double>(seconds);
}

} // namespace

std::optional<std::chrono::duration<double>> kernelTimeLimit() {
  static const auto limit = readLimit();
  return limit;
}

Deadline::~Deadline() {
  if (timer_) timer_delete(*timer_);
  if (blockedBefore_) pthread_sigmask(SIG_SETMASK, &*blockedBefore_, nullptr);
}

void Deadline::start(Clock::time_point time) {
  if (!end_) end_ = time + limit_;
}

void Deadline::watch(Code kind, void *address) {
  Segment &watched = watched_[size_t(kind)];
  if (const auto at = reinterpret_cast<uintptr_t>(address); !watched.holds(at)) {
    const auto [first, end] = segmentAround(address);
    watched.end = 0; // The timer may come between these.
    watched.start = first;
    watched.end = end;
  }
  start(Clock::now());
  if (!blockedBefore_) startTimer();
}

// Only the kernel's own code can be left at any point: ours may hold a lock. The timer repeats
// until it finds the thread there.
void Deadline::interrupt(int, siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER) return;
  for (const Segment &code : static_cast<Deadline *>(info->si_value.sival_ptr)->watched_)
    if (code.holds(reinterpret_cast<uintptr_t>(interruptedInstruction(context))))
      raiseFault(abi::Fault::Timeout);
}

void Deadline::startTimer() {
  using namespace std::chrono_literals;
  struct sigaction action{};
  action.sa_sigaction = interrupt;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  [[maybe_unused]] static const int installed = sigaction(timerSignal(), &action, nullptr);
  sigset_t ours;
  sigemptyset(&ours);
  sigaddset(&ours, timerSignal());
  pthread_sigmask(SIG_UNBLOCK, &ours, &blockedBefore_.emplace());

  timer_ = createThreadTimer(timerSignal(), this);
  const auto sinceBoot = end_->time_since_epoch();
  const itimerspec schedule{.it_interval = {0, 1ms / 1ns},
                            .it_value = {sinceBoot / 1s, sinceBoot % 1s / 1ns}};
  if (!timer_ || timer_settime(*timer_, TIMER_ABSTIME, &schedule, nullptr))
    printMessage("CUWEFT_TIMEOUT has no effect on this kernel: the system grants no timer");
}

} // namespace cuweft::cpu
