#include "libs/blas/routine.h"

#include <cstring>

namespace cuweft::libs::blas {
namespace {

// "cublasSgemvStridedBatched" and "cublasSgemv_v2" are both "sgemv".
std::string fortranName() {
  const std::string_view rest = currentCall().substr(strlen("cublas"));
  std::string name(rest.substr(0, rest.find_first_of("_SB", 1)));
  name.front() = char(tolower(name.front()));
  return name;
}

template <class Result> void store(const View &place, Result result) {
  memcpy(place.data, &result, sizeof result);
}

} // namespace

Routine &Routine::integer(int value) {
  arguments_.emplace_back(&value, sizeof value);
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
  arguments_.push_back(call.scalar(operand, elements));
  return *this;
}

Routine &Routine::weight(const Operand &operand) {
  followsWeight_ = true;
  return scalar(operand);
}

Operand Routine::weighted(const Operand &operand) {
  return std::exchange(followsWeight_, false) ? scaledBy(operand, arguments_.back()) : operand;
}

Routine &Routine::matrix(const Operand &operand, int lead, int64_t rows, int64_t columns) {
  arguments_.push_back(call.matrix(weighted(operand), lead, rows, columns));
  return integer(lead);
}

Routine &Routine::triangle(const Operand &operand, int lead, int n) {
  return matrix(operand.partly(), lead, n, n);
}

Routine &Routine::packed(const Operand &operand, int n) {
  arguments_.push_back(call.vector(operand, 1, n * (n + int64_t(1)) / 2));
  return *this;
}

Routine &Routine::anyVector(const Operand &operand, int step, int elements) {
  arguments_.push_back(call.vector(weighted(operand), step, elements));
  return integer(step);
}

Routine &Routine::vector(const Operand &operand, int step, int elements) {
  require(step != 0);
  return anyVector(operand, step, elements);
}

void Routine::run(const Body &body) {
  if (isEmpty_) return;
  call.submit([body, routine = Fortran(fortranName()),
               places = std::move(arguments_)](const LibraryDevice &device, int batch) {
    Fortran::Arguments arguments;
    arguments.reserve(places.size());
    for (const Place &place : places) arguments.push_back(place.view(device, batch).data);
    body(device, batch, routine, arguments);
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
    case CUDA_R_32F: return store(view, function.call<float>(arguments));
    case CUDA_R_64F: return store(view, function.call<double>(arguments));
    case CUDA_C_32F: return store(view, function.call<cuComplex>(arguments));
    case CUDA_C_64F: return store(view, function.call<cuDoubleComplex>(arguments));
    case CUDA_R_64I: return store(view, int64_t{function.call<int>(arguments)});
    default: return store(view, function.call<int>(arguments));
    }
  });
}

} // namespace cuweft::libs::blas
