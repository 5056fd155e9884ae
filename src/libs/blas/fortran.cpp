#include "libs/blas/fortran.h"

#include "support/environment.h"

#include <dlfcn.h>

#include <climits>

namespace cuweft::libs::blas {
namespace {

struct OpenBlas {
  void *library;
  const char *prefix; // Of its symbols.
};

OpenBlas openOpenBlas() {
  // pip puts OpenBLAS's own wheel beside ours, which holds this library four folders down.
  if (void *library =
          dlopen("$ORIGIN/../../../../scipy_openblas32/lib/libscipy_openblas.so", RTLD_LAZY))
    return {library, "scipy_"};
  void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
  if (!library)
    printMessage("on the CPU, cuBLAS and cuSOLVER need OpenBLAS, which PyPI has as "
                 "scipy-openblas32 and Debian as "
                 "libopenblas0-pthread (" +
                 std::string(dlerror()) + ')');
  return {library, ""};
}

char letterAt(std::string_view letters, unsigned index) {
  require(index < letters.size());
  return letters[index];
}

} // namespace

Fortran::Fortran(const std::string &name) {
  static const OpenBlas openBlas = openOpenBlas();
  require(openBlas.library, kLibrary.notInitialized);
  function_ = dlsym(openBlas.library, (openBlas.prefix + name + '_').c_str());
  if (!function_) refuse("OpenBLAS's " + name);
}

void requireLapack() { static const Fortran anyRoutine("dgesdd"); }

int lapack(const ElementType &type, std::string_view name,
           std::initializer_list<LapackArgument> arguments, WorkAreas areas,
           const std::vector<LapackArgument> &afterAreas) {
  std::string symbol = type.prefix + std::string(name);
  if (!type.isComplex() && name.starts_with("un")) symbol.replace(1, 2, "or");
  if (!type.isComplex() && name.starts_with("he")) symbol.replace(1, 2, "sy");
  const Fortran routine(symbol);

  struct Area {
    HostMatrix room;
    int length = -1; // This asks for the best length, which comes back as the first element.
  };
  std::vector<Area> wanted;
  if (areas != WorkAreas::None) wanted.push_back({{type, 1}});
  if (areas == WorkAreas::ElementsRealsAndIntegers) {
    if (type.isComplex()) wanted.push_back({{elementType(type.part), 1}});
    wanted.push_back({{elementType(CUDA_R_32I), 1}});
  }
  const auto call = [&] {
    Fortran::Arguments all;
    for (const LapackArgument &argument : arguments) all.push_back(argument.address());
    for (const Area &area : wanted) all.insert(all.end(), {area.room.data, &area.length});
    for (const LapackArgument &argument : afterAreas) all.push_back(argument.address());
    int info = 0;
    all.push_back(&info);
    routine.call(all);
    return info;
  };
  if (!wanted.empty()) call();
  for (Area &area : wanted) {
    // A float may have rounded it down.
    area.length = int(std::min<double>(area.room(0).real() * 1.001 + 1, INT_MAX));
    area.room = HostMatrix(*area.room.type, area.length);
  }
  return call();
}

char letterOf(cublasOperation_t op) { return letterAt("NTC", op); }
char letterOf(cublasFillMode_t fill) { return letterAt("LU", fill); }
char letterOf(cublasDiagType_t diagonal) { return letterAt("NU", diagonal); }
char letterOf(cublasSideMode_t side) { return letterAt("LR", side); }

} // namespace cuweft::libs::blas
