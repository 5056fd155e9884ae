// Ten kernels of other kinds than the workloads, each beside OpenMP loops that do the same job.
// They show how cuweft does on code that it was not tuned for, so never tune for them.
// Prints "NAME kernel_ms openmp_ms", and fails if the two results differ.
#include "harness/cuda_host.h"

#include <cmath>

using bench::Buffer;
using bench::ceilDiv;
using std::vector;

__device__ int threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T, class Kernel, class Loops>
void compare(const char *name, size_t count, Kernel kernel, Loops loops) {
  Buffer<T> onDevice(count);
  vector<T> expected(count);
  const double ours = bench::deviceMs([&] { kernel(onDevice); });
  const double theirs = bench::medianMs([&] { loops(expected.data()); });
  const vector<T> found = onDevice.read();
  for (size_t i = 0; i < count; ++i)
    bench::check(std::abs(double(found[i]) - expected[i]) > (std::is_integral_v<T> ? 0 : 1e-3), name);
  std::printf("%s %.3f %.3f\n", name, ours, theirs);
}

// The nearest of 16 centres to each point of 8 coordinates.
__host__ __device__ inline int nearestCentre(const int *point, const int *centres) {
  int best = 0, least = INT32_MAX;
  for (int c = 0; c < 16; ++c) {
    int distance = 0;
    for (int k = 0; k < 8; ++k) distance += (point[k] - centres[8 * c + k]) * (point[k] - centres[8 * c + k]);
    if (distance < least) least = distance, best = c;
  }
  return best;
}
__global__ void assign(int n, const int *points, const int *centres, int *out) {
  if (const int i = threadNumber(); i < n) out[i] = nearestCentre(points + 8 * i, centres);
}
void kMeans() {
  const int n = 500'001;
  const auto points = bench::whole<int>(8 * n, 1, 0, 999), centres = bench::whole<int>(128, 2, 0, 999);
  Buffer<int> p(points), c(centres);
  compare<int>("k_means", n, [&](int *out) { assign<<<ceilDiv(n, 256), 256>>>(n, p, c, out); }, [&](int *out) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) out[i] = nearestCentre(&points[8 * i], centres.data());
  });
}

__host__ __device__ inline int lowerBound(const int *sorted, int count, int key) {
  int low = 0, high = count;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}
__global__ void search(int n, const int *sorted, int count, const int *keys, int *out) {
  if (const int i = threadNumber(); i < n) out[i] = lowerBound(sorted, count, keys[i]);
}
void binarySearch() {
  const int n = 400'000, count = 100'000;
  auto sorted = bench::whole<int>(count, 3, 0, 9'999'999);
  std::sort(sorted.begin(), sorted.end());
  const auto keys = bench::whole<int>(n, 4, 0, 9'999'999);
  Buffer<int> s(sorted), k(keys);
  compare<int>("binary_search", n, [&](int *out) { search<<<ceilDiv(n, 128), 128>>>(n, s, count, k, out); },
               [&](int *out) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) out[i] = lowerBound(sorted.data(), count, keys[i]);
  });
}

__host__ __device__ inline unsigned char grey(const unsigned char *rgb) {
  return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
}
__global__ void toGrey(int width, int height, const unsigned char *rgb, unsigned char *out) {
  const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = grey(rgb + 3 * (y * width + x));
}
void greyscale() {
  const int width = 4000, height = 3000;
  const auto image = bench::whole<unsigned char>(3 * width * height, 5, 0, 255);
  Buffer<unsigned char> rgb(image);
  compare<unsigned char>("greyscale", width * height, [&](unsigned char *out) {
    toGrey<<<dim3(ceilDiv(width, 16), ceilDiv(height, 16)), dim3(16, 16)>>>(width, height, rgb, out);
  }, [&](unsigned char *out) {
#pragma omp parallel for
    for (int i = 0; i < width * height; ++i) out[i] = grey(&image[3 * i]);
  });
}

__host__ __device__ inline int hitsInCircle(unsigned state, int draws) {
  int hits = 0;
  for (int i = 0; i < draws; ++i) {
    const unsigned x = (state = state * 1664525 + 1013904223) >> 17;
    const unsigned y = (state = state * 1664525 + 1013904223) >> 17;
    if (x * x + y * y < 1u << 30) ++hits;
  }
  return hits;
}
__global__ void throwDarts(int draws, int *out) { out[threadNumber()] = hitsInCircle(threadNumber(), draws); }
void monteCarlo() {
  const int n = 32768, draws = 1000;
  compare<int>("monte_carlo", n, [&](int *out) { throwDarts<<<n / 256, 256>>>(draws, out); }, [&](int *out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; ++i) out[i] = hitsInCircle(i, draws);
  });
}

__global__ void relax(int n, int k, int *distance) {
  const int j = threadNumber(), i = blockIdx.y;
  if (j >= n) return;
  const int through = distance[i * n + k] + distance[k * n + j];
  if (through < distance[i * n + j]) distance[i * n + j] = through;
}
void floydWarshall() {
  const int n = 400;
  const auto edges = bench::whole<int>(n * n, 6, 1, 999);
  compare<int>("floyd_warshall", n * n, [&](int *out) {
    cudaMemcpy(out, edges.data(), n * n * sizeof(int), cudaMemcpyHostToDevice);
    for (int k = 0; k < n; ++k) relax<<<dim3(ceilDiv(n, 128), n), 128>>>(n, k, out);
  }, [&](int *out) {
    std::copy(edges.begin(), edges.end(), out);
    for (int k = 0; k < n; ++k)
#pragma omp parallel for
      for (int i = 0; i < n; ++i)
        if (i != k)
          for (int j = 0, first = out[i * n + k]; j < n; ++j) out[i * n + j] = std::min(out[i * n + j], first + out[k * n + j]);
  });
}

__host__ __device__ inline float pooled(const float *in, int width, int x, int y) {
  const float *top = in + 2 * y * width + 2 * x;
  return fmaxf(fmaxf(top[0], top[1]), fmaxf(top[width], top[width + 1]));
}
__global__ void pool(int width, int height, const float *in, float *out) {
  const int i = threadNumber();
  if (i < width * height / 4) out[i] = pooled(in, width, i % (width / 2), i / (width / 2));
}
void maxPool() {
  const int width = 4000, height = 4000;
  const auto image = bench::uniform(width * height, 7);
  Buffer<float> in(image);
  compare<float>("max_pool", width * height / 4, [&](float *out) {
    pool<<<ceilDiv(width * height / 4, 256), 256>>>(width, height, in, out);
  }, [&](float *out) {
#pragma omp parallel for
    for (int y = 0; y < height / 2; ++y)
      for (int x = 0; x < width / 2; ++x) out[y * width / 2 + x] = pooled(image.data(), width, x, y);
  });
}

// A block for each row, with two reductions in shared memory.
__global__ void normalise(int columns, const float *in, float *out) {
  __shared__ float partial[128];
  const int t = threadIdx.x;
  in += blockIdx.x * columns, out += blockIdx.x * columns;
  const auto combine = [&](float own, auto operation) {
    __syncthreads();
    partial[t] = own;
    for (int half = 64; __syncthreads(), half; half /= 2)
      if (t < half) partial[t] = operation(partial[t], partial[t + half]);
    return partial[0];
  };
  float most = -INFINITY, sum = 0;
  for (int j = t; j < columns; j += 128) most = fmaxf(most, in[j]);
  most = combine(most, [](float a, float b) { return fmaxf(a, b); });
  for (int j = t; j < columns; j += 128) sum += out[j] = expf(in[j] - most);
  sum = combine(sum, [](float a, float b) { return a + b; });
  for (int j = t; j < columns; j += 128) out[j] /= sum;
}
void softmax() {
  const int rows = 6000, columns = 1000;
  const auto scores = bench::uniform(rows * columns, 8, -5, 5);
  Buffer<float> in(scores);
  compare<float>("softmax", rows * columns, [&](float *out) { normalise<<<rows, 128>>>(columns, in, out); },
                 [&](float *out) {
#pragma omp parallel for
    for (int i = 0; i < rows; ++i) {
      const float *row = &scores[i * columns];
      float *result = out + i * columns, most = row[0], sum = 0;
      for (int j = 0; j < columns; ++j) most = std::max(most, row[j]);
      for (int j = 0; j < columns; ++j) sum += result[j] = expf(row[j] - most);
      for (int j = 0; j < columns; ++j) result[j] /= sum;
    }
  });
}

constexpr int TAPS = 17;
__constant__ float deviceTaps[TAPS];
__global__ void filter(int n, const float *in, float *out) {
  __shared__ float tile[256 + TAPS - 1];
  const int i = threadNumber(), t = threadIdx.x;
  tile[t] = in[i];
  if (t < TAPS - 1) tile[t + 256] = in[i + 256];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < TAPS; ++k) sum += deviceTaps[k] * tile[t + k];
  out[i] = sum;
}
void firFilter() {
  const int n = 1 << 23;
  const auto signal = bench::uniform(n + TAPS, 9), taps = bench::uniform(TAPS, 10);
  Buffer<float> in(signal);
  cudaMemcpyToSymbol(deviceTaps, taps.data(), sizeof deviceTaps);
  compare<float>("fir_filter", n, [&](float *out) { filter<<<n / 256, 256>>>(n, in, out); }, [&](float *out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; ++i) {
      float sum = 0;
      for (int k = 0; k < TAPS; ++k) sum += taps[k] * signal[i + k];
      out[i] = sum;
    }
  });
}

// Of two words of 16 letters, with a row of the table in local memory.
__host__ __device__ inline int editDistance(const char *a, const char *b, int length) {
  int row[33];
  for (int j = 0; j <= length; ++j) row[j] = j;
  for (int i = 1; i <= length; ++i) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; ++j) {
      const int beside = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1, across = diagonal + (a[i - 1] != b[j - 1]);
      diagonal = row[j];
      row[j] = beside < across ? beside : across;
    }
  }
  return row[length];
}
__global__ void distances(int n, int length, const char *words, int *out) {
  if (const int i = threadNumber(); i < n) out[i] = editDistance(words + length * (i + 1), words, length);
}
void editDistances() {
  const int n = 60'000, length = 16;
  const auto letters = bench::whole<char>((n + 1) * length, 11, 'a', 'd');
  Buffer<char> words(letters);
  compare<int>("edit_distance", n, [&](int *out) { distances<<<ceilDiv(n, 64), 64>>>(n, length, words, out); },
               [&](int *out) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) out[i] = editDistance(&letters[length * (i + 1)], letters.data(), length);
  });
}

__host__ __device__ inline int collatzSteps(unsigned long long x) {
  int steps = 0;
  for (; x != 1; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
  return steps;
}
__global__ void hailstones(int *out) { out[threadNumber()] = collatzSteps(threadNumber() + 1); }
void collatz() {
  const int n = 1 << 17;
  compare<int>("collatz", n, [&](int *out) { hailstones<<<n / 256, 256>>>(out); }, [&](int *out) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) out[i] = collatzSteps(i + 1);
  });
}

int main() {
  for (const auto run : {kMeans, binarySearch, greyscale, monteCarlo, floydWarshall, maxPool, softmax, firFilter,
                         editDistances, collatz})
    run();
}
