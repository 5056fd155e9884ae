// Eigenvalues and singular values. LAPACK's divide and conquer stands in for each of a GPU's
// methods.
#pragma once

#include "libs/solver/problem.h"

#include <optional>

namespace cuweft::libs::solver {

using Job = cusolverEigMode_t;

// What can be asked of the last run of Jacobi's method. LAPACK's one pass leaves nothing off the
// diagonal.
struct Jacobi {
  static constexpr int sweeps = 1;
  static constexpr double residual = 0;

  bool wasBatch = false;
};

void allEigenvalues(Handle *handle, Job job, Fill fill, int n, Operand a, int lda, Operand w,
                    Operand work, int, Operand infos, Jacobi *settings = nullptr,
                    std::optional<int> batches = {});
void someEigenvalues(Handle *handle, Job job, cusolverEigRange_t range, Fill fill, int n, Operand a,
                     int lda, double low, double high, int first, int last, Operand found,
                     Operand w, Operand work, int, Operand info);
void allWeightedEigenvalues(Handle *handle, cusolverEigType_t kind, Job job, Fill fill, int n,
                            Operand a, int lda, Operand b, int ldb, Operand w, Operand work, int,
                            Operand info, Jacobi *settings = nullptr);
void someWeightedEigenvalues(Handle *handle, cusolverEigType_t kind, Job job,
                             cusolverEigRange_t range, Fill fill, int n, Operand a, int lda,
                             Operand b, int ldb, double low, double high, int first, int last,
                             Operand found, Operand w, Operand work, int, Operand info);
void generalEigenvalues(Handle *handle, Job leftJob, Job job, int n, Operand a, int lda, Operand w,
                        Operand v, int ldv, Operand work, Operand info);

void tallSingularValues(Handle *handle, char jobU, char jobV, int m, int n, Operand a, int lda,
                        Operand s, Operand u, int ldu, Operand vt, int ldvt, Operand work, int,
                        const void *, Operand info);
void singularValues(Handle *handle, Job job, int isEconomical, int m, int n, Operand a, int lda,
                    Operand s, Operand u, int ldu, Operand v, int ldv, Operand work, int,
                    Operand info, Jacobi *settings);
void smallSingularValues(Handle *handle, Job job, int m, int n, Operand a, int lda, Operand s,
                         Operand u, int ldu, Operand v, int ldv, Operand work, int, Operand infos,
                         Jacobi *settings, int batches);
void leadingSingularValues(Handle *handle, Job job, int rank, int m, int n, Operand a, int lda,
                           long long strideA, Operand s, long long strideS, Operand u, int ldu,
                           long long strideU, Operand v, int ldv, long long strideV, Operand work,
                           int, Operand infos, double *residuals, int batches);
void randomisedSingularValues(Handle *handle, char jobU, char jobV, int m, int n, int rank,
                              int spare, int iterations, Operand a, int lda, Operand s, Operand u,
                              int ldu, Operand v, int ldv, Operand work, Operand info);

} // namespace cuweft::libs::solver
