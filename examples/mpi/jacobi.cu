// The temperature of a plate with one hot edge, by Jacobi's method. Each rank has a band of rows,
// and gives MPI device pointers to exchange the rows at its borders.
// Usage: nvcc -ccbin mpicxx jacobi.cu -o jacobi && mpirun -np 2 ./jacobi
#include <mpi.h>

#include <algorithm>
#include <utility>

#include "../device_array.h"

constexpr int kSide = 48, kMostSteps = 5000;
constexpr float kTolerance = 0.1f;

// A band has a row of its neighbour's above it, and one below. The side columns stay cold.
__global__ void relax(const float *from, float *to, int rows, float *largestChange) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || x >= kSide - 1 || y >= rows) return;
  const int at = (y + 1) * kSide + x;
  to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - kSide] + from[at + kSide]);
  // Floats that are not negative are ordered as their bits are.
  atomicMax(reinterpret_cast<int *>(largestChange), __float_as_int(fabsf(to[at] - from[at])));
}

static void solve(int rank, int ranks) {
  const auto firstRowOf = [&](int of) { return kSide * of / ranks; };
  const int rows = firstRowOf(rank + 1) - firstRowOf(rank);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

  std::vector<float> start((rows + 2) * kSide);
  if (rank == 0) std::fill_n(start.begin(), kSide, 100.0f);
  const DeviceArray<float> first(start), second(start), change(1);
  float *from = first.data(), *to = second.data();
  const auto pass = [&](int row, int receiver, int haloRow, int sender) {
    MPI_Sendrecv(to + row * kSide, kSide, MPI_FLOAT, receiver, 0, to + haloRow * kSide, kSide,
                 MPI_FLOAT, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };

  int steps = 0;
  for (float largest = kTolerance; largest >= kTolerance && steps < kMostSteps; ++steps) {
    CHECK(cudaMemset(change.data(), 0, sizeof(float)));
    relax<<<dim3((kSide + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(from, to, rows, change.data());
    CHECK(cudaGetLastError());
    // MPI knows nothing of streams.
    CHECK(cudaDeviceSynchronize());
    pass(1, above, rows + 1, below);
    pass(rows, below, 0, above);
    MPI_Allreduce(change.data(), &largest, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    std::swap(from, to);
  }

  std::vector<int> counts, offsets;
  for (int of = 0; of < ranks; ++of) {
    offsets.push_back(firstRowOf(of) * kSide);
    counts.push_back(firstRowOf(of + 1) * kSide - offsets.back());
  }
  std::vector<float> plate(kSide * kSide);
  MPI_Gatherv(from + kSide, rows * kSide, MPI_FLOAT, plate.data(), counts.data(), offsets.data(),
              MPI_FLOAT, 0, MPI_COMM_WORLD);
  double total = 0;
  for (const float temperature : plate) total += temperature;
  if (rank == 0)
    printf("after %d steps, the mean is %.6f and the centre %.6f\n", steps, total / plate.size(),
           plate[kSide / 2 * kSide + kSide / 2]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks, devices;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > kSide) {
    fprintf(stderr, "there are more ranks than the plate's %d rows\n", kSide);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(rank % devices));
  solve(rank, ranks);
  MPI_Finalize();
}
