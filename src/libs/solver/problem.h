// One call of cuSOLVER in the making: its arguments are checked as LAPACK's are, and its work
// leaves LAPACK's `info` on the device.
#pragma once

#include "libs/blas/fortran.h"
#include "libs/common/call.h"

#include <cuweft/solver/types.h>

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t determinism = CUSOLVER_DETERMINISTIC_RESULTS;
};

namespace cuweft::libs::solver {

using blas::lapack;
using blas::LapackArgument;
using blas::letterOf;
using blas::WorkAreas;
using Handle = cusolverDnContext;
using Fill = cublasFillMode_t;
using Side = cublasSideMode_t;
using Op = cublasOperation_t;

inline constexpr int *kNoInfo = nullptr;

// For the options that have two values.
inline bool isValid(auto option) { return unsigned(option) <= 1; }
inline bool fits(int lead, int rows) { return lead >= std::max(rows, 1); }

class Problem : public Call {
public:
  // Gives `info`.
  using Work = std::function<int(const LibraryDevice &, int batch)>;

  Problem(const Handle *handle, const Operand &infos, int batches = 1);
  Problem(const Handle *handle, const Operand &work, const Operand &infos, int batches = 1);

  // Says of the next arguments, in order, whether each is good. The first bad one fails the call,
  // and `info` gets its position times `sign`.
  void expect(std::initializer_list<bool> areGood, int status = CUSOLVER_STATUS_INVALID_VALUE,
              int sign = -1);
  // For what is no one argument's fault, and so leaves 0 in `info`.
  void require(bool condition, int status = CUSOLVER_STATUS_INVALID_VALUE) const;

  void run(const Work &work);

private:
  const Handle *handle_;
  Operand infos_;
  int position_ = 0;
};

// Queues a write of `info`, if there is one.
void setInfo(const Handle *handle, const Operand &info, int value);

} // namespace cuweft::libs::solver
