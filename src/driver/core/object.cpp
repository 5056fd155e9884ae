#include "driver/core/object.h"

namespace cuweft::driver {
namespace {

// Handles look like aligned pointers, but to where a program has nothing.
constexpr uintptr_t kFirstHandle = uintptr_t{1} << 44;

} // namespace

Object::Object() : handle_(kFirstHandle + alignof(std::max_align_t) * newId()) {
  theDriver().objects[handle_] = this;
}

Object::~Object() { theDriver().objects.erase(handle_); }

void Object::keepForProgram(const Context *context) {
  programShare_ = shared_from_this();
  context_ = context;
}

void Object::dropProgramShare() { programShare_.reset(); }

void Object::withdraw() {
  theDriver().objects.erase(handle_);
  dropProgramShare();
}

Object *Object::find(uintptr_t handle) {
  const auto found = theDriver().objects.find(handle);
  return found == theDriver().objects.end() ? nullptr : found->second;
}

void Object::withdrawAllOf(const Context &context) {
  std::vector<std::shared_ptr<Object>> owned;
  for (const auto &[handle, object] : theDriver().objects)
    if (object->context_ == &context) owned.push_back(object->shared_from_this());
  for (const std::shared_ptr<Object> &object : owned) object->withdraw();
}

unsigned long long newId() { return ++theDriver().lastId; }

} // namespace cuweft::driver
