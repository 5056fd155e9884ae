// One call of cuBLAS in the making: its operands are checked and listed, and then its work is
// queued.
#pragma once

#include "libs/blas/elements.h"

#include <array>
#include <utility>

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  // These only tune a GPU.
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  int multiprocessors = 0;
};

namespace cuweft::libs::blas {

using Handle = cublasContext;
using Use = Region::Use;

constexpr Library libraryNamed(const char *file) {
  return {file,
          CUBLAS_VER_MAJOR,
          CUBLAS_VER_MAJOR - 1,
          CUBLAS_STATUS_NOT_INITIALIZED,
          CUBLAS_STATUS_ALLOC_FAILED,
          CUBLAS_STATUS_INVALID_VALUE,
          CUBLAS_STATUS_EXECUTION_FAILED,
          CUBLAS_STATUS_NOT_SUPPORTED};
}

const char *statusName(cublasStatus_t status);
const char *statusDescription(cublasStatus_t status);

template <class T> T &opened(T *handle) { return required(handle, CUBLAS_STATUS_NOT_INITIALIZED); }

template <class T> void create(T **handle) {
  requireContext();
  required(handle) = new T;
}
template <class T> void destroy(T *handle) { delete &opened(handle); }

// Fortran's routines take all arguments by address, and after them the lengths of their strings.
class Fortran {
public:
  using Arguments = std::vector<const void *>;

  // Opens OpenBLAS, if this is its first use.
  explicit Fortran(const std::string &name);

  template <class Result = void> Result call(const Arguments &arguments) const {
    return callWith<Result>(arguments, std::make_index_sequence<kMaxArguments>());
  }

private:
  static constexpr size_t kMaxArguments = 16;
  template <size_t> using Word = uintptr_t;

  template <class Result, size_t... kIndex>
  Result callWith(const Arguments &arguments, std::index_sequence<kIndex...>) const {
    return reinterpret_cast<Result (*)(Word<kIndex>...)>(function_)(
        (kIndex < arguments.size() ? addressOf(arguments[kIndex]) : 1)...);
  }

  void *function_;
};

// Fortran's letters for cuBLAS's options. They fail for an invalid one.
char letterOf(cublasOperation_t op);
char letterOf(cublasFillMode_t fill);
char letterOf(cublasDiagType_t diagonal);
char letterOf(cublasSideMode_t side);

// A pointer argument, whose C++ type says what it points to and whether that may change.
struct Operand {
  Operand() = default;
  Operand(const void *pointer, cudaDataType type, Use use, bool isIndirect = false)
      : pointer(pointer), type(&elementType(type)), use(use), isIndirect(isIndirect) {}
  template <class T>
  Operand(T *pointer)
      : Operand(pointer, codeOf(pointer), std::is_const_v<T> ? Use::Read : Use::Update) {}
  template <class T> Operand(T *const *pointers) : Operand(static_cast<T *>(nullptr)) {
    pointer = pointers;
    isIndirect = true;
  }

  Operand every(int64_t elements) const;
  Operand usedFor(Use newUse) const;
  Operand partly() const;

  const void *pointer = nullptr;
  const ElementType *type = nullptr;
  Use use = Use::Read;
  bool isIndirect = false; // It points to an array of pointers, one for each of a batch.
  bool isPartial = false;
  int64_t stride = 0; // From one of a batch to the next, in elements.
};

// How running work finds an operand.
class Place {
public:
  Place() = default;
  // A value that was known when the call was made.
  Place(const void *value, size_t bytes, const ElementType *type = nullptr);

  View view(const LibraryDevice &device, int batch = 0) const;
  // Whether it is known to be zero before the work runs.
  bool isZero() const;

private:
  friend class Call;
  enum class Kind { Value, Host, Device, Batch, Indirect };

  Kind kind_ = Kind::Host;
  View view_;
  size_t index_ = 0; // Of its first region.
  Region shape_;
  alignas(Number) mutable std::array<std::byte, 5 * sizeof(double)> value_ = {};
};

class Call {
public:
  explicit Call(const Handle *handle, int batches = 1);

  Place matrix(const Operand &operand, int64_t lead, int64_t rows, int64_t columns);
  Place vector(const Operand &operand, int step, int64_t count);
  // On the host or the device, as the pointer mode says.
  Place scalar(const Operand &operand, int count = 1);

  // Queues work that calls `run` for each of the batch.
  void submit(std::function<void(const LibraryDevice &, int batch)> run);

  // Lets operands be in the host's pageable memory, and so waits for the work.
  void allowPageable() { mayBePageable_ = waits_ = true; }

private:
  Place place(const Operand &operand, int64_t runLength, int64_t runs, int64_t step);

  const Handle handle_;
  const int batches_;
  bool mayBePageable_ = false, waits_ = false;
  LibraryWork work_;
};

// The result of a routine that adds `beta` times its old value.
Operand scaledBy(const Operand &result, const Place &beta);

} // namespace cuweft::libs::blas
