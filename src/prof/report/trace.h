// The timeline in the Chrome trace format.
#pragma once

#include "prof/data/profile.h"
#include "support/json.h"

namespace cuweft::prof {

Json microseconds(auto nanoseconds) { return double(nanoseconds) / 1000; }

// Streams beyond that many share tracks, and so do threads.
Json traceJson(const Profile &profile, size_t mostTracks);

} // namespace cuweft::prof
