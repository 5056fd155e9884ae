// The symbols of libcublas, with the calls that only keep settings, copy, or restate a product.
#include "libs/blas/any_type.h"
#include "libs/blas/extensions.h"
#include "libs/blas/factorisations.h"
#include "libs/blas/product.h"
#include "libs/blas/standard_routines.h"

#include <algorithm>
#include <optional>

// With one set of cores behind all devices, its settings have no effect.
struct cublasXtContext {
  bool hasDevices = false;
  int blockSize = 1024;
  cublasXtPinnedMemMode_t pinning = CUBLASXT_PINNING_DISABLED;
};

namespace cuweft::libs {
const Library kLibrary = blas::libraryNamed("libcublas.so");
} // namespace cuweft::libs

namespace cuweft::libs::blas {
namespace {

using XtHandle = cublasXtContext;

bool isValid(cudaStream_t) { return true; }
bool isValid(int count) { return count >= 0; }
bool isValid(cublasMath_t mode) {
  return unsigned(mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
         CUBLAS_FP32_EMULATED_BF16X9_MATH;
}
bool isValid(cublasEmulationStrategy_t strategy) {
  return unsigned(strategy) <= CUBLAS_EMULATION_STRATEGY_EAGER;
}
// The other settings have two values each.
template <class Mode> bool isValid(Mode mode) { return unsigned(mode) <= 1; }

template <auto kSetting> void set(auto *handle, auto value) {
  auto &setting = opened(handle).*kSetting;
  require(isValid(value));
  setting = value;
}
template <auto kSetting> void get(auto *handle, auto *value) {
  required(value) = opened(handle).*kSetting;
}

void getVersion(Handle *, int *version) { required(version) = CUBLAS_VERSION; }

void setWorkspace(Handle *handle, void *workspace, size_t) {
  constexpr size_t kAlignment = 256;
  opened(handle);
  require(addressOf(workspace) % kAlignment == 0);
}

void selectDevices(XtHandle *handle, int count, const int *devices) {
  int present = 0;
  CUWEFT_DRIVER(cuDeviceGetCount)(&present);
  require(count > 0 && devices);
  for (int i = 0; i < count; ++i) require(devices[i] >= 0 && devices[i] < present);
  opened(handle).hasDevices = true;
}

void copyMatrix(int rows, int columns, int elementBytes, const void *from, int fromLead, void *to,
                int toLead, std::optional<cudaStream_t> stream = {}) {
  require(rows >= 0 && columns >= 0 && elementBytes > 0 && fromLead > 0 && toLead > 0);
  if (!rows || !columns) return;
  const size_t bytes = elementBytes;
  CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .srcDevice = addressOf(from),
                        .srcPitch = fromLead * bytes,
                        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .dstDevice = addressOf(to),
                        .dstPitch = toLead * bytes,
                        .WidthInBytes = rows * bytes,
                        .Height = size_t(columns)};
  if (fromLead == rows && toLead == rows)
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes *= std::exchange(copy.Height, 1);
  requireContext();
  const CUresult result = stream ? CUWEFT_DRIVER(cuMemcpy2DAsync_v2)(&copy, *stream)
                                 : CUWEFT_DRIVER(cuMemcpy2DUnaligned_v2)(&copy);
  require(result == CUDA_SUCCESS, CUBLAS_STATUS_MAPPING_ERROR);
}

void copyVector(int n, int elementBytes, const void *from, int fromStep, void *to, int toStep,
                std::optional<cudaStream_t> stream = {}) {
  copyMatrix(1, n, elementBytes, from, fromStep, to, toStep, stream);
}

void product(Handle *handle, Op opA, Op opB, int m, int n, int k, Operand alpha, Operand a, int lda,
             Operand b, int ldb, Operand beta, Operand c, int ldc, int batches = 1) {
  Call call(handle, batches);
  submitProduct(call, {m, n, k, alpha, beta, {a, lda, opA}, {b, ldb, opB}, {c, ldc}, {c, ldc}});
}

void stridedProduct(Handle *handle, Op opA, Op opB, int m, int n, int k, Operand alpha, Operand a,
                    int lda, int64_t strideA, Operand b, int ldb, int64_t strideB, Operand beta,
                    Operand c, int ldc, int64_t strideC, int batches) {
  product(handle, opA, opB, m, n, k, alpha, a.every(strideA), lda, b.every(strideB), ldb, beta,
          c.every(strideC), ldc, batches);
}

void productAnywhere(XtHandle *handle, Op opA, Op opB, int64_t m, int64_t n, int64_t k,
                     Operand alpha, Operand a, int64_t lda, Operand b, int64_t ldb, Operand beta,
                     Operand c, int64_t ldc) {
  require(opened(handle).hasDevices, CUBLAS_STATUS_NOT_INITIALIZED);
  const Handle defaults;
  Call call(&defaults);
  call.allowPageable();
  submitProduct(call, {m, n, k, alpha, beta, {a, lda, opA}, {b, ldb, opB}, {c, ldc}, {c, ldc}});
}

void mixedStridedProduct(Handle *handle, Op opA, Op opB, int m, int n, int k, const void *alpha,
                         const void *a, cudaDataType typeA, int lda, int64_t strideA, const void *b,
                         cudaDataType typeB, int ldb, int64_t strideB, const void *beta,
                         const void *c, cudaDataType typeC, int ldc, int64_t strideC, int batches,
                         cublasComputeType_t compute, cublasGemmAlgo_t, bool isIndirect = false) {
  const cudaDataType scale = scaleTypeOf(compute, typeA, typeB, typeC);
  if (scale == CUDA_R_32I)
    requireSupported(
        (lda | ldb | (isIndirect ? 0 : addressOf(a) | addressOf(b))) % sizeof(int32_t) == 0);
  stridedProduct(handle, opA, opB, m, n, k, {alpha, scale, Use::Read},
                 {a, typeA, Use::Read, isIndirect}, lda, strideA, {b, typeB, Use::Read, isIndirect},
                 ldb, strideB, {beta, scale, Use::Read}, {c, typeC, Use::Update, isIndirect}, ldc,
                 strideC, batches);
}

void mixedBatchedProduct(Handle *handle, Op opA, Op opB, int m, int n, int k, const void *alpha,
                         const void *a, cudaDataType typeA, int lda, const void *b,
                         cudaDataType typeB, int ldb, const void *beta, const void *c,
                         cudaDataType typeC, int ldc, int batches, cublasComputeType_t compute,
                         cublasGemmAlgo_t algorithm) {
  mixedStridedProduct(handle, opA, opB, m, n, k, alpha, a, typeA, lda, 0, b, typeB, ldb, 0, beta, c,
                      typeC, ldc, 0, batches, compute, algorithm, true);
}

void mixedProduct(Handle *handle, Op opA, Op opB, int m, int n, int k, const void *alpha,
                  const void *a, cudaDataType typeA, int lda, const void *b, cudaDataType typeB,
                  int ldb, const void *beta, void *c, cudaDataType typeC, int ldc,
                  cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  mixedStridedProduct(handle, opA, opB, m, n, k, alpha, a, typeA, lda, 0, b, typeB, ldb, 0, beta, c,
                      typeC, ldc, 0, 1, compute, algorithm);
}

void singleProduct(Handle *handle, Op opA, Op opB, int m, int n, int k, Operand alpha,
                   const void *a, cudaDataType typeA, int lda, const void *b, cudaDataType typeB,
                   int ldb, const void *beta, void *c, cudaDataType typeC, int ldc) {
  requireSupported(alpha.type->code == scaleTypeOf(CUBLAS_COMPUTE_32F, typeA, typeB, typeC));
  mixedProduct(handle, opA, opB, m, n, k, alpha.pointer, a, typeA, lda, b, typeB, ldb, beta, c,
               typeC, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

// Each group is a batch of its own sizes. Nothing runs unless all groups are valid.
template <class Int>
void groupedProduct(Handle *handle, const Op *opA, const Op *opB, const Int *m, const Int *n,
                    const Int *k, Operand alpha, Operand a, const Int *lda, Operand b,
                    const Int *ldb, Operand beta, Operand c, const Int *ldc, int groups,
                    const Int *sizes) {
  requireSupported(opened(handle).pointerMode == CUBLAS_POINTER_MODE_HOST);
  require(groups == 0 || (groups > 0 && opA && opB && m && n && k && lda && ldb && ldc && sizes &&
                          alpha.pointer && beta.pointer));
  for (int i = 0; i < groups; ++i)
    require(unsigned(opA[i]) <= CUBLAS_OP_C && unsigned(opB[i]) <= CUBLAS_OP_C &&
            std::min({m[i], n[i], k[i], sizes[i]}) >= 0 &&
            lda[i] >= std::max<Int>(opA[i] ? k[i] : m[i], 1) &&
            ldb[i] >= std::max<Int>(opB[i] ? n[i] : k[i], 1) && ldc[i] >= std::max<Int>(m[i], 1));
  const auto advance = [](Operand &operand, size_t bytes) {
    operand.pointer = static_cast<const std::byte *>(operand.pointer) + bytes;
  };
  for (int i = 0; i < groups; ++i) {
    Call call(handle, narrowed(sizes[i]));
    submitProduct(call, {m[i],
                         n[i],
                         k[i],
                         alpha,
                         beta,
                         {a, lda[i], opA[i]},
                         {b, ldb[i], opB[i]},
                         {c, ldc[i]},
                         {c, ldc[i]}});
    for (Operand *scalars : {&alpha, &beta}) advance(*scalars, scalars->type->bytes);
    for (Operand *pointers : {&a, &b, &c}) advance(*pointers, sizes[i] * sizeof(void *));
  }
}

template <class Int>
void mixedGroupedProduct(Handle *handle, const Op *opA, const Op *opB, const Int *m, const Int *n,
                         const Int *k, const void *alpha, const void *a, cudaDataType typeA,
                         const Int *lda, const void *b, cudaDataType typeB, const Int *ldb,
                         const void *beta, const void *c, cudaDataType typeC, const Int *ldc,
                         int groups, const Int *sizes, cublasComputeType_t compute) {
  const cudaDataType scale = scaleTypeOf(compute, typeA, typeB, typeC);
  requireSupported(typeA == typeC && (scale == CUDA_R_32F || scale == CUDA_R_64F));
  groupedProduct(handle, opA, opB, m, n, k, any(alpha, scale), {a, typeA, Use::Read, true}, lda,
                 {b, typeB, Use::Read, true}, ldb, any(beta, scale), {c, typeC, Use::Update, true},
                 ldc, groups, sizes);
}

} // namespace

#define CUWEFT_BLAS_CALL(name, revision, width, implementation, parameters)                        \
  CUWEFT_LIBRARY_FUNCTION(cublasStatus_t, name##revision##width, parameters,                       \
                          implementation(narrowed(arguments)...))
#include <cuweft/blas/calls.def>

#pragma GCC visibility push(default)
extern "C" const char *cublasGetStatusName(cublasStatus_t status) { return statusName(status); }
extern "C" const char *cublasGetStatusString(cublasStatus_t status) {
  return statusDescription(status);
}
#pragma GCC visibility pop

} // namespace cuweft::libs::blas
