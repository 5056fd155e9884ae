// What profiled processes write to their journal.
#pragma once

#include "prof/data/profile.h"

#include <atomic>

namespace cuweft::prof {

// With this among the tool's options, nothing is recorded before cuProfilerStart.
inline constexpr char kStartPaused[] = "paused";

// cuProfilerStart and cuProfilerStop set it.
std::atomic<bool> &isRecording();

uint64_t nanosecondsNow();

void record(Span span);
void record(KernelProfile launch);
void record(PagingCounts counts);

// Sums each kernel's launches, and orders the spans by time and the kernels by predicted time.
Profile readJournal(const std::string &path, bool keepsLaunches);

} // namespace cuweft::prof
