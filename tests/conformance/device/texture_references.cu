// Texture and surface references, which CUDA 12 removed: binding, rebinding between launches, and read modes.
// expected: derived from the documentation, not recorded
#include "../support.h"

texture<int2> pairs;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> picture;
texture<float, cudaTextureType2D> unused;
surface<void, cudaSurfaceType2D> canvas;

__global__ void fetch(int *out) { out[threadIdx.x] = tex1Dfetch(pairs, threadIdx.x).y; }
__global__ void paint() { surf2Dwrite<unsigned char>(51 * (threadIdx.x + 2 * threadIdx.y), canvas, threadIdx.x, threadIdx.y); }
__global__ void look(int *out) { out[threadIdx.x] = rintf(tex2D(picture, 0.5f * threadIdx.x, 1.5f) * 510); }

static void show(const char *label, const Buffer<int> &values) {
  printf("%s:", label);
  for (int value : values.read()) printf(" %d", value);
  printf("\n");
}

int main() {
  Buffer<int> first(std::vector{1, 2, 3, 4, 5, 6}), second(std::vector{7, 8, 9, 10}), out(4), more(4);
  CHECK(cudaBindTexture(nullptr, pairs, first.data, 6 * sizeof(int)));
  fetch<<<1, 4>>>(out);
  CHECK(cudaBindTexture(nullptr, pairs, second.data, 4 * sizeof(int)));
  fetch<<<1, 4>>>(more);
  CHECK(cudaUnbindTexture(pairs));
  show("first binding", out);
  show("second binding", more);

  cudaArray_t array;
  CHECK(cudaMallocArray(&array, &picture.channelDesc, 2, 2, cudaArraySurfaceLoadStore));
  CHECK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, dim3(2, 2)>>>();
  CHECK(cudaBindTextureToArray(picture, array));
  look<<<1, 4>>>(out);
  show("nearest", out);
  picture.filterMode = cudaFilterModeLinear;
  look<<<1, 4>>>(out);
  show("linear", out);
  CHECK(cudaUnbindTexture(unused));
}
