#pragma once

#include <new>

namespace cuweft {

// The process's one T. It is made at its first use and never destroyed, because programs call CUDA
// from static constructors and destructors.
template <class T> T &immortal() {
  alignas(T) static unsigned char storage[sizeof(T)];
  static T &object = *new (storage) T;
  return object;
}

} // namespace cuweft
