// The symbols of libcusolver, with the calls that only keep settings or tell sizes.
#include "libs/solver/systems.h"
#include "libs/solver/wide.h"

struct cusolverDnParams {};
struct syevjInfo : cuweft::libs::solver::Jacobi {};
struct gesvdjInfo : cuweft::libs::solver::Jacobi {};

namespace cuweft::libs {
const Library kLibrary = {"libcusolver.so",
                          CUSOLVER_VER_MAJOR,
                          CUSOLVER_VER_MAJOR - 1,
                          CUSOLVER_STATUS_NOT_INITIALIZED,
                          CUSOLVER_STATUS_ALLOC_FAILED,
                          CUSOLVER_STATUS_INVALID_VALUE,
                          CUSOLVER_STATUS_EXECUTION_FAILED,
                          CUSOLVER_STATUS_NOT_SUPPORTED};
} // namespace cuweft::libs

namespace cuweft::libs::solver {
namespace {

void getVersion(int *version) { required(version) = CUSOLVER_VERSION; }
void setStream(Handle *handle, cudaStream_t stream) { opened(handle).stream = stream; }

void setDeterminism(Handle *handle, cusolverDeterministicMode_t mode) {
  require(mode == CUSOLVER_DETERMINISTIC_RESULTS ||
              mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS,
          CUSOLVER_STATUS_INTERNAL_ERROR);
  opened(handle).determinism = mode;
}

template <auto kSetting> void get(Handle *handle, auto *value) {
  required(value) = opened(handle).*kSetting;
}

// These choose among a GPU's algorithms, or let one stop early.
void tune(auto *settings, auto...) { required(settings); }

template <auto kOutcome> void getOutcome(Handle *handle, const Jacobi *settings, auto *value) {
  opened(handle);
  require(!required(settings).wasBatch, CUSOLVER_STATUS_NOT_SUPPORTED);
  required(value) = *kOutcome;
}

// LAPACK works in the host's memory. We still ask for an area, as a GPU does, so that a program
// that gives none fails here too. The place for its size is the last `int *`.
void measure(Handle *handle, auto... arguments) {
  opened(handle);
  int *elements = nullptr;
  const auto note = [&](auto argument) {
    if constexpr (std::is_same_v<decltype(argument), int *>) elements = argument;
  };
  (note(arguments), ...);
  required(elements) = 1;
}

// The same for the calls that count their areas in bytes.
void measureWide(Handle *handle, auto... arguments) {
  opened(handle);
  const auto tell = [](auto argument) {
    if constexpr (std::is_same_v<decltype(argument), size_t *>) required(argument) = sizeof(Number);
  };
  (tell(arguments), ...);
}

} // namespace

#define CUWEFT_SOLVER_CALL(name, implementation, parameters)                                       \
  CUWEFT_LIBRARY_FUNCTION(cusolverStatus_t, name, parameters,                                      \
                          implementation(narrowed(arguments)...))
#include <cuweft/solver/calls.def>

} // namespace cuweft::libs::solver
