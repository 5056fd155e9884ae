// Floats beyond an integer's range, both when the compiler knows them and when it does not.
#include <cmath>
#include <cstdio>

template <class Real> __device__ __forceinline__ void show(Real x) {
  printf("%d %d %d %d %d %u %lld %llu\n", (signed char)x, (unsigned char)x, (short)x,
         (unsigned short)x, (int)x, (unsigned)x, (long long)x, (unsigned long long)x);
}

template <class Real> __global__ void known() {
  show<Real>(300), show<Real>(-5), show<Real>(70000), show<Real>(-3e9), show<Real>(1e30);
  show<Real>(-INFINITY), show<Real>(NAN);
  printf("%d %u %d\n", (int)Real(1e20), (unsigned)Real(-5), (short)Real(40000));
}
template <class Real> __global__ void unknown(Real x) { show(x); }

template <class Real> void run() {
  known<Real><<<1, 1>>>();
  for (const double x : {300., -5., 70000., -3e9, 1e30, -double(INFINITY), double(NAN)})
    unknown<Real><<<1, 1>>>(x);
}

int main() {
  run<float>(), run<double>();
  return cudaDeviceSynchronize();
}
