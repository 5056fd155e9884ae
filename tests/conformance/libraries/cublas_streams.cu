// cuBLAS in a graph, on host memory, on matrices stored by rows, and with bad arguments.
// flags: -lcublas -lcublasLt
// expected: derived from the definitions of the routines
#include <cublasLt.h>
#include <cublasXt.h>
#include "../support.h"

constexpr auto N = CUBLAS_OP_N;
const float one = 1, zero = 0;
const std::vector<float> left = {1, 2, 3, 4}, right = {5, 6, 7, 8};

static void show(const char *label, const std::vector<float> &c) {
  printf("%s: %g %g %g %g\n", label, c[0], c[1], c[2], c[3]);
}

int main() {
  std::vector<float> onHost(4);
  cublasXtHandle_t anywhere;
  int device = 0;
  CHECK(cublasXtCreate(&anywhere) || cublasXtDeviceSelect(anywhere, 1, &device));
  CHECK(cublasXtSgemm(anywhere, N, N, 2, 2, 2, &one, left.data(), 2, right.data(), 2, &zero, onHost.data(), 2));
  show("by columns, in host memory", onHost);

  Buffer<float> a(left), b(right), c(4);
  cublasLtHandle_t light;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t rows;
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  CHECK(cublasLtCreate(&light) || cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(cublasLtMatrixLayoutCreate(&rows, CUDA_R_32F, 2, 2, 2));
  CHECK(cublasLtMatrixLayoutSetAttribute(rows, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  CHECK(cublasLtMatmul(light, product, &one, a, rows, b, rows, &zero, c, rows, c, rows, nullptr, nullptr, 0, nullptr));
  show("by rows", c.read());

  cublasHandle_t handle;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  float alpha = 3;
  CHECK(cublasCreate(&handle) || cudaStreamCreate(&stream) || cublasSetStream(handle, stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cublasSaxpy(handle, 4, &alpha, a, 1, b, 1));
  CHECK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&executable, graph, 0));
  alpha = 100;
  CHECK(cudaGraphLaunch(executable, stream) || cudaGraphLaunch(executable, stream));
  show("a captured axpy, twice", b.read());

  puts(cublasGetStatusName(cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 1, b, 2, &one, c, 2)));
  puts(cublasGetStatusName(cublasSgemv(handle, N, 2, 2, &one, a, 2, b, 0, &one, c, 1)));
  puts(cublasGetStatusName(cublasSscal(nullptr, 4, &one, c, 1)));
  puts(cublasGetStatusName(cublasSscal(handle, 4, &alpha, (float *)256, 1)));
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
