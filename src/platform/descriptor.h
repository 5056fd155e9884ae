#pragma once

#include <fcntl.h>
#include <sys/mman.h>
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

// A file in memory, with no place in any folder, or -1. The name is only for debugging.
inline int createMemoryFile(const char *name) {
  return movedPastStandardStreams(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
}

} // namespace cuweft
