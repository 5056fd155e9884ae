// Draws some discs, finds their edges with a Sobel filter, and writes both pictures side by side.
// Usage: sobel [FILE.pgm]
#include "device_array.h"

using Pixel = unsigned char;

constexpr int kSize = 384;

struct Disc {
  int x, y, radius, brightness;
};

// Every thread reads the same few values, which is what constant memory is for.
__constant__ Disc discs[] = {
    {150, 160, 110, 70}, {250, 210, 90, 60}, {170, 270, 60, 80}, {290, 90, 40, 150}};
__constant__ int weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

__global__ void draw(Pixel *picture) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int brightness = 30;
  for (const Disc &disc : discs) {
    const int dx = x - disc.x, dy = y - disc.y;
    if (dx * dx + dy * dy < disc.radius * disc.radius) brightness += disc.brightness;
  }
  picture[y * kSize + x] = min(brightness, 255);
}

// A pixel of the result is how steeply the brightness changes around it.
__global__ void sobel(const Pixel *picture, Pixel *edges) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int across = 0, down = 0;
  for (int j = 0; j < 3; ++j)
    for (int i = 0; i < 3; ++i) {
      // Beyond the border, the nearest pixel stands in.
      const int column = min(max(x + i - 1, 0), kSize - 1), row = min(max(y + j - 1, 0), kSize - 1);
      across += weights[j][i] * picture[row * kSize + column];
      down += weights[i][j] * picture[row * kSize + column];
    }
  edges[y * kSize + x] = fminf(sqrtf(across * across + down * down), 255);
}

int main(int argc, char **argv) {
  const DeviceArray<Pixel> devicePicture(kSize * kSize), deviceEdges(kSize * kSize);
  const dim3 block(32, 8), grid(kSize / block.x, kSize / block.y);
  draw<<<grid, block>>>(devicePicture.data());
  sobel<<<grid, block>>>(devicePicture.data(), deviceEdges.data());
  CHECK(cudaGetLastError());
  const std::vector<Pixel> picture = devicePicture.toHost(), edges = deviceEdges.toHost();

  const char *name = argc > 1 ? argv[1] : "sobel.pgm";
  FILE *file = fopen(name, "wb");
  if (!file) {
    perror(name);
    return 1;
  }
  fprintf(file, "P5\n%d %d\n255\n", 2 * kSize, kSize);
  for (int y = 0; y < kSize; ++y) {
    fwrite(&picture[y * kSize], 1, kSize, file);
    fwrite(&edges[y * kSize], 1, kSize, file);
  }
  fclose(file);

  int onEdges = 0;
  for (const Pixel pixel : edges) onEdges += pixel > 0;
  printf("%d pixels are on an edge: see %s\n", onEdges, name);
}
