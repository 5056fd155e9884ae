// The 64-bit forms, which are told their arrays' types. Only entry_points.cpp includes this.
#pragma once

#include "libs/solver/factorisations.h"
#include "libs/solver/spectra.h"

namespace cuweft::libs::solver::wide {

using Params = cusolverDnParams *;
using Type = cudaDataType;

// Makes operands of one call's arrays, whose types must agree with the matrix's.
class Arrays {
public:
  Arrays(Handle *handle, Type type, int *info) : problem_(handle, info), type_(type) {
    problem_.require(type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F ||
                     type == CUDA_C_64F);
  }

  template <class Void> Operand operator()(Void *start) const {
    return {start, type_, std::is_const_v<Void> ? Use::Read : Use::Update};
  }
  Operand operator()(Type type, auto *start) const {
    problem_.require(type == type_);
    return (*this)(start);
  }
  Operand reals(Type type, void *start) const {
    problem_.require(type == elementType(type_).part);
    return {start, type, Use::Update};
  }

private:
  Problem problem_;
  Type type_;
};

// No routine uses its host area, nor needs to be told the size of the other.
#define CUWEFT_AREAS void *work, size_t, void *, size_t

inline void potrf(Handle *handle, Params, Fill fill, int n, Type type, void *a, int lda, Type,
                  CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  factoriseDefinite(handle, fill, n, of(a), lda, of(work), 0, info);
}

inline void potrs(Handle *handle, Params, Fill fill, int n, int columns, Type type, const void *a,
                  int lda, Type typeB, void *b, int ldb, int *info) {
  const Arrays of(handle, type, nullptr);
  solveDefinite(handle, fill, n, columns, of(a), lda, of(typeB, b), ldb, info);
}

inline void getrf(Handle *handle, Params, int m, int n, Type type, void *a, int lda,
                  int64_t *pivots, Type, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  factoriseGeneral(handle, m, n, of(a), lda, of(work), pivots, info);
}

inline void getrs(Handle *handle, Params, Op op, int n, int columns, Type type, const void *a,
                  int lda, const int64_t *pivots, Type typeB, void *b, int ldb, int *info) {
  const Arrays of(handle, type, nullptr);
  solveGeneral(handle, op, n, columns, of(a), lda, pivots, of(typeB, b), ldb, info);
}

inline void geqrf(Handle *handle, Params, int m, int n, Type type, void *a, int lda, Type typeTau,
                  void *tau, Type, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  factoriseQr(handle, m, n, of(a), lda, of(typeTau, tau), of(work), 0, info);
}

inline void trtri(Handle *handle, Fill fill, cublasDiagType_t diagonal, int n, Type type, void *a,
                  int lda, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  invertTriangle(handle, fill, diagonal, n, of(a), lda, of(work), info);
}

inline void sytrs(Handle *handle, Fill fill, int n, int columns, Type type, const void *a, int lda,
                  const int64_t *pivots, Type typeB, void *b, int ldb, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  solveSymmetric(handle, fill, n, columns, of(a), lda, pivots, of(typeB, b), ldb, of(work), info);
}

inline void larft(Handle *handle, Params, cusolverDirectMode_t direction,
                  cusolverStorevMode_t storage, int n, int k, Type type, const void *v, int ldv,
                  Type typeTau, const void *tau, Type typeT, void *t, int ldt, Type, CUWEFT_AREAS) {
  const Arrays of(handle, type, nullptr);
  formBlockReflector(handle, direction, storage, n, k, of(v), ldv, of(typeTau, tau), of(typeT, t),
                     ldt, of(work));
}

inline void syevBatched(Handle *handle, Params, Job job, Fill fill, int n, Type type, void *a,
                        int lda, Type typeW, void *w, Type, CUWEFT_AREAS, int *infos,
                        int batches = 1) {
  const Arrays of(handle, type, infos);
  allEigenvalues(handle, job, fill, n, of(a), lda, of.reals(typeW, w), of(work), 0, infos, nullptr,
                 batches);
}

inline void syevd(auto... arguments) { syevBatched(arguments...); }

inline void syevdx(Handle *handle, Params, Job job, cusolverEigRange_t range, Fill fill, int n,
                   Type type, void *a, int lda, const void *low, const void *high, int first,
                   int last, int64_t *found, Type typeW, void *w, Type, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  const Operand values = of.reals(typeW, w);
  const auto bound = [&](const void *start) {
    return range == CUSOLVER_EIG_RANGE_V
               ? values.type->load(&required(static_cast<const std::byte *>(start))).real()
               : 0;
  };
  someEigenvalues(handle, job, range, fill, n, of(a), lda, bound(low), bound(high), first, last,
                  found, values, of(work), 0, info);
}

inline void geev(Handle *handle, Params, Job leftJob, Job job, int n, Type type, void *a, int lda,
                 Type typeW, void *w, Type, void *, int, Type typeV, void *v, int ldv, Type,
                 CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  const Operand values(w, typeW, Use::Write);
  require(typeW == type || (values.type->isComplex() && values.type->part == type));
  generalEigenvalues(handle, leftJob, job, n, of(a), lda, values, of(job ? typeV : type, v), ldv,
                     of(work), info);
}

inline void gesvd(Handle *handle, Params, char jobU, char jobV, int m, int n, Type type, void *a,
                  int lda, Type typeS, void *s, Type typeU, void *u, int ldu, Type typeV, void *vt,
                  int ldvt, Type, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  tallSingularValues(handle, jobU, jobV, m, n, of(a), lda, of.reals(typeS, s), of(typeU, u), ldu,
                     of(typeV, vt), ldvt, of(work), 0, nullptr, info);
}

inline void gesvdp(Handle *handle, Params, Job job, int isEconomical, int m, int n, Type type,
                   void *a, int lda, Type typeS, void *s, Type typeU, void *u, int ldu, Type typeV,
                   void *v, int ldv, Type, CUWEFT_AREAS, int *info, double *perturbation) {
  const Arrays of(handle, type, info);
  singularValues(handle, job, isEconomical, m, n, of(a), lda, of.reals(typeS, s), of(typeU, u), ldu,
                 of(typeV, v), ldv, of(work), 0, info, nullptr);
  // A GPU's method must perturb a matrix that is nearly singular, and LAPACK's need not.
  if (perturbation) *perturbation = 0;
}

inline void gesvdr(Handle *handle, Params, char jobU, char jobV, int m, int n, int rank, int spare,
                   int iterations, Type type, void *a, int lda, Type typeS, void *s, Type typeU,
                   void *u, int ldu, Type typeV, void *v, int ldv, Type, CUWEFT_AREAS, int *info) {
  const Arrays of(handle, type, info);
  randomisedSingularValues(handle, jobU, jobV, m, n, rank, spare, iterations, of(a), lda,
                           of.reals(typeS, s), of(typeU, u), ldu, of(typeV, v), ldv, of(work),
                           info);
}

#undef CUWEFT_AREAS

} // namespace cuweft::libs::solver::wide
