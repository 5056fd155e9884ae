// Our own threads, the cores that they run on, and what a signal tells of one.
#pragma once

#include <bitset>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <functional>
#include <optional>

namespace cuweft {

// Starts a thread that nobody joins, if the system grants one. It takes no signals but its own
// faults, as a program's handlers must run on the program's threads.
bool startThread(const char *name, std::function<void()> work);

// Whether the process has just one thread besides those that this library has started, which never
// end. It says no if it cannot tell.
bool programHasOneThread();

// The number by which the system and debuggers know the calling thread.
uint64_t systemThreadId();

using Cores = std::bitset<1024>;

// Those that a process may run on, or with 0 the calling thread. None if the system does not say.
Cores coresOf(pid_t process = 0);
void bindThisThreadTo(const Cores &cores);

// A timer on the steady clock that sends the calling thread this signal and value.
std::optional<timer_t> createThreadTimer(int signal, void *value);

// Each takes the last argument of a signal's handler.
void *interruptedInstruction(const void *context);
bool faultWasWrite(const void *context);

} // namespace cuweft
