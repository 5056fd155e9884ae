// One call of a library in the making: its operands are checked and listed, and then its work is
// queued.
#pragma once

#include "libs/common/elements.h"

#include <array>
#include <utility>

namespace cuweft::libs {

using Use = Region::Use;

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
  template <class T> Operand(T **pointers) : Operand(static_cast<T *const *>(pointers)) {}

  Operand every(int64_t elements) const;
  Operand written() const { return usedFor(Use::Write); }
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
  // For a vector that Call::unsized has placed.
  View first(const LibraryDevice &device, int64_t count) const;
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
  Call(CUstream stream, bool areScalarsOnDevice, int batches = 1);
  template <class Handle>
  explicit Call(const Handle *handle, int batches = 1)
      : Call(opened(handle).stream, opened(handle).pointerMode != 0, batches) {}

  Place matrix(const Operand &operand, int64_t lead, int64_t rows, int64_t columns);
  Place vector(const Operand &operand, int step, int64_t count);
  Place array(const Operand &operand, int64_t count) { return vector(operand, 1, count); }
  // An array whose length only the work can tell.
  Place unsized(const Operand &operand);
  // Room that a GPU would work in. We need none, but the program must supply it all the same.
  void workArea(const void *start, size_t bytes);
  // On the host or the device, as the pointer mode says.
  Place scalar(const Operand &operand, int count = 1);

  // Where the work leaves a number for the host, which therefore waits for it.
  Place onHost(const Operand &result);

  // Queues work that calls `run` for each of the batch.
  void submit(std::function<void(const LibraryDevice &, int batch)> run);

  // Whether `submit` waits for the work.
  void wait(bool waits = true) { waits_ = waits; }
  // Lets operands be in the host's pageable memory, and so waits for the work.
  void allowPageable() { mayBePageable_ = waits_ = true; }

private:
  Place place(const Operand &operand, int64_t runLength, int64_t runs, int64_t step);

  const CUstream stream_;
  const bool areScalarsOnDevice_;
  const int batches_;
  bool mayBePageable_ = false, waits_ = false;
  LibraryWork work_;
};

// The result of a routine that adds `beta` times its old value.
Operand scaledBy(const Operand &result, const Place &beta);

} // namespace cuweft::libs
