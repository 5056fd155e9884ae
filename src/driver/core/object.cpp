#include "driver/core/object.h"

#include <unordered_map>
#include <vector>

namespace cuweft::driver {
namespace {

// Handles look like aligned pointers, but to where a program has nothing.
constexpr uintptr_t kFirstHandle = uintptr_t{1} << 44;

// Like all of the driver's state it is never destroyed, as programs call us from their static
// destructors, and work may be running when they exit.
std::unordered_map<uintptr_t, Object *> &validObjects() {
  static auto &objects = *new std::unordered_map<uintptr_t, Object *>;
  return objects;
}

} // namespace

Object::Object() : handle_(kFirstHandle + alignof(std::max_align_t) * newId()) {
  validObjects()[handle_] = this;
}

Object::~Object() { validObjects().erase(handle_); }

void Object::keepForProgram(const Context *context) {
  programShare_ = shared_from_this();
  context_ = context;
}

void Object::dropProgramShare() { programShare_.reset(); }

void Object::withdraw() {
  validObjects().erase(handle_);
  dropProgramShare();
}

Object *Object::find(uintptr_t handle) {
  const auto found = validObjects().find(handle);
  return found == validObjects().end() ? nullptr : found->second;
}

void Object::withdrawAllOf(const Context &context) {
  std::vector<std::shared_ptr<Object>> owned;
  for (const auto &[handle, object] : validObjects())
    if (object->context_ == &context) owned.push_back(object->shared_from_this());
  for (const std::shared_ptr<Object> &object : owned) object->withdraw();
}

unsigned long long newId() {
  static unsigned long long last = 0;
  return ++last;
}

} // namespace cuweft::driver
