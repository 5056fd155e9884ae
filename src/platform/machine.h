// What the system tells of the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cuweft {

// The features of the processor, in a form that is only good for comparing.
std::string processorCapabilities();
// How wide the addresses of this process are: 39, 42 or 48 bits on Arm, and 47 on x86-64.
int widthOfAddresses();

// What the machine does not show is left empty.
std::optional<std::string> processorName();
std::optional<uint64_t> lastCacheBytes();
// Free now, if the cache of files gave way.
std::optional<uint64_t> availableMemoryBytes();

// The processor's sensors. Power takes 50 ms to measure.
using Reading = std::optional<unsigned>;
Reading celsius();
Reading milliwatts();
Reading milliwattLimit();
Reading megahertz();
Reading highestMegahertz();

} // namespace cuweft
