// The formatting of a kernel's printf.
#pragma once

#include "cpu/services/thread_view.h"

#include <string>

namespace cuweft::cpu {

// Appends the text, and returns how many arguments it took. Each argument lies at its natural
// alignment. A bad pointer faults, so nothing is owned or locked while one is read.
int appendFormatted(std::string &text, const ThreadView &view, uint64_t format, uint64_t arguments);

} // namespace cuweft::cpu
