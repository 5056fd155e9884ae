#include "libs/solver/problem.h"

namespace cuweft::libs::solver {

Problem::Problem(const Handle *handle, const Operand &infos, int batches)
    : Call(opened(handle).stream, false, batches), handle_(handle), infos_(infos.written()) {
  blas::requireLapack();
}

Problem::Problem(const Handle *handle, const Operand &work, const Operand &infos, int batches)
    : Problem(handle, infos, batches) {
  workArea(work.pointer, work.type->bytes);
}

void Problem::expect(std::initializer_list<bool> areGood, int status, int sign) {
  for (const bool isGood : areGood) {
    ++position_;
    if (isGood) continue;
    setInfo(handle_, infos_, sign * position_);
    fail(status);
  }
}

void Problem::require(bool condition, int status) const {
  if (condition) return;
  setInfo(handle_, infos_, 0);
  fail(status);
}

void Problem::run(const Work &work) {
  submit([work, infos = array(infos_.every(1), infos_.pointer != nullptr)](
             const LibraryDevice &device, int batch) {
    const int outcome = work(device, batch);
    if (const View info = infos.view(device, batch); info.data) info.set(0, 0, outcome);
  });
}

void setInfo(const Handle *handle, const Operand &info, int value) {
  Problem(handle, info).run([=](const LibraryDevice &, int) { return value; });
}

} // namespace cuweft::libs::solver
