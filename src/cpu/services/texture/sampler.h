// The services behind textures and surfaces. abi/services.h lists their arguments.
#pragma once

#include "abi/device.h"
#include "abi/services.h"
#include "cpu/memory/view.h"

#include <span>

namespace cuweft::cpu {

// words[w][l] is word w of lane l.
using WarpWords = uint64_t (*)[abi::kWarpSize];

// For some lanes of one instruction. As on an H100, a dead handle, or an access of the wrong
// geometry, reads zeros.
void sampleTexture(const View &view, abi::LaneMask lanes, WarpWords words);

uint64_t queryTexture(std::span<const uint64_t, abi::kServiceWords> words);

// The device address of the access, or 0 if it reads zeros and writes nothing. May raise a fault.
uint64_t locateInSurface(std::span<const uint64_t, abi::kServiceWords> words);

} // namespace cuweft::cpu
