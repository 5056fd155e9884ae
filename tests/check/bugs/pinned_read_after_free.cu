// The host reads pinned memory that it has freed.
// kind: use-after-free
int main() {
  int *pinned;
  cudaMallocHost(&pinned, 64 * sizeof(int));
  pinned[3] = 0;
#ifdef FIXED
  const int value = pinned[3];
  cudaFreeHost(pinned);
#else
  cudaFreeHost(pinned);
  const int value = pinned[3]; // <- here
#endif
  return value;
}
