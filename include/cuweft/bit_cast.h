// std::bit_cast, for the host and the device, in any version of C++.
#pragma once

#include "qualifiers.h"

namespace __cuweft {

template <class _To, class _From> __CUWEFT_HOST_DEVICE _To bitCast(const _From &from) {
  static_assert(sizeof(_To) == sizeof(_From), "the sizes differ");
  _To to;
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

} // namespace __cuweft
