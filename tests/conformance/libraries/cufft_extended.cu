// cuFFT with callbacks and on two devices, against the same transforms without them.
// flags: -rdc=true -lcufft_static -lculibos
// env: CUWEFT_CPU_DEVICES=2
// expected: derived from the documentation
#include <cufftXt.h>
#include "../support.h"

template <class T> __device__ T loadMirrored(void *data, size_t offset, void *last, void *) {
  return static_cast<T *>(data)[*static_cast<size_t *>(last) - offset];
}
template <class T> __device__ void storeMirrored(void *data, size_t offset, T element, void *last, void *) {
  static_cast<T *>(data)[*static_cast<size_t *>(last) - offset] = element;
}
template <class In, class Out> __global__ void findCallbacks(void **functions) {
  functions[0] = (void *)loadMirrored<In>;
  functions[1] = (void *)storeMirrored<Out>;
}

template <class T> std::vector<T> mirrored(const std::vector<T> &values) { return {values.rbegin(), values.rend()}; }

// Two signals of 3 by 4, with gaps between their elements, rows and batches.
template <class Real, class In, class Out> void callbacks(cufftType type, cufftXtCallbackType load, cufftXtCallbackType store) {
  const size_t count = 100;
  int sizes[] = {3, 4}, embedding[] = {3, 5};
  cufftHandle plan;
  CHECK(cufftPlanMany(&plan, 2, sizes, embedding, 2, 40, embedding, 3, 50, type, 2));
  std::vector<In> signals(count);
  memcpy(signals.data(), smallIntegers<Real>(2 * count, 5, 3).data(), count * sizeof(In));
  const int direction = type == CUFFT_C2R || type == CUFFT_Z2D ? CUFFT_INVERSE : CUFFT_FORWARD;
  Buffer<Out> plain(count), called(count);
  CHECK(cufftXtExec(plan, Buffer<In>(signals), plain, direction));

  Buffer<void *> functions(2);
  findCallbacks<In, Out><<<1, 1>>>(functions);
  const Buffer<size_t> last(std::vector<size_t>{count - 1});
  void *info = last.data;
  CHECK(cufftXtSetCallback(plan, &functions.read()[0], load, &info));
  CHECK(cufftXtSetCallback(plan, &functions.read()[1], store, &info));
  CHECK(cufftXtExec(plan, Buffer<In>(mirrored(signals)), called, direction));
  printf("type %#x: with callbacks %s", type, yesNo(!memcmp(mirrored(called.read()).data(), plain.read().data(), count * sizeof(Out))));
  CHECK(cufftXtClearCallback(plan, load) || cufftXtClearCallback(plan, store) || cudaMemset(called, 0, count * sizeof(Out)));
  CHECK(cufftXtExec(plan, Buffer<In>(signals), called, direction));
  printf(", cleared %s", yesNo(!memcmp(called.read().data(), plain.read().data(), count * sizeof(Out))));
  printf(", another precision gives %d\n", cufftXtSetCallback(plan, &functions.read()[0], cufftXtCallbackType(load ^ 1), &info));
  CHECK(cufftDestroy(plan));
}

// `second` is the element of the spectrum with which the second device's part begins.
static void spread(cufftType type, std::vector<int> sizes, int batches, size_t second) {
  size_t count = 2 * batches * (type == CUFFT_R2C ? sizes.back() / 2 + 1 : sizes.back());
  for (size_t i = 0; i + 1 < sizes.size(); ++i) count *= sizes[i];
  std::vector<float> values = smallIntegers<float>(count, 5, 4);
  cufftHandle one, two;
  Buffer<float> expected(values);
  CHECK(cufftPlanMany(&one, sizes.size(), sizes.data(), nullptr, 0, 0, nullptr, 0, 0, type, batches));
  CHECK(cufftXtExec(one, expected, expected, CUFFT_FORWARD));

  int devices[] = {1, 0};
  size_t workBytes[2];
  cudaLibXtDesc *array, *natural;
  CHECK(cufftCreate(&two) || cufftXtSetGPUs(two, 2, devices));
  CHECK(cufftMakePlanMany(two, sizes.size(), sizes.data(), nullptr, 0, 0, nullptr, 0, 0, type, batches, workBytes));
  CHECK(cufftXtMalloc(two, &array, CUFFT_XT_FORMAT_INPLACE) || cufftXtMalloc(two, &natural, CUFFT_XT_FORMAT_INPLACE));
  CHECK(cufftXtMemcpy(two, array, values.data(), CUFFT_COPY_HOST_TO_DEVICE));
  CHECK(cufftXtExecDescriptor(two, array, array, CUFFT_FORWARD));
  CHECK(cufftXtMemcpy(two, natural, array, CUFFT_COPY_DEVICE_TO_DEVICE));
  CHECK(cufftXtMemcpy(two, values.data(), natural, CUFFT_COPY_DEVICE_TO_HOST));
  float first[2];
  cudaPointerAttributes part;
  CHECK(cudaMemcpy(first, array->descriptor->data[1], sizeof first, cudaMemcpyDeviceToHost));
  CHECK(cudaPointerGetAttributes(&part, array->descriptor->data[0]));
  printf("rank %zu, batch %d: spectrum %s, format %d, split %s, first part on device %d\n", sizes.size(), batches,
         yesNo(values == expected.read()), array->subFormat, yesNo(!memcmp(first, &values[2 * second], sizeof first)), part.device);
  CHECK(cufftXtFree(array) || cufftXtFree(natural) || cufftDestroy(one) || cufftDestroy(two));
}

int main() {
  callbacks<float, float, float2>(CUFFT_R2C, CUFFT_CB_LD_REAL, CUFFT_CB_ST_COMPLEX);
  callbacks<float, float2, float>(CUFFT_C2R, CUFFT_CB_LD_COMPLEX, CUFFT_CB_ST_REAL);
  callbacks<double, double, double2>(CUFFT_D2Z, CUFFT_CB_LD_REAL_DOUBLE, CUFFT_CB_ST_COMPLEX_DOUBLE);
  callbacks<double, double2, double>(CUFFT_Z2D, CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_ST_REAL_DOUBLE);
  spread(CUFFT_C2C, {64}, 3, 2 * 64);
  spread(CUFFT_C2C, {33, 35}, 1, 18);
  spread(CUFFT_R2C, {32, 33, 32}, 1, 17 * 17);
}
