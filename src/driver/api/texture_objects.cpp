// Texture and surface objects.
#include "driver/api/api.h"
#include "driver/core/context.h"
#include "driver/memory/texture.h"
#include "driver/streams/capture.h"

namespace cuweft::driver {
namespace {

// Programs know it by the number that kernels use.
class TextureObject final : public Object {
public:
  explicit TextureObject(const TextureDescription &description)
      : description(description), texture_(description) {
    theDriver().textures[number()] = this;
  }
  ~TextureObject() override { theDriver().textures.erase(number()); }

  uint64_t number() const { return texture_.number(); }

  static TextureObject *withNumber(uint64_t number) {
    const auto found = theDriver().textures.find(number);
    return found == theDriver().textures.end() ? nullptr
                                               : static_cast<TextureObject *>(found->second);
  }

  const TextureDescription description;

private:
  LiveTexture texture_;
};

void create(unsigned long long *number, const TextureDescription &description) {
  const Context &context = Context::current();
  Capture::forbidUnsafeCall();
  require(number);
  const auto object = std::make_shared<TextureObject>(description);
  object->keepForProgram(&context);
  *number = object->number();
}

// As on a GPU, any number is accepted. Programs often destroy an object right after a launch.
void destroy(uint64_t number) {
  Capture::forbidUnsafeCall();
  Context::current().drain();
  if (TextureObject *object = TextureObject::withNumber(number)) object->withdraw();
}

const TextureDescription &descriptionOf(uint64_t number) {
  Context::current();
  return required(TextureObject::withNumber(number)).description;
}

} // namespace

void api::cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                            const CUDA_TEXTURE_DESC *sampling,
                            const CUDA_RESOURCE_VIEW_DESC *view) {
  create(texture,
         {required(resource), required(sampling), view ? std::optional(*view) : std::nullopt});
}

void api::cuTexObjectDestroy(CUtexObject texture) { destroy(texture); }

void api::cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject texture) {
  required(resource) = descriptionOf(texture).resource;
}

void api::cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject texture) {
  required(sampling) = descriptionOf(texture).sampling;
}

void api::cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view, CUtexObject texture) {
  required(view) = descriptionOf(texture).view.value_or(CUDA_RESOURCE_VIEW_DESC{});
}

void api::cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
  require(required(resource).resType == CU_RESOURCE_TYPE_ARRAY);
  create(surface, {*resource});
}

void api::cuSurfObjectDestroy(CUsurfObject surface) { destroy(surface); }

void api::cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject surface) {
  required(resource) = descriptionOf(surface).resource;
}

} // namespace cuweft::driver
