// For two ranks. Each part gives MPI device memory in another way.
#include <mpi.h>

#include <mpi-ext.h>
#include <sched.h>

#include <cstdio>
#include <string>
#include <vector>

static_assert(MPIX_CUDA_AWARE_SUPPORT);

// Enough that MPI lets the receiver read the sender's memory.
constexpr int kCount = 1 << 16;
static int rank, other, failures;
static std::vector<int *> allocations;

__global__ void count(int *values, int first) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = first + i;
}

static int *unwritten() {
  cudaMalloc(&allocations.emplace_back(), kCount * sizeof(int));
  return allocations.back();
}

// Rank r's value at i is 1000 r + i.
static int *counting(bool waits = true) {
  int *values = unwritten();
  count<<<kCount / 256, 256>>>(values, 1000 * rank);
  if (waits) cudaDeviceSynchronize();
  return values;
}

template <class Rule> static void expect(const char *what, const int *values, int size, Rule rule) {
  std::vector<int> found(size);
  cudaMemcpy(found.data(), values, size * sizeof(int), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < size; ++i) wrong += found[i] != rule(i);
  if (wrong) printf("%s: %d are wrong\n", what, wrong);
  failures += wrong > 0;
}

static int theirs(int i) { return 1000 * other + i; }
static int sums(int i) { return 1000 + 2 * i; }

static void pointToPoint(const int *mine) {
  int *got = unwritten();
  if (rank == 0) MPI_Ssend(mine, kCount, MPI_INT, other, 0, MPI_COMM_WORLD);
  MPI_Recv(got, kCount, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(mine, kCount, MPI_INT, other, 0, MPI_COMM_WORLD);
  expect("blocking", got, kCount, theirs);

  MPI_Request requests[2];
  MPI_Irecv(got = unwritten(), 8, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]);
  static auto *volatile throughPointer = MPI_Isend;
  throughPointer(mine + 5, 8, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  expect("non-blocking", got, 8, [](int i) { return theirs(i + 5); });

  int *sent = unwritten();
  MPI_Recv_init(got = unwritten(), kCount, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Send_init(sent, kCount, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[1]);
  for (int round = 0; round < 2; ++round) {
    count<<<kCount / 256, 256>>>(sent, 1000 * rank + round);
    cudaDeviceSynchronize();
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    expect("persistent", got, kCount, [&](int i) { return theirs(i) + round; });
  }
  for (MPI_Request &request : requests) MPI_Request_free(&request);

  // A copy between device buffers returns before it is done.
  cudaMemcpy(got = unwritten(), mine, kCount * sizeof(int), cudaMemcpyDeviceToDevice);
  MPI_Sendrecv_replace(got, kCount, MPI_INT, other, 0, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  expect("after a copy", got, kCount, theirs);
  MPI_Send(mine + kCount, 8, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

static void collectives(const int *mine) {
  int *got = unwritten();
  MPI_Allreduce(mine, got, kCount, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  expect("allreduce", got, kCount, sums);
  MPI_Allreduce(MPI_IN_PLACE, got = counting(), kCount, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  expect("in place", got, kCount, sums);

  MPI_Request request;
  MPI_Ibcast(got = rank ? unwritten() : counting(), kCount, MPI_INT, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect("broadcast", got, kCount, [](int i) { return i; });

  const int counts[] = {100, 100}, offsets[] = {0, 100};
  MPI_Alltoallv(mine, counts, offsets, MPI_INT, got = unwritten(), counts, offsets, MPI_INT,
                MPI_COMM_WORLD);
  expect("alltoallv", got, 200, [](int i) { return i / 100 * 1000 + 100 * rank + i % 100; });

  MPIX_Allgather_init(mine, 50, MPI_INT, got = unwritten(), 50, MPI_INT, MPI_COMM_WORLD,
                      MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  expect("persistent allgather", got, 100, [](int i) { return i / 50 * 1000 + i % 50; });
}

static void derivedTypes(const int *mine) {
  MPI_Datatype column, scattered;
  MPI_Type_vector(256, 1, 256, MPI_INT, &column);
  MPI_Type_commit(&column);
  int *got = unwritten();
  MPI_Sendrecv(mine + 3, 1, column, other, 0, got, 256, MPI_INT, other, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  expect("column", got, 256, [](int i) { return theirs(256 * i + 3); });

  int *pieces[] = {unwritten(), unwritten()};
  const int lengths[] = {40, 60};
  MPI_Aint addresses[2];
  for (int i = 0; i < 2; ++i) MPI_Get_address(pieces[i], &addresses[i]);
  MPI_Type_create_hindexed(2, lengths, addresses, MPI_INT, &scattered);
  MPI_Type_commit(&scattered);
  MPI_Sendrecv(mine, 100, MPI_INT, other, 0, MPI_BOTTOM, 1, scattered, other, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  expect("absolute addresses", pieces[1], 60, [](int i) { return theirs(40 + i); });
}

static void windowsAndFiles(const int *mine) {
  int *got = unwritten();
  MPI_Win window;
  MPI_Win_create(got, kCount * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(mine, kCount, MPI_INT, other, 0, kCount, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  expect("put", got, kCount, theirs);

  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "values", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at(file, 400 * rank, mine, 100, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_read_at_all(file, 400 * other, got = unwritten(), 100, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  expect("file", got, 100, theirs);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  other = 1 - rank;
  const std::string part = argv[1];
  if (part == "all") {
    const int isAware = MPIX_Query_cuda_support();
    const int *mine = counting();
    for (const auto group : {pointToPoint, collectives, derivedTypes, windowsAndFiles}) group(mine);
    printf("aware %d, %d failures\n", isAware, failures);
  } else if (part == "cores") {
    int multiprocessors = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    printf("%d %d\n", multiprocessors, CPU_COUNT(&allowed));
  } else if (part == "too-early" || part == "in-time") {
    int *got = unwritten();
    MPI_Allreduce(counting(rank == 0 || part == "in-time"), got, kCount, MPI_INT, MPI_SUM,
                  MPI_COMM_WORLD);
    if (part == "in-time") expect("in time", got, kCount, sums); // Otherwise it is a race.
  } else if (part == "attach") {
    MPI_Buffer_attach(unwritten(), kCount);
  } else if (part == "overrun") {
    MPI_Send(counting() + 1, kCount, MPI_INT, rank, 0, MPI_COMM_WORLD);
  } else if (part == "freed") {
    cudaFree(unwritten());
    MPI_Send(allocations.back(), 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  }
  for (int *allocation : allocations) cudaFree(allocation);
  MPI_Finalize();
  return failures;
}
