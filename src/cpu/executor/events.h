// Hands what observed code has left in its context to the observer.
#pragma once

#include "abi/kernel.h"
#include "cpu/launch.h"
#include "cpu/observer.h"

namespace cuweft::cpu {

// Delivers an access through generic addresses as one event for each space that its lanes reach.
void deliverGenericAccess(ClusterObserver &observer, WarpEvent event, abi::BlockContext &context,
                          const Launch &launch);

} // namespace cuweft::cpu
