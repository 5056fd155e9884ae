#pragma once

#include <fcntl.h>
#include <unistd.h>

namespace cuweft {

// For a descriptor that we keep open. In a program that was started without its standard streams,
// it may have got the number of one, and would then receive all that is printed.
inline int movedPastStandardStreams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

} // namespace cuweft
