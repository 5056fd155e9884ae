// A call that is one routine of OpenBLAS. Its arguments are listed in Fortran's order, which checks
// them and names the memory that the routine touches. Operands in half or bfloat16 reach it as
// floats.
#pragma once

#include "libs/blas/handle.h"

namespace cuweft::libs::blas {

class Routine {
public:
  using Body = std::function<void(const LibraryDevice &, int batch, const Fortran &,
                                  const Fortran::Arguments &)>;

  explicit Routine(const Handle *handle, int batches = 1) : call(handle, batches) {}

  // For a call whose own name does not tell the routine's.
  Routine &named(std::string name);
  template <class... Options> Routine &options(Options... each) {
    for (const char letter : {letterOf(each)...}) arguments_.push_back({{&letter, 1}});
    return *this;
  }
  // With a size of zero, the routine has nothing to do.
  Routine &size(int value);
  Routine &count(int value);
  Routine &scalar(const Operand &operand, int elements = 1);
  // Beta, which scales the next operand.
  Routine &weight(const Operand &operand);
  Routine &matrix(const Operand &operand, int lead, int64_t rows, int64_t columns);
  Routine &triangle(const Operand &operand, int lead, int n);
  Routine &packed(const Operand &operand, int n);
  // Level 1 allows a step of zero, and the other levels do not.
  Routine &anyVector(const Operand &operand, int step, int elements);
  Routine &vector(const Operand &operand, int step, int elements);
  Routine &integer(int value);

  void run();
  // For a function, whose value goes there.
  void runInto(const Operand &result);
  // For work that does more than call the routine.
  void run(const Body &body);

  Call call;

private:
  struct Argument {
    Place place;
    int64_t rows = 0, columns = 1;
    bool isWritten = false;
  };

  Operand weighted(const Operand &operand);
  void add(const Place &place, const Operand &operand, int64_t rows, int64_t columns = 1);

  std::string name_;
  std::vector<Argument> arguments_;
  bool isEmpty_ = false, followsWeight_ = false;
};

} // namespace cuweft::libs::blas
