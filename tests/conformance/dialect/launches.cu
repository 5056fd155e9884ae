// Launches as Visual Studio formats them, and with sizes in braces.
#include <cstdio>

template <class T> struct Box { T value; };

__global__ void show(int tag) {
  if (threadIdx.x + threadIdx.y + blockIdx.x + blockIdx.y == 0)
    printf("%d: %dx%d blocks of %dx%d\n", tag, gridDim.x, gridDim.y, blockDim.x, blockDim.y);
}

template <class T> __global__ void size() { printf("size %d\n", int(sizeof(T))); }
template <class T> int bytes() { return sizeof(T); }

#define LAUNCH(tag) \
  show << <1,       \
         {2, 3} >>  \
      > (tag)

int main() {
  const int n = 16;
  show << <1, 2>> >(1);
  show << < n >> 2, bytes<Box<Box<short>>>() >> > (2);
  show<<<1, 2 >> > (3);
  show<<<{2, 3}, {4, 5}>>>(4);
  show << <1, { n, 2 }, 0, 0 >> > (5); // A comment with << < and >> > in it.
  size<Box<double>> << <1, 1 >> > ();
  LAUNCH(6);
  cudaDeviceSynchronize();
  printf("text is left alone: k << <1, {2}>> >(), on line %d\n", __LINE__);
}
