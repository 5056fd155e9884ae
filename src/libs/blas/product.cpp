#include "libs/blas/product.h"

#include <climits>
#include <memory>
#include <numbers>

namespace cuweft::libs::blas {
namespace {

struct Combination {
  cublasComputeType_t compute;
  cudaDataType scale, input, output;
};

constexpr Combination kCombinations[] = {
    {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_8I, CUDA_C_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
};

// The variants differ in how much precision a GPU may give up, and we give up none.
cublasComputeType_t plainVariantOf(cublasComputeType_t compute) {
  const bool isFast =
      compute >= CUBLAS_COMPUTE_32F_FAST_16F && compute <= CUBLAS_COMPUTE_32F_EMULATED_16BFX9;
  return isFast ? CUBLAS_COMPUTE_32F : cublasComputeType_t(compute & ~1);
}

// A double holds every sum of products of bytes exactly.
const ElementType &workingTypeOf(const ElementType &output) {
  if (output.prefix) return elementType(output.code);
  return elementType(output.code == CUDA_R_32I ? CUDA_R_64F : CUDA_R_32F);
}

// The bits of cublasLtEpilogue_t.
enum Step {
  kRelu = 2,
  kBias = 4,
  kReluGradient = 8,
  kSumOfD = 16,
  kGelu = 32,
  kGeluGradient = 64,
  kAuxiliary = 128,
  kSumOfA = 256,
  kSumOfB = 512
};

constexpr double kGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi, kGeluCubic = 0.044715;

double geluTanh(double x) { return tanh(kGeluScale * x * (1 + kGeluCubic * x * x)); }
double gelu(double x) { return x / 2 * (1 + geluTanh(x)); }
double geluSlope(double x) {
  const double t = geluTanh(x);
  return (1 + t + x * (1 - t * t) * kGeluScale * (1 + 3 * kGeluCubic * x * x)) / 2;
}

void sumRows(const View &sums, const View &matrix, int64_t rows, int64_t columns) {
  std::vector<Number> totals(rows);
  for (int64_t column = 0; column < columns; ++column)
    for (int64_t row = 0; row < rows; ++row) totals[row] += matrix(row, column);
  for (int64_t row = 0; row < rows; ++row) sums.set(row, 0, totals[row]);
}

// A matrix as OpenBLAS can take it: the program's own if that has the type, and otherwise a copy.
struct Working {
  Working(const View &original, const ElementType &type, int rows, int columns) : view(original) {
    if (original.type == &type) return;
    copy = std::make_unique_for_overwrite<std::byte[]>(type.bytes * rows * columns);
    view = {&type, copy.get(), std::max(rows, 1)};
  }

  View view;
  std::unique_ptr<std::byte[]> copy;
};

class QueuedProduct {
public:
  QueuedProduct(Call &call, const Product &product)
      : m_(product.m), n_(product.n), k_(product.k), opA_(product.a.op), opB_(product.b.op),
        opC_(product.c.op), letters_{letterOf(opA_), letterOf(opB_)}, steps_(product.epilogue),
        type_(&workingTypeOf(*product.d.operand.type)), gemm_(type_->prefix + std::string("gemm")),
        alpha_(call.scalar(product.alpha)), beta_(call.scalar(product.beta)),
        a_(placeOf(call, product.a, m_, k_)), b_(placeOf(call, product.b, k_, n_)) {
    if (!beta_.isZero())
      c_ = placeOf(call, {product.c.operand.usedFor(Use::Read), product.c.lead, opC_}, m_, n_);
    d_ = call.matrix(product.d.operand.usedFor(Use::Write), product.d.lead, m_, n_);

    if (steps_ & kReluGradient || (steps_ & kRelu && steps_ & kAuxiliary))
      refuse("epilogues that keep ReLU's mask");
    if (steps_ & (kBias | kSumOfD | kSumOfA | kSumOfB)) {
      require(product.bias.pointer);
      bias_ = call.vector(product.bias.usedFor(steps_ & kBias ? Use::Read : Use::Write), 1,
                          steps_ & kSumOfB ? n_ : m_);
    }
    if (steps_ & kAuxiliary) {
      const auto &[operand, lead, op] = product.auxiliary;
      require(operand.pointer);
      auxiliary_ =
          call.matrix(operand.usedFor(steps_ & kGelu ? Use::Write : Use::Read), lead, m_, n_);
    }
  }

  void operator()(const LibraryDevice &device, int batch) const {
    const Working a = load(device, a_.view(device, batch), opA_, m_, k_);
    const Working b = load(device, b_.view(device, batch), opB_, k_, n_);
    const View output = d_.view(device, batch);
    const Working d(output, *type_, m_, n_);

    Number scalars[2];
    const View alphaAndBeta = {type_, reinterpret_cast<std::byte *>(scalars)};
    alphaAndBeta.set(0, 0, alpha_.view(device)(0));
    alphaAndBeta.set(1, 0, beta_.view(device)(0));
    if (alphaAndBeta(1) != 0.0)
      if (const View c = c_.view(device, batch).after(opC_); c.data != d.view.data)
        convert(device, d.view, c, m_, n_);

    const int lda = a.view.columnStep, ldb = b.view.columnStep, ldd = d.view.columnStep;
    // Some of OpenBLAS's kernels multiply by an alpha that should play no part, and so spread NaNs.
    const int terms = alphaAndBeta(0) == 0.0 ? 0 : k_;
    if (!terms) alphaAndBeta.set(0, 0, 0);
    gemm_.call({&letters_[0], &letters_[1], &m_, &n_, &terms, alphaAndBeta.at(0, 0), a.view.data,
                &lda, b.view.data, &ldb, alphaAndBeta.at(1, 0), d.view.data, &ldd});

    const View bias = bias_.view(device, batch);
    if (steps_ & (kBias | kRelu | kGelu | kGeluGradient))
      activate(device, d.view, bias, auxiliary_.view(device, batch));
    if (steps_ & kSumOfD) sumRows(bias, d.view, m_, n_);
    if (steps_ & kSumOfA) sumRows(bias, a.view.after(opA_), m_, k_);
    if (steps_ & kSumOfB) sumRows(bias, b.view.after(opB_).after(CUBLAS_OP_T), n_, k_);
    if (d.copy) convert(device, output, d.view, m_, n_);
  }

private:
  Working load(const LibraryDevice &device, const View &factor, cublasOperation_t op, int rows,
               int columns) const {
    if (op != CUBLAS_OP_N) std::swap(rows, columns);
    Working working(factor, *type_, rows, columns);
    if (working.copy) convert(device, working.view, factor, rows, columns);
    return working;
  }

  void activate(const LibraryDevice &device, const View &d, const View &bias,
                const View &auxiliary) const {
    forEachElement(device, m_, n_, [&](int64_t row, int64_t column) {
      double value = d(row, column).real();
      if (steps_ & kBias) value += bias(row).real();
      if (steps_ & kRelu) value = std::max(value, 0.0);
      if (steps_ & kGelu && steps_ & kAuxiliary) auxiliary.set(row, column, value);
      if (steps_ & kGelu) value = gelu(value);
      if (steps_ & kGeluGradient) value *= geluSlope(auxiliary(row, column).real());
      d.set(row, column, value);
    });
  }

  int m_, n_, k_;
  cublasOperation_t opA_, opB_, opC_;
  char letters_[2];
  unsigned steps_;
  const ElementType *type_;
  Fortran gemm_;
  Place alpha_, beta_, a_, b_, c_, d_, bias_, auxiliary_;
};

} // namespace

cudaDataType scaleTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                         cudaDataType c) {
  for (const cudaDataType type : {a, b, c}) elementType(type);
  for (const Combination &each : kCombinations)
    if (each.compute == plainVariantOf(compute) && each.input == a && a == b && each.output == c)
      return each.scale;
  fail(CUBLAS_STATUS_NOT_SUPPORTED);
}

Place placeOf(Call &call, const Factor &factor, int64_t rows, int64_t columns) {
  if (letterOf(factor.op) != 'N') std::swap(rows, columns);
  return call.matrix(factor.operand, factor.lead, rows, columns);
}

void submitProduct(Call &call, const Product &product) {
  for (const int64_t size :
       {product.m, product.n, product.k, product.a.lead, product.b.lead, product.d.lead})
    if (size > INT_MAX) refuse("matrices with a side of 2^31 or more");
  if (product.epilogue != CUBLASLT_EPILOGUE_DEFAULT)
    require(!product.d.operand.type->isComplex(), CUBLAS_STATUS_NOT_SUPPORTED);
  const QueuedProduct queued(call, product);
  if (product.m && product.n) call.submit(queued);
}

} // namespace cuweft::libs::blas
