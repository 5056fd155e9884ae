// A dot product for the host in a graph, the work that a sparse product counts, and a buffer that is freed too soon.
// flags: -lcusparse
// expected: derived from the mathematics; a GPU need not notice the freed buffer
#include "sparse_arrays.h"

int main() {
  cudaStream_t stream;
  CHECK(cusparseCreate(&h) || cudaStreamCreate(&stream) || cusparseSetStream(h, stream));
  const Scratch scratch;
  const Array places(I32, {1, 3}), values(S, {2, -1});
  const Vector x(S, {1, 2, 3, 1}), y(S, filled(4));
  const Host result(S, {9}), one(S, {1});
  cusparseSpVecDescr_t vector;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK(cusparseCreateSpVec(&vector, 4, 2, places, values, k32, kFrom0, S) || cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  show(S, "captured", cusparseSpVV(h, N, vector, x, result, S, scratch), result);
  CHECK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&executable, graph) || cudaGraphLaunch(executable, stream));
  show(S, "launched", cudaStreamSynchronize(stream), result);

  const Sparse wide(S, CSR, 3, 4, kWide), square(S, CSR, 4, 4, kSquare), product(S, CSR, 3, 4, filled(12));
  cusparseSpGEMMDescr_t steps;
  int64_t count;
  CHECK(cusparseSpGEMM_createDescr(&steps));
  CHECK(cusparseSpGEMM_workEstimation(h, N, N, one, wide, square, one, product, S, CUSPARSE_SPGEMM_ALG3, steps, &(bytes = scratch.count), scratch));
  CHECK(cusparseSpGEMM_getNumProducts(steps, &count));
  printf("5 entries times rows of 3 make %d products\n", int(count));

  cusparseSpSVDescr_t solve;
  CHECK(cusparseSpSV_createDescr(&solve) || cusparseSpSV_analysis(h, N, one, square, x, y, S, CUSPARSE_SPSV_ALG_DEFAULT, solve, Scratch()));
  CHECK(cusparseSpSV_solve(h, N, one, square, x, y, S, CUSPARSE_SPSV_ALG_DEFAULT, solve));
  printf("a solve after its analysis was freed gives %s\n", cudaGetErrorName(cudaStreamSynchronize(stream)));
}
