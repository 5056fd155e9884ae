// cuFFT in three dimensions, in place on real data, with strides, and with bad arguments.
// flags: -lcufft
#include <cufft.h>
#include "../support.h"

int main() {
  cufftHandle forward, back, strided;
  Buffer<double> volume(smallIntegers<double>(3 * 7 * 8, 9, 1));
  auto *spectrum = (cufftDoubleComplex *)volume.data;
  CHECK(cufftPlan3d(&forward, 3, 7, 6, CUFFT_D2Z) || cufftPlan3d(&back, 3, 7, 6, CUFFT_Z2D));
  CHECK(cufftExecD2Z(forward, volume, spectrum));
  auto values = volume.read();
  printf("in place: %.6f %.6f %.6f\n", values[0], values[77], values[167]);
  CHECK(cufftExecZ2D(back, spectrum, volume));
  values = volume.read();
  printf("and back: %.3f %.3f\n", values[1], values[165]);

  Buffer<float> input(smallIntegers<float>(400, 9, 2)), output(400);
  int sizes[] = {4, 4}, inputSizes[] = {4, 6}, outputSizes[] = {5, 5};
  CHECK(cufftPlanMany(&strided, 2, sizes, inputSizes, 3, 1, outputSizes, 1, 30, CUFFT_C2C, 3));
  CHECK(cufftExecC2C(strided, (cufftComplex *)input.data, (cufftComplex *)output.data, CUFFT_INVERSE));
  report("interleaved batch", rounded(output.read()));

  printf("no length: %d\n", cufftPlan1d(&back, 0, CUFFT_C2C, 1));
  CHECK(cufftDestroy(forward));
  printf("destroyed: %d\n", cufftExecD2Z(forward, volume, spectrum));
}
