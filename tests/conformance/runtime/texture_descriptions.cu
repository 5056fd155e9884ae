// Texture and surface objects give back how they were made, and refuse ways of reading that do not fit.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

cudaResourceDesc arrayOf(cudaChannelFormatDesc format, unsigned flags = 0) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaMallocArray(&resource.res.array.array, &format, 8, 8, flags);
  return resource;
}

void attempt(const char *label, const cudaResourceDesc &resource, cudaTextureFilterMode filter, cudaTextureReadMode read) {
  cudaTextureDesc sampling = {}, found = {};
  sampling.addressMode[0] = cudaAddressModeMirror;
  sampling.filterMode = filter;
  sampling.readMode = read;
  sampling.normalizedCoords = resource.resType != cudaResourceTypeLinear;
  cudaTextureObject_t texture;
  const cudaError_t status = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  printf("%s, filter %d, read %d: %s", label, filter, read, cudaGetErrorName(status));
  if (status == cudaSuccess) {
    cudaResourceDesc source;
    cudaGetTextureObjectTextureDesc(&found, texture);
    cudaGetTextureObjectResourceDesc(&source, texture);
    printf(", type %d, filter %d, read %d, normalized %d", source.resType, found.filterMode, found.readMode, found.normalizedCoords);
    cudaDestroyTextureObject(texture);
  }
  puts("");
}

void attemptAll(const char *label, const cudaResourceDesc &resource) {
  for (int way = 0; way < 4; way++) attempt(label, resource, cudaTextureFilterMode(way & 1), cudaTextureReadMode(way >> 1));
}

int main() {
  attemptAll("uchar4", arrayOf(cudaCreateChannelDesc<uchar4>()));
  attemptAll("int", arrayOf(cudaCreateChannelDesc<int>()));
  attemptAll("float2", arrayOf(cudaCreateChannelDesc<float2>()));
  attemptAll("half", arrayOf(cudaCreateChannelDescHalf()));

  cudaResourceDesc pitched = {cudaResourceTypePitch2D}, found;
  pitched.res.pitch2D = {nullptr, cudaCreateChannelDesc<short2>(), 5, 3, 0};
  cudaMallocPitch(&pitched.res.pitch2D.devPtr, &pitched.res.pitch2D.pitchInBytes, 20, 3);
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  SHOW(cudaCreateTextureObject(&texture, &pitched, &sampling, nullptr));
  SHOW(cudaGetTextureObjectResourceDesc(&found, texture));
  const cudaChannelFormatDesc bits = found.res.pitch2D.desc;
  printf("%zu by %zu, bits %d %d %d, kind %d\n", found.res.pitch2D.width, found.res.pitch2D.height, bits.x, bits.y, bits.z, bits.f);
  pitched.res.pitch2D.desc = cudaCreateChannelDesc<double>();
  SHOW(cudaCreateTextureObject(&texture, &pitched, &sampling, nullptr));
  SHOW(cudaCreateTextureObject(&texture, nullptr, &sampling, nullptr));
  const cudaResourceDesc noArray = {cudaResourceTypeArray};
  SHOW(cudaCreateTextureObject(&texture, &noArray, &sampling, nullptr));
  SHOW(cudaDestroyTextureObject(0));

  const cudaResourceDesc writable = arrayOf(cudaCreateChannelDesc<int>(), cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateSurfaceObject(&surface, &writable));
  SHOW(cudaGetSurfaceObjectResourceDesc(&found, surface));
  printf("the same array %d\n", found.res.array.array == writable.res.array.array);
  SHOW(cudaDestroySurfaceObject(surface));
}
