// Texture and surface references: variables of a module, which the host binds to memory.
#include "runtime/texture_references.h"

#include "runtime/api.h"
#include "runtime/contexts.h"
#include "runtime/formats.h"
#include "runtime/registry.h"
#include "runtime/sampling.h"
#include "support/immortal.h"

#include <algorithm>
#include <array>
#include <map>

namespace cuweft::runtime {
namespace {

struct Binding {
  cudaChannelFormatDesc channels;
  size_t offset = 0;
  CUDA_TEXTURE_DESC sampling = {}; // As the driver last heard it.
};

struct Bindings {
  std::mutex mutex;
  std::map<std::pair<CUcontext, const textureReference *>, Binding> bound;
};

// Lets the launches of all other programs pass without a lock.
std::atomic<bool> everBound = false;

const Symbol &symbolAt(const void *address, Symbol::Kind kind) {
  const Symbol *symbol = findSymbol(address);
  require(symbol && symbol->kind == kind,
          kind == Symbol::Kind::Texture ? cudaErrorInvalidTexture : cudaErrorInvalidSurface);
  return *symbol;
}

// Null if no kernel uses the reference, so that the compiler dropped it.
template <class Handle, class Find> Handle handleOf(const Symbol &symbol, Find &find) {
  CUmodule module = nullptr;
  driver::cuLibraryGetModule(&module, symbol.module->library());
  Handle handle = nullptr;
  const cudaError_t result = find.attempt(&handle, module, symbol.name);
  if (result != cudaErrorSymbolNotFound) check(result);
  return handle;
}

CUtexref handleOf(const textureReference *texture) {
  return handleOf<CUtexref>(symbolAt(texture, Symbol::Kind::Texture), driver::cuModuleGetTexRef);
}

CUDA_TEXTURE_DESC samplingOf(const textureReference &texture,
                             const cudaChannelFormatDesc &channels) {
  const bool readsNormalized = symbolAt(&texture, Symbol::Kind::Texture).readsNormalized;
  cudaTextureDesc sampling = {
      .filterMode = texture.filterMode,
      .readMode = readsNormalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
      .sRGB = texture.sRGB,
      .normalizedCoords = texture.normalized,
      .maxAnisotropy = texture.maxAnisotropy,
      .mipmapFilterMode = texture.mipmapFilterMode,
      .mipmapLevelBias = texture.mipmapLevelBias,
      .minMipmapLevelClamp = texture.minMipmapLevelClamp,
      .maxMipmapLevelClamp = texture.maxMipmapLevelClamp,
      .disableTrilinearOptimization = texture.disableTrilinearOptimization,
  };
  std::ranges::copy(texture.addressMode, sampling.addressMode);
  return driverSampling(sampling, channels);
}

void apply(CUtexref handle, const CUDA_TEXTURE_DESC &sampling) {
  if (!handle) return;
  driver::cuTexRefSetFlags(handle, sampling.flags);
  for (int axis = 0; axis < 3; ++axis)
    driver::cuTexRefSetAddressMode(handle, axis, sampling.addressMode[axis]);
  driver::cuTexRefSetFilterMode(handle, sampling.filterMode);
  driver::cuTexRefSetMaxAnisotropy(handle, sampling.maxAnisotropy);
  driver::cuTexRefSetMipmapFilterMode(handle, sampling.mipmapFilterMode);
  driver::cuTexRefSetMipmapLevelBias(handle, sampling.mipmapLevelBias);
  driver::cuTexRefSetMipmapLevelClamp(handle, sampling.minMipmapLevelClamp,
                                      sampling.maxMipmapLevelClamp);
}

// `attach` gives the driver's reference its memory.
template <class Attach>
void bind(const textureReference *texture, const cudaChannelFormatDesc *channels, size_t offset,
          Attach attach) {
  CUtexref handle = handleOf(texture);
  const Format format = driverFormat(required(channels));
  const Binding binding = {*channels, offset, samplingOf(*texture, *channels)};
  apply(handle, binding.sampling);
  if (handle) {
    driver::cuTexRefSetFormat(handle, format.format, format.channels);
    attach(handle, format);
  }
  Bindings &bindings = immortal<Bindings>();
  const std::lock_guard lock(bindings.mutex);
  bindings.bound[{currentContext(), texture}] = binding;
  everBound = true;
}

// A texture starts at an aligned address, and the program must add the rest to its coordinates.
size_t misalignment(const void *memory, size_t *offset) {
  int alignment = 1;
  driver::cuDeviceGetAttribute(&alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, currentDevice());
  const size_t bytes = twin<CUdeviceptr>(memory) % alignment;
  require(offset || bytes == 0);
  if (offset) *offset = bytes;
  return bytes;
}

} // namespace

void refreshTextureReferences() {
  if (!everBound.load(std::memory_order_relaxed)) return;
  Bindings &bindings = immortal<Bindings>();
  const std::lock_guard lock(bindings.mutex);
  // Those of a library that has been closed are gone.
  std::erase_if(bindings.bound, [](const auto &entry) { return !findSymbol(entry.first.second); });
  for (auto &[key, binding] : bindings.bound) {
    const auto &[context, texture] = key;
    if (context != currentContext()) continue;
    const CUDA_TEXTURE_DESC sampling = samplingOf(*texture, binding.channels);
    using Bytes = std::array<char, sizeof sampling>;
    if (twin<Bytes>(sampling) == twin<Bytes>(binding.sampling)) continue;
    apply(handleOf(texture), sampling);
    binding.sampling = sampling;
  }
}

void api::cudaBindTexture(size_t *offset, const textureReference *texture, const void *memory,
                          const cudaChannelFormatDesc *channels, size_t bytes) {
  const size_t skipped = misalignment(memory, offset);
  bind(texture, channels, skipped, [&](CUtexref handle, Format) {
    // The default size stands for the rest of the allocation.
    CUdeviceptr start = 0;
    size_t allocated = 0, unused = 0;
    if (driver::cuMemGetAddressRange.attempt(&start, &allocated, memory) == cudaSuccess)
      bytes = std::min<size_t>(bytes, start + allocated - twin<CUdeviceptr>(memory));
    driver::cuTexRefSetAddress(&unused, handle, twin<CUdeviceptr>(memory) - skipped,
                               bytes + skipped);
  });
}

void api::cudaBindTexture2D(size_t *offset, const textureReference *texture, const void *memory,
                            const cudaChannelFormatDesc *channels, size_t width, size_t height,
                            size_t pitch) {
  const size_t skipped = misalignment(memory, offset);
  bind(texture, channels, skipped, [&](CUtexref handle, Format format) {
    const CUDA_ARRAY_DESCRIPTOR shape = {width + skipped / elementBytes(*channels), height,
                                         format.format, format.channels};
    driver::cuTexRefSetAddress2D(handle, &shape, twin<CUdeviceptr>(memory) - skipped, pitch);
  });
}

void api::cudaBindTextureToArray(const textureReference *texture, cudaArray_const_t array,
                                 const cudaChannelFormatDesc *channels) {
  bind(texture, channels, 0, [&](CUtexref handle, Format) {
    driver::cuTexRefSetArray(handle, array, CU_TRSA_OVERRIDE_FORMAT);
  });
}

void api::cudaBindTextureToMipmappedArray(const textureReference *texture,
                                          cudaMipmappedArray_const_t array,
                                          const cudaChannelFormatDesc *channels) {
  bind(texture, channels, 0, [&](CUtexref handle, Format) {
    driver::cuTexRefSetMipmappedArray(handle, array, CU_TRSA_OVERRIDE_FORMAT);
  });
}

void api::cudaUnbindTexture(const textureReference *texture) {
  size_t offset = 0;
  if (CUtexref handle = handleOf(texture)) driver::cuTexRefSetAddress(&offset, handle, 0, 0);
  Bindings &bindings = immortal<Bindings>();
  const std::lock_guard lock(bindings.mutex);
  bindings.bound.erase({currentContext(), texture});
}

void api::cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *texture) {
  symbolAt(texture, Symbol::Kind::Texture);
  Bindings &bindings = immortal<Bindings>();
  const std::lock_guard lock(bindings.mutex);
  const auto found = bindings.bound.find({currentContext(), texture});
  require(found != bindings.bound.end(), cudaErrorInvalidTextureBinding);
  required(offset) = found->second.offset;
}

void api::cudaGetTextureReference(const textureReference **texture, const void *symbol) {
  symbolAt(symbol, Symbol::Kind::Texture);
  required(texture) = static_cast<const textureReference *>(symbol);
}

void api::cudaBindSurfaceToArray(const surfaceReference *surface, cudaArray_const_t array,
                                 const cudaChannelFormatDesc *channels) {
  require(channels != nullptr);
  const Symbol &symbol = symbolAt(surface, Symbol::Kind::Surface);
  if (CUsurfref handle = handleOf<CUsurfref>(symbol, driver::cuModuleGetSurfRef))
    driver::cuSurfRefSetArray(handle, array, 0);
}

void api::cudaGetSurfaceReference(const surfaceReference **surface, const void *symbol) {
  symbolAt(symbol, Symbol::Kind::Surface);
  required(surface) = static_cast<const surfaceReference *>(symbol);
}

} // namespace cuweft::runtime
