// The older OpenGL calls, which name a buffer by its number instead of by a resource.
#include "runtime/api.h"
#include "runtime/contexts.h"
#include "support/immortal.h"

#include <map>
#include <mutex>

namespace cuweft::runtime {
namespace {

struct Buffers {
  std::mutex mutex;
  std::map<unsigned, CUgraphicsResource> resources;
};

CUgraphicsResource resourceOf(unsigned buffer) {
  Buffers &buffers = immortal<Buffers>();
  const std::lock_guard lock(buffers.mutex);
  const auto found = buffers.resources.find(buffer);
  require(found != buffers.resources.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

} // namespace

void api::cudaGLSetGLDevice(int device) { useDevice(device); }

void api::cudaGLRegisterBufferObject(unsigned buffer) {
  CUgraphicsResource resource = nullptr;
  driver::cuGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone);
  Buffers &buffers = immortal<Buffers>();
  const std::lock_guard lock(buffers.mutex);
  buffers.resources[buffer] = resource;
}

void api::cudaGLUnregisterBufferObject(unsigned buffer) {
  driver::cuGraphicsUnregisterResource(resourceOf(buffer));
  Buffers &buffers = immortal<Buffers>();
  const std::lock_guard lock(buffers.mutex);
  buffers.resources.erase(buffer);
}

void api::cudaGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags) {
  driver::cuGraphicsResourceSetMapFlags(resourceOf(buffer), flags);
}

void api::cudaGLMapBufferObjectAsync(void **memory, unsigned buffer, cudaStream_t stream) {
  require(memory != nullptr);
  CUgraphicsResource resource = resourceOf(buffer);
  size_t bytes = 0;
  driver::cuGraphicsMapResources(1, &resource, stream);
  driver::cuGraphicsResourceGetMappedPointer(memory, &bytes, resource);
}

void api::cudaGLUnmapBufferObjectAsync(unsigned buffer, cudaStream_t stream) {
  CUgraphicsResource resource = resourceOf(buffer);
  driver::cuGraphicsUnmapResources(1, &resource, stream);
}

void api::cudaGLMapBufferObject(void **memory, unsigned buffer) {
  api::cudaGLMapBufferObjectAsync(memory, buffer, nullptr);
}

void api::cudaGLUnmapBufferObject(unsigned buffer) {
  api::cudaGLUnmapBufferObjectAsync(buffer, nullptr);
}

} // namespace cuweft::runtime
