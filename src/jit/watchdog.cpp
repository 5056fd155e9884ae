#include "jit/watchdog.h"

#include "abi/jit_protocol.h"

#include <csignal>
#include <ctime>
#include <poll.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

namespace cuweft::jit {
namespace {

using namespace std::chrono_literals;

constexpr long kMostMegabytes = 2048;
constexpr std::chrono::microseconds kInterval = 20ms;

struct {
  int socket;
  std::optional<std::chrono::nanoseconds> deadline;
  std::string lastWords = abi::JitReply{abi::JitReply::Outcome::OverBudget}.pack();
} watched;

std::chrono::nanoseconds processorTime() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1s + time.tv_nsec * 1ns;
}

void look(int) {
  const int error = errno;
  // The program sends nothing while it waits for a reply.
  if (pollfd program{.fd = watched.socket, .events = POLLIN}; poll(&program, 1, 0) > 0) _exit(0);
  if (watched.deadline &&
      (processorTime() > *watched.deadline || peakMegabytes() > kMostMegabytes)) {
    abi::sendMessage(watched.socket, watched.lastWords);
    _exit(0);
  }
  errno = error;
}

void setTimer(std::chrono::microseconds interval) {
  const itimerval timer{{0, interval.count()}, {0, interval.count()}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

} // namespace

Watchdog::Watchdog(int socket, std::optional<std::chrono::milliseconds> budget) {
  watched.socket = socket;
  watched.deadline = budget ? std::optional(processorTime() + *budget) : std::nullopt;
  std::signal(SIGALRM, look);
  setTimer(kInterval);
}

Watchdog::~Watchdog() { setTimer(0us); }

long peakMegabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

} // namespace cuweft::jit
