// Texture and surface references. Each is a variable of a module that holds a texture's number.
#include "driver/api/api.h"
#include "driver/code/module.h"
#include "driver/memory/array.h"
#include "driver/memory/texture.h"

#include <cstring>

namespace cuweft::driver {
namespace {

struct Settings {
  std::optional<CUDA_RESOURCE_DESC> resource;
  CUDA_TEXTURE_DESC sampling{};
  // Of linear memory.
  CUarray_format format = CU_AD_FORMAT_FLOAT;
  unsigned channels = 1;
};

class Reference final : public Handled<Reference, CUtexref> {
public:
  explicit Reference(std::shared_ptr<cpu::Memory> variable) : variable_(std::move(variable)) {}

  const Settings &settings() const { return settings_; }

  // Kernels that are already queued keep the settings that they were launched with.
  template <class Change> static void change(CUtexref handle, Change change) {
    Context::current().drain();
    Reference &reference = from(handle);
    Settings next = reference.settings_;
    // A program may free an array that is still bound, and go on to bind another.
    if (next.resource && isGone(*next.resource)) next.resource.reset();
    change(next);
    reference.adopt(next);
  }

private:
  static bool isGone(const CUDA_RESOURCE_DESC &resource) {
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY) return !Array::find(resource.res.array.hArray);
    return resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY &&
           !MipmappedArray::find(resource.res.mipmap.hMipmappedArray);
  }

  void adopt(Settings next) {
    checkSampling(next.sampling);
    elementBytes(next.format, next.channels);
    if (next.resource && next.resource->resType == CU_RESOURCE_TYPE_LINEAR) {
      next.resource->res.linear.format = next.format;
      next.resource->res.linear.numChannels = next.channels;
    }
    texture_ =
        next.resource
            ? std::make_unique<LiveTexture>(TextureDescription{*next.resource, next.sampling})
            : nullptr;
    settings_ = next;
    const uint64_t number = texture_ ? texture_->number() : 0;
    if (variable_) std::memcpy(variable_->data(), &number, sizeof number);
  }

  const std::shared_ptr<cpu::Memory> variable_; // Null for one that belongs to no module.
  Settings settings_;
  std::unique_ptr<LiveTexture> texture_;
};

CUtexref referenceIn(CUmodule handle, const char *name, cpu::Variable::Kind kind) {
  require(name);
  Module &module = Module::resolve(handle);
  const cpu::Variable *variable = module.program().findVariable(name);
  require(variable && variable->kind == kind, CUDA_ERROR_NOT_FOUND);
  std::shared_ptr<Object> &reference = module.references[variable];
  if (!reference) reference = std::make_shared<Reference>(variable->memory);
  return static_cast<Reference &>(*reference).handle();
}

void bindTo(CUtexref handle, const std::optional<CUDA_RESOURCE_DESC> &resource) {
  Reference::change(handle, [&](Settings &settings) { settings.resource = resource; });
}

template <class Value> void set(CUtexref handle, Value CUDA_TEXTURE_DESC::*field, Value value) {
  Reference::change(handle, [&](Settings &settings) { settings.sampling.*field = value; });
}

const Settings &settingsOf(CUtexref handle) { return Reference::from(handle).settings(); }

} // namespace

void api::cuModuleGetTexRef(CUtexref *texture, CUmodule module, const char *name) {
  required(texture) = referenceIn(module, name, cpu::Variable::Kind::Texture);
}

void api::cuModuleGetSurfRef(CUsurfref *surface, CUmodule module, const char *name) {
  required(surface) =
      reinterpret_cast<CUsurfref>(referenceIn(module, name, cpu::Variable::Kind::Surface));
}

void api::cuTexRefSetArray(CUtexref texture, CUarray array, unsigned) {
  bindTo(texture, {{CU_RESOURCE_TYPE_ARRAY, {.array = {array}}}});
}

void api::cuSurfRefSetArray(CUsurfref surface, CUarray array, unsigned flags) {
  api::cuTexRefSetArray(reinterpret_cast<CUtexref>(surface), array, flags);
}

void api::cuTexRefSetMipmappedArray(CUtexref texture, CUmipmappedArray mipmap, unsigned) {
  bindTo(texture, {{CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, {.mipmap = {mipmap}}}});
}

void api::cuTexRefSetAddress(size_t *offset, CUtexref texture, CUdeviceptr pointer, size_t bytes) {
  const size_t skipped = pointer % attributeOf(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
  setOptional(offset, skipped);
  if (!pointer) return bindTo(texture, std::nullopt);
  bindTo(texture, {{CU_RESOURCE_TYPE_LINEAR,
                    {.linear = {pointer - skipped, CU_AD_FORMAT_FLOAT, 1, bytes + skipped}}}});
}

void api::cuTexRefSetAddress2D(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR *descriptor,
                               CUdeviceptr pointer, size_t pitch) {
  const auto [width, height, format, channels] = required(descriptor);
  bindTo(texture, {{CU_RESOURCE_TYPE_PITCH2D,
                    {.pitch2D = {pointer, format, channels, width, height, pitch}}}});
}

void api::cuTexRefSetFormat(CUtexref texture, CUarray_format format, int channels) {
  Reference::change(texture, [&](Settings &settings) {
    settings.format = format;
    settings.channels = channels;
  });
}

void api::cuTexRefSetAddressMode(CUtexref texture, int axis, CUaddress_mode mode) {
  require(axis >= 0 && axis < 3);
  Reference::change(texture,
                    [&](Settings &settings) { settings.sampling.addressMode[axis] = mode; });
}

void api::cuTexRefSetBorderColor(CUtexref texture, float *color) {
  require(color);
  Reference::change(
      texture, [&](Settings &settings) { std::copy_n(color, 4, settings.sampling.borderColor); });
}

void api::cuTexRefSetFilterMode(CUtexref texture, CUfilter_mode mode) {
  set(texture, &CUDA_TEXTURE_DESC::filterMode, mode);
}

void api::cuTexRefSetMipmapFilterMode(CUtexref texture, CUfilter_mode mode) {
  set(texture, &CUDA_TEXTURE_DESC::mipmapFilterMode, mode);
}

void api::cuTexRefSetMipmapLevelBias(CUtexref texture, float bias) {
  set(texture, &CUDA_TEXTURE_DESC::mipmapLevelBias, bias);
}

void api::cuTexRefSetMipmapLevelClamp(CUtexref texture, float minimum, float maximum) {
  set(texture, &CUDA_TEXTURE_DESC::minMipmapLevelClamp, minimum);
  set(texture, &CUDA_TEXTURE_DESC::maxMipmapLevelClamp, maximum);
}

void api::cuTexRefSetMaxAnisotropy(CUtexref texture, unsigned anisotropy) {
  set(texture, &CUDA_TEXTURE_DESC::maxAnisotropy, anisotropy);
}

void api::cuTexRefSetFlags(CUtexref texture, unsigned flags) {
  set(texture, &CUDA_TEXTURE_DESC::flags, flags);
}

void api::cuTexRefCreate(CUtexref *texture) {
  require(texture);
  *texture = std::make_shared<Reference>(nullptr)->publish(&Context::current());
}

void api::cuTexRefDestroy(CUtexref texture) { Reference::from(texture).dropProgramShare(); }

void api::cuTexRefGetAddress(CUdeviceptr *pointer, CUtexref texture) {
  const auto &resource = settingsOf(texture).resource;
  require(resource && resource->resType >= CU_RESOURCE_TYPE_LINEAR);
  required(pointer) = resource->res.linear.devPtr; // Pitched memory begins alike.
}

void api::cuTexRefGetArray(CUarray *array, CUtexref texture) {
  const auto &resource = settingsOf(texture).resource;
  require(resource && resource->resType == CU_RESOURCE_TYPE_ARRAY);
  required(array) = resource->res.array.hArray;
}

void api::cuSurfRefGetArray(CUarray *array, CUsurfref surface) {
  api::cuTexRefGetArray(array, reinterpret_cast<CUtexref>(surface));
}

void api::cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref texture, int axis) {
  require(axis >= 0 && axis < 3);
  required(mode) = settingsOf(texture).sampling.addressMode[axis];
}

void api::cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref texture) {
  required(mode) = settingsOf(texture).sampling.filterMode;
}

void api::cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref texture) {
  setOptional(format, settingsOf(texture).format);
  setOptional(channels, int(settingsOf(texture).channels));
}

void api::cuTexRefGetFlags(unsigned *flags, CUtexref texture) {
  required(flags) = settingsOf(texture).sampling.flags;
}

void api::cuTexRefGetMipmappedArray(CUmipmappedArray *mipmap, CUtexref texture) {
  const auto &resource = settingsOf(texture).resource;
  require(resource && resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY);
  required(mipmap) = resource->res.mipmap.hMipmappedArray;
}

void api::cuTexRefGetMipmapFilterMode(CUfilter_mode *mode, CUtexref texture) {
  required(mode) = settingsOf(texture).sampling.mipmapFilterMode;
}

void api::cuTexRefGetMipmapLevelBias(float *bias, CUtexref texture) {
  required(bias) = settingsOf(texture).sampling.mipmapLevelBias;
}

void api::cuTexRefGetMipmapLevelClamp(float *minimum, float *maximum, CUtexref texture) {
  required(minimum) = settingsOf(texture).sampling.minMipmapLevelClamp;
  required(maximum) = settingsOf(texture).sampling.maxMipmapLevelClamp;
}

void api::cuTexRefGetMaxAnisotropy(int *anisotropy, CUtexref texture) {
  required(anisotropy) = int(settingsOf(texture).sampling.maxAnisotropy);
}

void api::cuTexRefGetBorderColor(float *color, CUtexref texture) {
  std::ranges::copy(settingsOf(texture).sampling.borderColor, &required(color));
}

} // namespace cuweft::driver
