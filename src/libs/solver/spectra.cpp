#include "libs/solver/spectra.h"

#include <algorithm>

namespace cuweft::libs::solver {
namespace {

// LAPACK prints complaints of such matrices, or iterates on them in vain.
bool isFinite(const View &a, int m, int n, Fill fill = CUBLAS_FILL_MODE_FULL) {
  for (int column = 0; column < n; ++column)
    for (int row = fill == CUBLAS_FILL_MODE_LOWER ? column : 0;
         row < (fill == CUBLAS_FILL_MODE_UPPER ? column + 1 : m); ++row)
      if (const Number value = a(row, column);
          !std::isfinite(value.real()) || !std::isfinite(value.imag()))
        return false;
  return true;
}

void fillWithNans(const View &array, int rows, int columns = 1) {
  for (int column = 0; column < columns; ++column)
    for (int row = 0; row < rows; ++row) array.set(row, column, NAN);
}

// The matrix B of a generalised problem.
struct Weights {
  cusolverEigType_t kind;
  Operand b;
  int ldb;
};

struct Selection {
  cusolverEigRange_t range;
  double low, high;
  int first, last;
  Operand found;

  // Moves the chosen values and vectors to the front, and tells how many they are.
  int apply(const View &values, const View &vectors, int n) const {
    int count = 0;
    for (int i = 0; i < n; ++i) {
      const double value = values(i).real();
      if (range == CUSOLVER_EIG_RANGE_I && (i + 1 < first || i >= last)) continue;
      if (range == CUSOLVER_EIG_RANGE_V && !(value > low && value <= high)) continue;
      values.set(count, 0, value);
      for (int row = 0; vectors.data && row < n; ++row) vectors.set(row, count, vectors(row, i));
      ++count;
    }
    return count;
  }
};

void solveHermitian(Problem &problem, Job job, Fill fill, int n, const Operand &a, int lda,
                    const Operand &w, const std::optional<Weights> &weights,
                    const std::optional<Selection> &selection = {}) {
  if (weights)
    problem.expect({weights->kind >= CUSOLVER_EIG_TYPE_1 && weights->kind <= CUSOLVER_EIG_TYPE_3});
  problem.expect({isValid(job)});
  if (selection)
    problem.expect(
        {selection->range >= CUSOLVER_EIG_RANGE_ALL && selection->range <= CUSOLVER_EIG_RANGE_V});
  problem.expect({isValid(fill), n >= 0, true, fits(lda, n)});
  if (weights) problem.expect({true, fits(weights->ldb, n)});
  if (selection) {
    const auto &[range, low, high, first, last, found] = *selection;
    const bool isByIndex = range == CUSOLVER_EIG_RANGE_I;
    problem.expect({true, range != CUSOLVER_EIG_RANGE_V || low < high,
                    !isByIndex || (first >= 1 && first <= std::max(n, 1)),
                    !isByIndex || (last >= std::min(n, first) && last <= n)});
  }
  const Place matrices = problem.matrix((job ? a : a.partly()).every(int64_t(lda) * n), lda, n, n),
              allValues = problem.array(w.written().every(n), n),
              second = weights ? problem.matrix(weights->b.partly(), weights->ldb, n, n) : Place(),
              found = selection ? problem.onHost(selection->found) : Place();
  problem.run([=](const LibraryDevice &device, int batch) {
    const View matrix = matrices.view(device, batch), values = allValues.view(device, batch),
               b = second.view(device);
    const char letter = job ? 'V' : 'N';
    int info = 1;
    if (!isFinite(matrix, n, n, fill) || (weights && !isFinite(b, n, n, fill))) {
      fillWithNans(values, n);
      fillWithNans(matrix, n, job ? n : 0);
    } else if (weights) {
      info = lapack(
          *a.type, "hegvd",
          {int(weights->kind), letter, letterOf(fill), n, matrix, lda, b, weights->ldb, values},
          WorkAreas::ElementsRealsAndIntegers);
    } else {
      info = lapack(*a.type, "heevd", {letter, letterOf(fill), n, matrix, lda, values},
                    WorkAreas::ElementsRealsAndIntegers);
    }
    if (selection)
      found.view(device).set(0, 0, info ? 0 : selection->apply(values, job ? matrix : View(), n));
    return info;
  });
}

// Where the first `count` singular vectors of one side go: as columns, or conjugated as rows.
struct Vectors {
  Operand operand;
  int lead, count;
  bool areRows = false;

  Place place(Problem &problem, int length) const {
    if (!count) return {};
    return problem.matrix(operand.written(), lead, areRows ? count : length,
                          areRows ? length : count);
  }
};

int decompose(const View &a, int m, int n, char job, const View &values, const View &left,
              const View &right) {
  const int64_t least = std::min(m, n), most = std::max(m, n);
  std::vector<LapackArgument> areas;
  const HostMatrix reals(elementType(a.type->part),
                         !a.type->isComplex() ? 0
                         : job == 'N' ? 7 * least
                                      : least * std::max(5 * least + 7, 2 * (most + least) + 1)),
      integers(elementType(CUDA_R_32I), 8 * least);
  if (a.type->isComplex()) areas.emplace_back(reals);
  areas.emplace_back(integers);
  return lapack(*a.type, "gesdd",
                {job, m, n, a, int(a.columnStep), values, left, int(left.columnStep), right,
                 int(right.columnStep)},
                WorkAreas::Elements, areas);
}

// Every form takes what it wants from one decomposition.
void runSingular(Problem &problem, int m, int n, const Operand &a, int lda, const Operand &s,
                 int rank, const Vectors &u, const Vectors &v) {
  const int least = std::min(m, n), most = std::max(u.count, v.count);
  const char job = !most ? 'N' : most > least ? 'A' : 'S';
  const Place matrices = problem.matrix(a, lda, m, n), allValues = problem.array(s.written(), rank),
              lefts = u.place(problem, m), rights = v.place(problem, n);
  problem.run([=](const LibraryDevice &device, int batch) {
    if (!least) return 0;
    const View matrix = matrices.view(device, batch);
    const int columns = job == 'A' ? m : job == 'S' ? least : 0, rows = job == 'A' ? n : columns;
    const HostMatrix values(*s.type, least), left(*a.type, m, columns), right(*a.type, rows, n);
    int info = 1;
    if (!isFinite(matrix, m, n)) {
      fillWithNans(values, least);
      fillWithNans(left, m, columns);
      fillWithNans(right, rows, n);
    } else if (a.use == Use::Read) {
      info = decompose(HostMatrix(device, *a.type, matrix, m, n), m, n, job, values, left, right);
    } else {
      info = decompose(matrix, m, n, job, values, left, right);
    }
    convert(device, allValues.view(device, batch), values, rank, 1);
    convert(device, lefts.view(device, batch), left, m, u.count);
    if (v.areRows)
      convert(device, rights.view(device, batch), right, v.count, n);
    else
      convert(device, rights.view(device, batch), right.after(CUBLAS_OP_C), n, v.count);
    return info;
  });
}

bool isOneOf(char job, std::string_view jobs) { return jobs.find(job) != std::string_view::npos; }

void noteRun(Jacobi *settings, bool isBatch) {
  if (settings) settings->wasBatch = isBatch;
}

} // namespace

void allEigenvalues(Handle *handle, Job job, Fill fill, int n, Operand a, int lda, Operand w,
                    Operand work, int, Operand infos, Jacobi *settings,
                    std::optional<int> batches) {
  Problem problem(handle, work, infos, batches.value_or(1));
  solveHermitian(problem, job, fill, n, a, lda, w, {});
  noteRun(settings, batches.has_value());
}

void someEigenvalues(Handle *handle, Job job, cusolverEigRange_t range, Fill fill, int n, Operand a,
                     int lda, double low, double high, int first, int last, Operand found,
                     Operand w, Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  solveHermitian(problem, job, fill, n, a, lda, w, {}, {{range, low, high, first, last, found}});
}

void allWeightedEigenvalues(Handle *handle, cusolverEigType_t kind, Job job, Fill fill, int n,
                            Operand a, int lda, Operand b, int ldb, Operand w, Operand work, int,
                            Operand info, Jacobi *settings) {
  Problem problem(handle, work, info);
  solveHermitian(problem, job, fill, n, a, lda, w, {{kind, b, ldb}});
  noteRun(settings, false);
}

void someWeightedEigenvalues(Handle *handle, cusolverEigType_t kind, Job job,
                             cusolverEigRange_t range, Fill fill, int n, Operand a, int lda,
                             Operand b, int ldb, double low, double high, int first, int last,
                             Operand found, Operand w, Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  solveHermitian(problem, job, fill, n, a, lda, w, {{kind, b, ldb}},
                 {{range, low, high, first, last, found}});
}

// If the values' type is real, they come as all the real parts and then all the imaginary ones.
void generalEigenvalues(Handle *handle, Job leftJob, Job job, int n, Operand a, int lda, Operand w,
                        Operand v, int ldv, Operand work, Operand info) {
  Problem problem(handle, work, info);
  // An H100 finds no left vectors, and says so with this status.
  require(leftJob != CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_STATUS_INTERNAL_ERROR);
  problem.expect({isValid(leftJob), isValid(job), n >= 0, true, fits(lda, n), true, true, true,
                  true, !job || fits(ldv, n)});
  const int length = w.type->isComplex() ? n : 2 * n, lead = job ? ldv : 1;
  const Place matrices = problem.matrix(a, lda, n, n), results = problem.array(w.written(), length),
              rights = job ? problem.matrix(v.written(), ldv, n, n) : Place();
  problem.run([=](const LibraryDevice &device, int) {
    const View matrix = matrices.view(device), values = results.view(device),
               vectors = rights.view(device);
    if (!isFinite(matrix, n, n)) return fillWithNans(values, length), 1;
    const char letter = job ? 'V' : 'N';
    const HostMatrix parts(elementType(a.type->part), n, 2);
    if (a.type->isComplex())
      return lapack(*a.type, "geev",
                    {'N', letter, n, matrix, lda, values, View(), 1, vectors, lead},
                    WorkAreas::Elements, {parts});
    const int outcome =
        lapack(*a.type, "geev",
               {'N', letter, n, matrix, lda, parts, parts.from(0, 1), View(), 1, vectors, lead},
               WorkAreas::Elements);
    for (int i = 0; i < length; ++i) values.set(i, 0, {parts(i).real(), parts(i % n, 1).real()});
    return outcome;
  });
}

void tallSingularValues(Handle *handle, char jobU, char jobV, int m, int n, Operand a, int lda,
                        Operand s, Operand u, int ldu, Operand vt, int ldvt, Operand work, int,
                        const void *, Operand info) {
  Problem problem(handle, work, info);
  problem.expect({isOneOf(jobU, "ASON"), isOneOf(jobV, jobU == 'O' ? "ASN" : "ASON"), m >= 0,
                  n >= 0, true, fits(lda, m), true, true, fits(ldu, isOneOf(jobU, "AS") ? m : 0),
                  true, fits(ldvt, isOneOf(jobV, "AS") ? n : 0)});
  problem.require(m >= n);
  runSingular(problem, m, n, a, lda, s, n,
              jobU == 'O' ? Vectors{a, lda, n}
                          : Vectors{u, ldu,
                                    jobU == 'A'   ? m
                                    : jobU == 'S' ? n
                                                  : 0},
              jobV == 'O' ? Vectors{a, lda, n, true}
                          : Vectors{vt, ldvt, jobV == 'N' ? 0 : n, true});
}

void singularValues(Handle *handle, Job job, int isEconomical, int m, int n, Operand a, int lda,
                    Operand s, Operand u, int ldu, Operand v, int ldv, Operand work, int,
                    Operand info, Jacobi *settings) {
  Problem problem(handle, work, info);
  problem.expect({isValid(job), true, m >= 0, n >= 0, true, fits(lda, m), true, true, fits(ldu, m),
                  true, fits(ldv, n)});
  const int least = std::min(m, n);
  const auto count = [&](int all) { return !job ? 0 : isEconomical ? least : all; };
  runSingular(problem, m, n, a, lda, s, least, {u, ldu, count(m)}, {v, ldv, count(n)});
  noteRun(settings, false);
}

void smallSingularValues(Handle *handle, Job job, int m, int n, Operand a, int lda, Operand s,
                         Operand u, int ldu, Operand v, int ldv, Operand work, int, Operand infos,
                         Jacobi *settings, int batches) {
  constexpr unsigned kLargestSide = 32;
  Problem problem(handle, work, infos, batches);
  problem.expect({isValid(job), unsigned(m) <= kLargestSide, unsigned(n) <= kLargestSide, true,
                  fits(lda, m), true, true, fits(ldu, m), true, fits(ldv, n)});
  const int least = std::min(m, n);
  runSingular(problem, m, n, a.every(int64_t(lda) * n), lda, s.every(least), least,
              {u.every(int64_t(ldu) * m), ldu, job ? m : 0},
              {v.every(int64_t(ldv) * n), ldv, job ? n : 0});
  noteRun(settings, true);
}

void leadingSingularValues(Handle *handle, Job job, int rank, int m, int n, Operand a, int lda,
                           long long strideA, Operand s, long long strideS, Operand u, int ldu,
                           long long strideU, Operand v, int ldv, long long strideV, Operand work,
                           int, Operand infos, double *residuals, int batches) {
  Problem problem(handle, work, infos, batches);
  problem.expect({isValid(job), rank >= 1 && rank <= n, m >= n, true, true, fits(lda, m), true,
                  true, true, true, !job || fits(ldu, m), true, true, !job || fits(ldv, n)});
  runSingular(problem, m, n, a.every(strideA), lda, s.every(strideS), rank,
              {u.every(strideU), ldu, job ? rank : 0}, {v.every(strideV), ldv, job ? rank : 0});
  // They measure a GPU's approximation, and we make none.
  if (residuals) std::fill_n(residuals, batches, 0);
}

void randomisedSingularValues(Handle *handle, char jobU, char jobV, int m, int n, int rank,
                              int spare, int iterations, Operand a, int lda, Operand s, Operand u,
                              int ldu, Operand v, int ldv, Operand work, Operand info) {
  Problem problem(handle, work, info);
  const int least = std::min(m, n);
  problem.expect({true, isOneOf(jobU, "SN"), isOneOf(jobV, "SN"), m >= 0, n >= 0,
                  rank >= 1 && rank <= least, spare >= 0 && spare <= least - rank, iterations >= 0,
                  true, fits(lda, m), true, true, jobU == 'N' || fits(ldu, m), true,
                  jobV == 'N' || fits(ldv, n)});
  runSingular(problem, m, n, a, lda, s, rank, {u, ldu, jobU == 'S' ? rank : 0},
              {v, ldv, jobV == 'S' ? rank : 0});
}

} // namespace cuweft::libs::solver
