#include "libs/blas/routine.h"

#include <cstring>

namespace cuweft::libs::blas {
namespace {

// "cublasSgemvStridedBatched" and "cublasSgemv_v2" are both "sgemv".
// So is "cublasHSSgemvBatched", whose operands are widened.
std::string fortranName() {
  const std::string_view rest = currentCall().substr(strlen("cublas"));
  if (rest.find("gemv") == strlen("HSS")) return "sgemv";
  std::string name(rest.substr(0, rest.find_first_of("_SB", 1)));
  name.front() = char(tolower(name.front()));
  return name;
}

template <class Result> void store(const View &place, Result result) {
  memcpy(place.data, &result, sizeof result);
}

// A copy in floats, with the steps of the original.
struct Widened {
  View original, copy;
  int64_t rows, columns;
  bool isWritten;
  HostMatrix room;
};

Widened widened(const LibraryDevice &device, View original, int64_t rows, int64_t columns,
                bool isWritten) {
  original.rowStep = std::abs(original.rowStep);
  HostMatrix room(elementType(CUDA_R_32F),
                  (rows - 1) * original.rowStep + (columns - 1) * original.columnStep + 1);
  const View copy = {room.type, room.data, original.columnStep, original.rowStep};
  convert(device, copy, original, rows, columns);
  return {original, copy, rows, columns, isWritten, std::move(room)};
}

} // namespace

Routine &Routine::named(std::string name) {
  name_ = std::move(name);
  return *this;
}

void Routine::add(const Place &place, const Operand &operand, int64_t rows, int64_t columns) {
  arguments_.push_back({place, std::max<int64_t>(rows, 0), columns, operand.use != Use::Read});
}

Routine &Routine::integer(int value) {
  arguments_.push_back({{&value, sizeof value}});
  return *this;
}

Routine &Routine::count(int value) {
  require(value >= 0);
  return integer(value);
}

Routine &Routine::size(int value) {
  isEmpty_ |= value == 0;
  return count(value);
}

Routine &Routine::scalar(const Operand &operand, int elements) {
  add(call.scalar(operand, elements), operand, elements);
  return *this;
}

Routine &Routine::weight(const Operand &operand) {
  followsWeight_ = true;
  return scalar(operand);
}

Operand Routine::weighted(const Operand &operand) {
  return std::exchange(followsWeight_, false) ? scaledBy(operand, arguments_.back().place)
                                              : operand;
}

Routine &Routine::matrix(const Operand &operand, int lead, int64_t rows, int64_t columns) {
  add(call.matrix(weighted(operand), lead, rows, columns), operand, rows, columns);
  return integer(lead);
}

Routine &Routine::triangle(const Operand &operand, int lead, int n) {
  return matrix(operand.partly(), lead, n, n);
}

Routine &Routine::packed(const Operand &operand, int n) {
  const int64_t elements = n * (n + int64_t(1)) / 2;
  add(call.array(operand, elements), operand, elements);
  return *this;
}

Routine &Routine::anyVector(const Operand &operand, int step, int elements) {
  add(call.vector(weighted(operand), step, elements), operand, elements);
  return integer(step);
}

Routine &Routine::vector(const Operand &operand, int step, int elements) {
  require(step != 0);
  return anyVector(operand, step, elements);
}

void Routine::run(const Body &body) {
  if (isEmpty_) return;
  call.submit([body, routine = Fortran(name_.empty() ? fortranName() : name_),
               listed = std::move(arguments_)](const LibraryDevice &device, int batch) {
    Fortran::Arguments arguments;
    arguments.reserve(listed.size());
    std::vector<Widened> copies;
    for (const auto &[place, rows, columns, isWritten] : listed) {
      const View view = place.view(device, batch);
      const bool isNarrow = view.data && rows && view.type->isHalfWidth();
      if (isNarrow) copies.push_back(widened(device, view, rows, columns, isWritten));
      arguments.push_back(isNarrow ? copies.back().copy.data : view.data);
    }
    body(device, batch, routine, arguments);
    for (const Widened &each : copies)
      if (each.isWritten) convert(device, each.original, each.copy, each.rows, each.columns);
  });
}

void Routine::run() {
  run([](const LibraryDevice &, int, const Fortran &routine, const Fortran::Arguments &arguments) {
    routine.call(arguments);
  });
}

void Routine::runInto(const Operand &result) {
  run([place = call.scalar(result.usedFor(Use::Write))](const LibraryDevice &device, int,
                                                        const Fortran &function,
                                                        const Fortran::Arguments &arguments) {
    const View view = place.view(device);
    switch (view.type->code) {
    case CUDA_R_64F: return store(view, function.call<double>(arguments));
    case CUDA_C_32F: return store(view, function.call<cuComplex>(arguments));
    case CUDA_C_64F: return store(view, function.call<cuDoubleComplex>(arguments));
    default: return view.set(0, 0, function.call<float>(arguments));
    }
  });
}

} // namespace cuweft::libs::blas
