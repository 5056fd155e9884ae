// cuSOLVER's gesv and gels, on systems that were made from their solution.
// flags: -lcusolver
// expected: derived from the mathematics
#include "solver_arrays.h"

int main() {
  CHECK(cusolverDnCreate(&h));
  for (const Type t : {S, D, C, Z}) {
    const Matrix tall(4, 3, sample(t, 12, 4)), solution(3, 1, {1, -2, 3});
    const Array a(t, tall.values), b(t, (tall * solution).values), x(t, filled(3, 9)), y(t, filled(3, 9)), rows(I32, filled(3)), info(I32, {9});
    int iterations = -1;
#define SOLVE(name, ...) PICK(t, cusolverDnSS##name, cusolverDnDS##name, cusolverDnCK##name, cusolverDnZZ##name, h, __VA_ARGS__)
    CHECK(SOLVE(gesv_bufferSize, 3, 1, a, 4, rows, b, 4, x, 3, nullptr, &deviceBytes));
    show(t, "gesv", SOLVE(gesv, 3, 1, a, 4, rows, b, 4, x, 3, Buffer<char>(deviceBytes), deviceBytes, &iterations, info), x, info);
    CHECK(SOLVE(gels_bufferSize, 4, 3, 1, a, 4, b, 4, y, 3, nullptr, &deviceBytes));
    show(t, "gels", SOLVE(gels, 4, 3, 1, a, 4, b, 4, y, 3, Buffer<char>(deviceBytes), deviceBytes, &iterations, info), y, info);
    printf("it has converged: %s\n", yesNo(iterations >= 0));
  }
}
