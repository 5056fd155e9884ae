// Variable-length arrays with initialisers, as GCC reads them.
#include <cstdio>

struct Point { int x, y; };
int calls = 0;
int next() { return ++calls; }

template <class T> T sum(int n) {
  T values[n] = {T(1), T(2)}, total = 0;
  for (int i = 0; i < n; ++i) total += values[i];
  return total;
}

__attribute__((noinline)) void dirty() {
  volatile char bytes[4096];
  for (volatile char &byte : bytes) byte = 0x55;
}

__attribute__((noinline)) void show(int n) {
  int counted[n] = {next(), next()}, after = counted[1], braced[n]{7};
  Point points[n] = {{1, 2}, {3}};
  const char *names[n] = {"first"};
  char text[n] = "ab";
  double rows[n][2] = {{1, 2}, {3, 4}}, zeros[n][n] = {{0.0}}, none[n] = {};
  printf("%d %d %d %d %d %d\n", counted[0], counted[n - 1], after, braced[0], braced[1], calls);
  printf("%d %d %d %s %d %s\n", points[1].x, points[1].y, points[n - 1].x, names[0], !names[1], text);
  printf("%g %g %g %g\n", rows[1][1], rows[n - 1][0], zeros[n - 1][n - 1], none[n - 1]);
}

int main(int argc, char **) {
  dirty();
  show(argc + 4);
  printf("%d %g\n", sum<int>(argc + 4), sum<float>(argc + 2));
}
