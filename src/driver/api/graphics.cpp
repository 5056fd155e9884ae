// OpenGL's buffers and images as kernels see them: a copy in device memory, which mapping fills and
// unmapping writes back.
#include "driver/api/api.h"
#include "driver/memory/opengl.h"
#include "driver/streams/stream.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

static_assert(int(CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY) ==
                  CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY &&
              int(CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD) ==
                  CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD);
constexpr unsigned kUseFlags =
    CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY | CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD;

// The copy that kernels work on.
class Mirror {
public:
  virtual ~Mirror() = default;
  virtual void map(bool keepsContents) = 0;
  virtual void unmap(bool mayHaveChanged) = 0;
};

class BufferMirror final : public Mirror {
public:
  BufferMirror(Context &context, unsigned buffer) : context_(context), buffer_(buffer) {
    opengl::bufferBytes(buffer);
  }
  ~BufferMirror() override {
    if (allocation) removeAllocation(*allocation);
  }

  void map(bool keepsContents) override {
    const size_t bytes = opengl::bufferBytes(buffer_);
    if (!allocation || allocation->bytes != bytes)
      allocation = std::make_shared<Allocation>(
          Allocation::Origin::Graphics, &context_, context_.device(),
          newMemory(cpu::MemoryKind::Device, context_.device(), bytes));
    if (keepsContents) opengl::readBuffer(buffer_, *allocation->memory);
    addAllocation(allocation);
  }

  void unmap(bool mayHaveChanged) override {
    if (mayHaveChanged) opengl::writeBuffer(buffer_, *allocation->memory);
    removeAllocation(*allocation);
  }

  std::shared_ptr<Allocation> allocation;

private:
  Context &context_;
  unsigned buffer_;
};

class ImageMirror final : public Mirror {
public:
  ImageMirror(int device, const opengl::Image &image, unsigned arrayFlags) : image_(image) {
    CUDA_ARRAY3D_DESCRIPTOR descriptor = image.descriptor();
    descriptor.Flags |= arrayFlags;
    mipmap = std::make_shared<MipmappedArray>(device, descriptor, image.levelCount());
    mipmap->isPart = true;
  }

  void map(bool keepsContents) override {
    for (int level = 0; keepsContents && level < std::ssize(mipmap->levels()); ++level)
      image_.read(level, *mipmap->levels()[level]);
  }

  void unmap(bool mayHaveChanged) override {
    for (int level = 0; mayHaveChanged && level < std::ssize(mipmap->levels()); ++level)
      image_.write(level, *mipmap->levels()[level]);
  }

  Array &part(unsigned layer, unsigned level) {
    require(level < mipmap->levels().size());
    Array &whole = *mipmap->levels()[level];
    const bool hasLayers = image_.descriptor().Flags;
    require(layer < (hasLayers ? whole.slices() : 1));
    if (!hasLayers) return whole;
    std::shared_ptr<Array> &slice = layers_[{layer, level}];
    if (!slice) slice = std::make_shared<Array>(whole, layer);
    return *slice;
  }

  std::shared_ptr<MipmappedArray> mipmap;

private:
  opengl::Image image_;
  std::map<std::pair<unsigned, unsigned>, std::shared_ptr<Array>> layers_;
};

class Resource final : public Handled<Resource, CUgraphicsResource> {
public:
  Resource(std::unique_ptr<Mirror> mirror, unsigned use) : mirror(std::move(mirror)) {
    setUse(use);
  }

  void setUse(unsigned flags) {
    require(flags < kUseFlags);
    require(!isMapped, CUDA_ERROR_ALREADY_MAPPED);
    use = flags;
  }

  template <class Kind> Kind &mappedAs(CUresult ifOtherKind) const {
    require(isMapped, CUDA_ERROR_NOT_MAPPED);
    auto *found = dynamic_cast<Kind *>(mirror.get());
    require(found, ifOtherKind);
    return *found;
  }

  const std::unique_ptr<Mirror> mirror;
  unsigned use = 0;
  bool isMapped = false;
};

// Waits for the stream, whose work may be using the copies.
void setMapped(unsigned count, CUgraphicsResource *handles, CUstream stream, bool maps) {
  Stream::resolve(stream)->synchronize();
  require(count && handles);
  opengl::requireContext();
  const std::span resources(handles, count);
  for (const CUgraphicsResource handle : resources) {
    require(std::ranges::count(resources, handle) == 1, CUDA_ERROR_INVALID_HANDLE);
    require(Resource::from(handle).isMapped != maps,
            maps ? CUDA_ERROR_ALREADY_MAPPED : CUDA_ERROR_NOT_MAPPED);
  }
  for (const CUgraphicsResource handle : resources) {
    Resource &resource = Resource::from(handle);
    if (maps)
      resource.mirror->map(resource.use != CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD);
    else
      resource.mirror->unmap(resource.use != CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY);
    resource.isMapped = maps;
  }
}

} // namespace

// Every CPU device can share with any context, so the first is as good as any.
void api::cuGLGetDevices(unsigned *count, CUdevice *devices, unsigned capacity,
                         CUGLDeviceList list) {
  require(count && list >= CU_GL_DEVICE_LIST_ALL && list <= CU_GL_DEVICE_LIST_NEXT_FRAME);
  opengl::requireContext();
  *count = 1;
  if (capacity) required(devices) = 0;
}

void api::cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer,
                                     unsigned flags) {
  Context &context = Context::current();
  require(resource);
  *resource = std::make_shared<Resource>(std::make_unique<BufferMirror>(context, buffer), flags)
                  ->publish(&context);
}

void api::cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target,
                                    unsigned flags) {
  Context &context = Context::current();
  require(resource);
  requireFlags(flags, kUseFlags | CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST |
                          CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER);
  const unsigned arrayFlags =
      (flags & CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST ? CUDA_ARRAY3D_SURFACE_LDST : 0) |
      (flags & CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER ? CUDA_ARRAY3D_TEXTURE_GATHER : 0);
  auto mirror =
      std::make_unique<ImageMirror>(context.device(), opengl::Image(image, target), arrayFlags);
  *resource = std::make_shared<Resource>(std::move(mirror), flags & kUseFlags)->publish(&context);
}

void api::cuGraphicsUnregisterResource(CUgraphicsResource resource) {
  if (Resource::from(resource).isMapped) setMapped(1, &resource, nullptr, false);
  Resource::from(resource).withdraw();
}

void api::cuGraphicsResourceSetMapFlags(CUgraphicsResource resource, unsigned flags) {
  Resource::from(resource).setUse(flags);
}

void api::cuGraphicsMapResources(unsigned count, CUgraphicsResource *resources, CUstream stream) {
  setMapped(count, resources, stream, true);
}

void api::cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *resources, CUstream stream) {
  setMapped(count, resources, stream, false);
}

void api::cuGraphicsResourceGetMappedPointer(CUdeviceptr *pointer, size_t *bytes,
                                             CUgraphicsResource resource) {
  const auto &buffer =
      Resource::from(resource).mappedAs<BufferMirror>(CUDA_ERROR_NOT_MAPPED_AS_POINTER);
  setOptional(pointer, buffer.allocation->start);
  setOptional(bytes, buffer.allocation->bytes);
}

void api::cuGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                              unsigned layer, unsigned level) {
  auto &image = Resource::from(resource).mappedAs<ImageMirror>(CUDA_ERROR_NOT_MAPPED_AS_ARRAY);
  required(array) = image.part(layer, level).handle();
}

void api::cuGraphicsResourceGetMappedMipmappedArray(CUmipmappedArray *mipmap,
                                                    CUgraphicsResource resource) {
  auto &image = Resource::from(resource).mappedAs<ImageMirror>(CUDA_ERROR_NOT_MAPPED_AS_ARRAY);
  required(mipmap) = image.mipmap->handle();
}

} // namespace cuweft::driver
