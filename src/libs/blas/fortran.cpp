#include "libs/blas/fortran.h"

#include "support/environment.h"

#include <dlfcn.h>

namespace cuweft::libs::blas {
namespace {

void *openOpenBlas() {
  void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
  if (!library)
    printMessage("cuBLAS on the CPU needs OpenBLAS, which Debian has as libopenblas0-pthread (" +
                 std::string(dlerror()) + ')');
  return library;
}

char letterAt(std::string_view letters, unsigned index) {
  require(index < letters.size());
  return letters[index];
}

} // namespace

Fortran::Fortran(const std::string &name) {
  static void *const library = openOpenBlas();
  require(library, kLibrary.notInitialized);
  function_ = dlsym(library, (name + '_').c_str());
  if (!function_) refuse("OpenBLAS's " + name);
}

char letterOf(cublasOperation_t op) { return letterAt("NTC", op); }
char letterOf(cublasFillMode_t fill) { return letterAt("LU", fill); }
char letterOf(cublasDiagType_t diagonal) { return letterAt("NU", diagonal); }
char letterOf(cublasSideMode_t side) { return letterAt("LR", side); }

} // namespace cuweft::libs::blas
