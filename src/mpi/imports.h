// The functions that the loaded objects take from one another, and a way to put others in their
// place. Unlike a library that must be linked before MPI's, it works however a program was built.
#pragma once

#include <functional>
#include <link.h>
#include <string_view>
#include <vector>

namespace cuweft::mpi {

class LoadedObjects {
public:
  LoadedObjects();

  bool haveOneNamed(std::string_view part) const;

  // The function of that name in the first library that has one, or null.
  void *definitionOf(const char *symbol) const;

  // `choose` gets each symbol that an object imports, and returns what to call instead, or null.
  void redirect(const std::function<void *(const char *symbol)> &choose) const;

private:
  std::vector<dl_phdr_info> objects_;
};

} // namespace cuweft::mpi
