// The status that cuFFT gives for each kind of bad argument, and for odd ones that it accepts.
// flags: -lcufft
#include <cufftXt.h>
#include "arrays.h"

static cufftHandle plan;
static size_t bytes;

static int many(std::vector<int> n, std::vector<int> in, int inStride, int inDistance, std::vector<int> out, int outStride, int outDistance,
                cufftType type = CUFFT_C2C, int batches = 2) {
  return cufftPlanMany(&plan, n.size(), n.data(), in.empty() ? nullptr : in.data(), inStride, inDistance,
                       out.empty() ? nullptr : out.data(), outStride, outDistance, type, batches);
}

static cufftHandle fresh() {
  CHECK(cufftCreate(&plan));
  return plan;
}

static cufftHandle line(cufftType type, int n = 16) {
  CHECK(cufftPlan1d(&plan, n, type, 1));
  return plan;
}

static int byTypes(Type in, Type out, Type work, i64 n = 16) {
  return cufftXtMakePlanMany(fresh(), 1, &n, nullptr, 1, 1, in, nullptr, 1, 1, out, 1, &bytes, work);
}

static void plans() {
  const auto bad = cufftType(1);
  int n[] = {4, 4, 4, 4};
  SHOW(cufftCreate(nullptr));
  SHOW(cufftPlan1d(nullptr, 16, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, -1, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 1, CUFFT_R2C, 1));
  SHOW(cufftPlan1d(&plan, 16, CUFFT_C2C, -1));
  SHOW(cufftPlan1d(&plan, 16, bad, 1));
  SHOW(cufftPlan1d(&plan, 0, bad, 1));
  SHOW(cufftPlan2d(&plan, 0, 4, CUFFT_C2C));
  SHOW(cufftPlan2d(&plan, 4, 4, bad));
  for (const int rank : {-1, 0, 4}) SHOW(cufftPlanMany(&plan, rank, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 1, nullptr, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(many({0}, {}, 1, 0, {}, 1, 0));
  SHOW(many({4}, {}, 0, 0, {}, 0, 0));
  SHOW(many({4}, {}, -1, -1, {}, -1, -1));
  SHOW(many({4}, {}, 1, 4, {}, 1, 4, CUFFT_C2C, 0));
  SHOW(many({4}, {}, 1, 4, {}, 1, 4, CUFFT_C2C, -1));
  SHOW(many({4}, {}, 1, 4, {}, 1, 4, bad));
  SHOW(many({4}, {4}, 1, 4, {}, 1, 4));
  SHOW(many({4}, {}, 1, 4, {4}, 1, 4));
  SHOW(many({4}, {4}, 1, 4, {}, 1, 4, CUFFT_C2C, 1));
  SHOW(many({4, 4}, {4, 4}, 1, 16, {}, 1, 16));
  SHOW(many({4}, {4}, 0, 4, {4}, 1, 4));
  SHOW(many({4}, {4}, 1, 4, {4}, 0, 4));
  SHOW(many({4}, {4}, -1, 4, {4}, 1, 4));
  SHOW(many({4}, {4}, 1, 0, {4}, 1, 4));
  SHOW(many({4}, {4}, 1, 4, {4}, 1, 0));
  SHOW(many({4}, {4}, 1, 0, {4}, 1, 0, CUFFT_C2C, 1));
  SHOW(many({4}, {4}, 1, -4, {4}, 1, 4));
  SHOW(many({4}, {4}, 1, -4, {4}, 1, 4, CUFFT_C2C, 1));
  SHOW(many({4}, {4}, 1, 2, {4}, 1, 2));
  SHOW(many({4}, {0}, 1, 4, {0}, 1, 4));
  SHOW(many({4}, {-1}, 1, 4, {4}, 1, 4));
  SHOW(many({4}, {2}, 1, 4, {2}, 1, 4));
  SHOW(many({4, 4}, {0, 4}, 1, 16, {0, 4}, 1, 16));
  SHOW(many({4, 4}, {4, 0}, 1, 16, {4, 4}, 1, 16));
  SHOW(many({4, 4}, {4, 4}, 1, 16, {4, -1}, 1, 16));
  SHOW(many({4, 4}, {4, 2}, 1, 16, {4, 2}, 1, 16, CUFFT_R2C));
  SHOW(cufftMakePlan1d(fresh(), 16, CUFFT_C2C, 1, nullptr));
  SHOW(cufftMakePlan2d(fresh(), 4, 4, CUFFT_C2C, nullptr));
  SHOW(cufftMakePlanMany(fresh(), 1, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, nullptr));
  SHOW(cufftMakePlan1d(fresh(), 0, CUFFT_C2C, 1, &bytes));
  SHOW(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &bytes));
  SHOW(cufftMakePlan1d(line(CUFFT_C2C), 0, CUFFT_C2C, 1, &bytes));
  SHOW(cufftMakePlan2d(line(CUFFT_C2C), 4, 4, CUFFT_C2C, &bytes));
  SHOW(cufftMakePlanMany(line(CUFFT_C2C), 1, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, &bytes));
  SHOW(cufftMakePlan1d(12345, 16, CUFFT_C2C, 1, &bytes));
  SHOW(cufftEstimate1d(16, CUFFT_C2C, 1, nullptr));
  SHOW(cufftEstimate1d(0, CUFFT_C2C, 1, &bytes));
  SHOW(cufftEstimate1d(16, bad, 1, &bytes));
  SHOW(cufftGetSize1d(line(CUFFT_C2C), 32, CUFFT_C2C, 1, &bytes));
  SHOW(cufftGetSize1d(fresh(), 32, CUFFT_C2C, 1, &bytes));
  SHOW(cufftGetSize1d(fresh(), 32, CUFFT_C2C, 1, nullptr));
  SHOW(cufftGetSize1d(12345, 32, CUFFT_C2C, 1, &bytes));
  SHOW(cufftGetSize(fresh(), &bytes));
  SHOW(cufftGetSize(line(CUFFT_C2C), nullptr));
  SHOW(cufftSetWorkArea(fresh(), nullptr));
  SHOW(cufftSetWorkArea(line(CUFFT_C2C), nullptr));
  SHOW(cufftSetAutoAllocation(line(CUFFT_C2C), 0));
  SHOW(cufftSetAutoAllocation(12345, 0));
  SHOW(cufftSetStream(fresh(), nullptr));
  SHOW(cufftSetStream(12345, nullptr));
  SHOW(cufftDestroy(fresh()));
  SHOW(cufftDestroy(plan));
  SHOW(cufftDestroy(0));
  SHOW(byTypes(C, C, C));
  SHOW(byTypes(S, C, C));
  SHOW(byTypes(S, C, S));
  SHOW(byTypes(C, S, S));
  SHOW(byTypes(C, C, Z));
  SHOW(byTypes(Z, Z, C));
  SHOW(byTypes(C, Z, Z));
  SHOW(byTypes(S, S, C));
  SHOW(byTypes(I32, C, C));
  SHOW(byTypes(CH, CH, CH));
  SHOW(byTypes(CH, CH, C));
  SHOW(byTypes(CH, CH, CH, 12));
  SHOW(byTypes(H, CH, CH));
  SHOW(byTypes(CB, B, CB));
  i64 length = 16;
  SHOW(cufftXtGetSizeMany(fresh(), 1, &length, nullptr, 1, 1, C, nullptr, 1, 1, C, 1, &bytes, C));
}

static void executions() {
  const Array a(D, filled(1 << 16)), b(D, filled(1 << 16)), area(D, filled(1 << 18));
  const auto at = [](const Array &array, int offset) { return array.device.data + offset; };
  SHOW(cufftExecC2C(fresh(), a, b, CUFFT_FORWARD));
  SHOW(cufftExecC2C(12345, a, b, CUFFT_FORWARD));
  SHOW(cufftExecC2C(line(CUFFT_C2C), a, nullptr, CUFFT_FORWARD));
  SHOW(cufftExecC2C(line(CUFFT_C2C), a, b, 2));
  SHOW(cufftExecZ2Z(line(CUFFT_Z2Z), a, b, 0));
  for (const cufftType type : {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}) {
    printf("type %x, by each call:", type);
    line(type);
    for (const int status : {STATUS(cufftExecC2C(plan, a, b, CUFFT_FORWARD)), STATUS(cufftExecC2C(plan, a, b, CUFFT_INVERSE)),
                             STATUS(cufftExecR2C(plan, a, b)), STATUS(cufftExecC2R(plan, a, b)), STATUS(cufftExecZ2Z(plan, a, b, CUFFT_FORWARD)),
                             STATUS(cufftExecD2Z(plan, a, b)), STATUS(cufftExecZ2D(plan, a, b))})
      printf(" %d", status);
    printf("; by direction:");
    for (const int direction : {-1, 0, 1, 2}) printf(" %d", STATUS(cufftXtExec(plan, a, b, direction)));
    const int direction = type == CUFFT_C2R || type == CUFFT_Z2D ? CUFFT_INVERSE : CUFFT_FORWARD;
    for (const int n : {16, 15}) {
      printf("; %d misaligned:", n);
      line(type, n);
      for (const int offset : {4, 8, 16})
        printf(" %d %d", STATUS(cufftXtExec(plan, at(a, offset), b, direction)), STATUS(cufftXtExec(plan, a, at(b, offset), direction)));
    }
    printf("\n");
  }
  CHECK(cufftSetAutoAllocation(fresh(), 0) || cufftMakePlan1d(plan, 10007, CUFFT_C2C, 1, &bytes));
  printf("a large prime needs a work area: %s\n", yesNo(bytes));
  SHOW(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
  SHOW(cufftSetWorkArea(plan, nullptr));
  SHOW(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
  SHOW(cufftSetWorkArea(plan, area));
  SHOW(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
  SHOW(cufftSetWorkArea(line(CUFFT_C2C, 10007), nullptr));
  SHOW(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
}

// A spectrum whose first and middle terms are not real has no real signal.
static void impossibleSpectra() {
  for (const int n : {4, 5, 6, 8, 16}) {
    const Array spectrum(C, sample(C, n / 2 + 1, 1)), signal(S, filled(n));
    show(S, "signal", cufftExecC2R(line(CUFFT_C2R, n), spectrum, signal), signal);
  }
}

// Only a transform of several dimensions works in its input.
static void keptInputs() {
  for (std::vector<int> n : std::vector<std::vector<int>>{{16}, {131}, {1, 16}, {16, 1}, {2, 2}, {5, 5}, {4, 4, 4}})
    for (const cufftType type : {CUFFT_C2R, CUFFT_R2C}) {
      const Array in(S, sample(S, 256, 1)), out(S, filled(256));
      CHECK(many(n, {}, 1, 0, {}, 1, 0, type, 1) || cufftXtExec(plan, in, out, type == CUFFT_C2R ? CUFFT_INVERSE : CUFFT_FORWARD));
      printf("type %x, rank %zu, from %d to %d keeps its input: %s\n", type, n.size(), n.front(), n.back(), yesNo(in.read() == sample(S, 256, 1)));
    }
}

static void halves() {
  for (const Type t : {CH, CB}) {
    const Array signal(t, sample(t, 4, 1)), spectrum(t, filled(4)), real(partOf(t), filled(4));
    CHECK(byTypes(t, t, t, 4));
    show(t, "spectrum", STATUS(cufftXtExec(plan, signal, spectrum, CUFFT_FORWARD)), spectrum);
    CHECK(byTypes(partOf(t), t, t, 4));
    show(t, "of real numbers", STATUS(cufftXtExec(plan, signal, spectrum, CUFFT_FORWARD)), spectrum);
    CHECK(byTypes(t, partOf(t), t, 4));
    show(t, "and back", STATUS(cufftXtExec(plan, spectrum, real, CUFFT_INVERSE)), real);
  }
}

int main() {
  plans();
  executions();
  impossibleSpectra();
  keptInputs();
  halves();
}
