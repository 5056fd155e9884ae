// cuSOLVER in a graph, at a size for which LAPACK works in blocks, and with a pivot that names no row.
// flags: -lcusolver
// expected: derived from the mathematics; a GPU need not notice the bad pivot
#include "solver_arrays.h"

int main() {
  const int n = 70;
  cudaStream_t stream;
  CHECK(cusolverDnCreate(&h) || cudaStreamCreate(&stream) || cusolverDnSetStream(h, stream));
  for (const Type t : {D, Z}) {
    const Matrix whole(n, n, definite(t, n, 1));
    const Array a(t, whole.values), b(t, whole.values), w(D, filled(n)), s(D, filled(n)), u(t, filled(n * n)), vt(t, filled(n * n)), info(I32, {9, 9});
    CHECK(DN2(t, syevd_bufferSize, heevd_bufferSize, kVectors, kLower, n, a, n, w, &lwork));
    const Array first = work(t);
    CHECK(DN(t, gesvd_bufferSize, n, n, &lwork));
    const Array second = work(t);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(DN2(t, syevd, heevd, kVectors, kLower, n, a, n, w, first, lwork, info));
    CHECK(DN(t, gesvd, 'A', 'A', n, n, b, n, s, u, n, vt, n, second, lwork, nullptr, (int *)info.at(1)));
    CHECK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&executable, graph));
    show(t, "captured", 0, info);
    show(t, "launched", cudaGraphLaunch(executable, stream), info);
    const Matrix v(n, n, a.read());
    printf("eigenvectors %s, singular vectors %s\n", yesNo(v * Matrix::diagonal(w.read()) * v.adjoint() == whole),
           yesNo(Matrix(n, n, u.read()) * Matrix::diagonal(s.read()) * Matrix(n, n, vt.read()) == whole));
  }
  const Array a(S, {1, 0, 0, 1}), rows(I32, {1, 3}), b(S, {1, 2}), info(I32, {9});
  CHECK(cusolverDnSgetrs(h, N, 2, 1, a, 2, rows, b, 2, info));
  printf("a bad pivot gives %s\n", cudaGetErrorName(cudaStreamSynchronize(stream)));
}
