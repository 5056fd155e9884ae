#include "driver/core/object.h"

#include <unordered_set>
#include <vector>

namespace cuweft::driver {
namespace {

// Like all of the driver's state it is never destroyed, as programs call us from their static
// destructors, and work may be running when they exit.
std::unordered_set<Object *> &validObjects() {
  static auto &objects = *new std::unordered_set<Object *>;
  return objects;
}

} // namespace

Object::Object() { validObjects().insert(this); }

Object::~Object() { validObjects().erase(this); }

void Object::keepForProgram(const Context *context) {
  programShare_ = shared_from_this();
  context_ = context;
}

void Object::dropProgramShare() { programShare_.reset(); }

void Object::withdraw() {
  validObjects().erase(this);
  dropProgramShare();
}

Object *Object::find(const void *handle) {
  auto *object = static_cast<Object *>(const_cast<void *>(handle));
  return validObjects().contains(object) ? object : nullptr;
}

void Object::withdrawAllOf(const Context &context) {
  std::vector<std::shared_ptr<Object>> owned;
  for (Object *object : validObjects())
    if (object->context_ == &context) owned.push_back(object->shared_from_this());
  for (const std::shared_ptr<Object> &object : owned) object->withdraw();
}

unsigned long long newId() {
  static unsigned long long last = 0;
  return ++last;
}

} // namespace cuweft::driver
