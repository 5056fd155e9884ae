#include "check/memory/race_shadow.h"

#include <bit>

namespace cuweft::check {

RaceShadow::RaceShadow(uint64_t bytes)
    : words((bytes + kLineBytes - 1) / kLineBytes * kLineWords),
      lockShift(std::clamp<unsigned>(std::bit_width(words / 1024), 10, 16)), writes(words),
      firstReads(words), secondReads(words), lines(words / kLineWords), values(words * kWordBytes),
      locks(words >> lockShift) {}

void RaceShadow::clear() {
  // Reading leaves untouched pages without memory.
  for (uint64_t first = 0; first < words; first += kLineWords) {
    Line &line = lines.data()[first / kLineWords];
    if (line.opened)
      for (Zeroed<uint64_t> *records : {&writes, &firstReads, &secondReads})
        for (uint64_t word = first; word < first + kLineWords; ++word)
          if (records->get(word)) records->set(word, 0);
    if (line.opened | line.latest) line = {};
  }
}

RecordFormat::RecordFormat(uint64_t threads, uint64_t sites)
    : timeShift_(kMaskBits + std::bit_width(sites)),
      threadShift_(std::max<int>(int(kTagShift) - int(std::bit_width(threads - 1)), timeShift_)),
      lastTime_((uint64_t{1} << (threadShift_ - timeShift_)) - 1) {}

} // namespace cuweft::check
