// What handles stand for. Every handle is checked before use, and none is given out twice, so a
// stale one is an error.
#pragma once

#include "driver/core/driver.h"
#include "driver/core/errors.h"

#include <bit>
#include <memory>

namespace cuweft::driver {

// Always held by shared_ptr. Its handle is valid until it ends or is withdrawn; queued work may
// keep it alive beyond that.
class Object : public std::enable_shared_from_this<Object> {
public:
  Object();
  Object(const Object &) = delete;
  virtual ~Object();

  // The program's share. It also ends with the context, if there is one.
  void keepForProgram(const Context *context = nullptr);
  // Both may end the object.
  void dropProgramShare();
  void withdraw();

  static Object *find(uintptr_t handle);
  static void withdrawAllOf(const Context &context);

protected:
  const uintptr_t handle_;

private:
  std::shared_ptr<Object> programShare_;
  const Context *context_ = nullptr;
};

// The base of a class `Self` for which programs hold a `Handle`.
template <class Self, class Handle, CUresult kIfInvalid = CUDA_ERROR_INVALID_HANDLE>
class Handled : public Object {
public:
  static Self *find(Handle handle) {
    return dynamic_cast<Self *>(Object::find(std::bit_cast<uintptr_t>(handle)));
  }

  static Self &from(Handle handle) {
    Self *object = find(handle);
    require(object != nullptr, kIfInvalid);
    return *object;
  }

  Handle handle() const { return std::bit_cast<Handle>(handle_); }

  // The handle, for the program to destroy when it likes.
  Handle publish(const Context *context = nullptr) {
    keepForProgram(context);
    return handle();
  }

  std::shared_ptr<Self> share() { return std::static_pointer_cast<Self>(shared_from_this()); }

private:
  Handled() = default;
  friend Self;
};

// A number that nothing else in this process has had. Later ones are larger.
unsigned long long newId();

} // namespace cuweft::driver
