#include "libs/common/call.h"

#include <algorithm>
#include <cstring>

namespace cuweft::libs {

Operand Operand::every(int64_t elements) const {
  Operand result = *this;
  result.stride = elements;
  return result;
}

Operand Operand::usedFor(Use newUse) const {
  Operand result = *this;
  result.use = newUse;
  return result;
}

Operand Operand::partly() const {
  Operand result = *this;
  result.isPartial = true;
  return result;
}

Operand scaledBy(const Operand &result, const Place &beta) {
  return result.usedFor(beta.isZero() ? Use::Write : Use::Update);
}

Place::Place(const void *value, size_t bytes, const ElementType *type)
    : kind_(Kind::Value), view_{type} {
  memcpy(value_.data(), value, bytes);
}

bool Place::isZero() const {
  return kind_ == Kind::Value && view_.type->load(value_.data()) == 0.0;
}

View Place::view(const LibraryDevice &device, int batch) const {
  View view = view_;
  switch (kind_) {
  case Kind::Host: break;
  case Kind::Value: view.data = value_.data(); break;
  case Kind::Device: view.data = device.data(index_); break;
  case Kind::Batch: view.data = device.data(index_ + batch); break;
  case Kind::Indirect:
    Region region = shape_;
    memcpy(&region.start, device.data(index_) + batch * sizeof(void *), sizeof(void *));
    view.data = device.follow(region);
  }
  return view;
}

View Place::first(const LibraryDevice &device, int64_t count) const {
  Region region = shape_;
  region.rowBytes = count * view_.type->bytes;
  return {view_.type, device.follow(region)};
}

Call::Call(CUstream stream, bool areScalarsOnDevice, int batches)
    : stream_(stream), areScalarsOnDevice_(areScalarsOnDevice), batches_(batches) {
  require(batches >= 0);
}

Place Call::place(const Operand &operand, int64_t runLength, int64_t runs, int64_t step) {
  const uint64_t bytes = operand.type->bytes;
  int64_t extent = 0;
  require(!__builtin_mul_overflow(std::max(runLength, step), runs, &extent) &&
          !__builtin_mul_overflow(extent, bytes, &extent));
  Region region = {operand.use,  addressOf(operand.pointer), runLength * bytes, uint64_t(runs),
                   step * bytes, operand.isPartial,          mayBePageable_};
  if (region.pitch == region.rowBytes) region.rowBytes *= std::exchange(region.rows, 1);

  Place place;
  place.view_.type = operand.type;
  place.index_ = work_.regions.size();
  place.shape_ = region;
  if (region.isEmpty()) return place;
  if (operand.isIndirect) {
    place.kind_ = Place::Kind::Indirect;
    work_.followsPointers = true;
    work_.regions.push_back({Use::Read, region.start, batches_ * sizeof(void *)});
    return place;
  }
  place.kind_ = operand.stride ? Place::Kind::Batch : Place::Kind::Device;
  for (int batch = 0; batch < (operand.stride ? batches_ : 1); ++batch) {
    work_.regions.push_back(region);
    region.start += operand.stride * bytes;
  }
  return place;
}

Place Call::matrix(const Operand &operand, int64_t lead, int64_t rows, int64_t columns) {
  require(rows >= 0 && columns >= 0 && lead >= std::max<int64_t>(rows, 1));
  Place result = place(operand, rows, columns, lead);
  result.view_.columnStep = lead;
  return result;
}

Place Call::vector(const Operand &operand, int step, int64_t count) {
  Place result = place(operand, 1, std::max<int64_t>(count, 0), std::abs(int64_t(step)));
  result.view_.rowStep = step;
  return result;
}

Place Call::scalar(const Operand &operand, int count) {
  require(operand.pointer);
  if (areScalarsOnDevice_) return vector(operand, 1, count);
  if (operand.use == Use::Read) return {operand.pointer, count * operand.type->bytes, operand.type};
  return onHost(operand);
}

Place Call::onHost(const Operand &result) {
  require(result.pointer);
  waits_ = true;
  Place place;
  place.view_ = {result.type, static_cast<std::byte *>(const_cast<void *>(result.pointer))};
  return place;
}

Place Call::unsized(const Operand &operand) {
  work_.followsPointers = true;
  Place place;
  place.view_.type = operand.type;
  place.shape_ = {operand.use, addressOf(operand.pointer)};
  return place;
}

void Call::workArea(const void *start, size_t bytes) {
  work_.regions.push_back({Use::Write, addressOf(start), bytes});
}

void Call::submit(std::function<void(const LibraryDevice &, int batch)> run) {
  if (!batches_) return;
  work_.run = [run = std::move(run), batches = batches_](const LibraryDevice &device) {
    for (int batch = 0; batch < batches; ++batch) run(device, batch);
  };
  libs::submit(stream_, std::move(work_));
  if (waits_) synchronize(stream_);
}

} // namespace cuweft::libs
