#include "libs/blas/vectors.h"

#include "libs/blas/routine.h"

namespace cuweft::libs::blas {
namespace {

constexpr int kModifiedRotationElements = 5;

std::string prefixOf(cudaDataType code) {
  const char prefix = elementType(code).prefix;
  return {prefix ? prefix : 's'};
}

Routine withTwoVectors(Handle *handle, const std::string &name, int n, const Operand &x, int incx,
                       const Operand &y, int incy) {
  return Routine(handle)
      .named(prefixOf(x.type->code) + name)
      .count(std::max(n, 0))
      .anyVector(x, incx, n)
      .anyVector(y, incy, n);
}

// What OpenBLAS's scal, amax, rotg and rotmg make of NaNs and zeros depends on its version, and
// some versions' complex asum skips elements. So these are written here, as an H100 computes them.

// Calls visit(elements, step) with an array of one of OpenBLAS's types.
template <class Visit>
void withNativeVector(const LibraryDevice &device, const View &x, int n, Use use,
                      const Visit &visit) {
  if (x.type->prefix)
    return withNativeType(*x.type,
                          [&]<class T>(T) { visit(reinterpret_cast<T *>(x.data), x.rowStep); });
  const HostMatrix floats(device, elementType(CUDA_R_32F), x, n);
  visit(reinterpret_cast<float *>(floats.data), int64_t(1));
  if (use != Use::Read) convert(device, x, floats, n, 1);
}

template <class T> T scaled(T x, Number alpha) {
  if constexpr (std::is_floating_point_v<T>) {
    return x * T(alpha.real());
  } else {
    const T a(alpha);
    return {a.real() * x.real() - a.imag() * x.imag(), a.real() * x.imag() + a.imag() * x.real()};
  }
}

auto magnitude(auto element) { return std::abs(std::real(element)) + std::abs(std::imag(element)); }

// The first of equal elements wins, and a NaN never does unless all others are `worst`.
template <class IsBetter>
void findBest(Handle *handle, int n, const Operand &x, int incx, const Operand &result,
              double worst, IsBetter isBetter) {
  n = incx > 0 ? std::max(n, 0) : 0;
  Call call(handle);
  const Place vector = call.vector(x, incx, n), answer = call.scalar(result.written());
  call.submit([=](const LibraryDevice &device, int) {
    int found = std::min(n, 1);
    withNativeVector(device, vector.view(device), n, Use::Read,
                     [&](const auto *elements, int64_t step) {
                       decltype(std::real(*elements)) best = worst;
                       for (int i = 0; i < n; ++i) {
                         const auto size = magnitude(elements[i * step]);
                         if (isBetter(size, best)) best = size, found = i + 1;
                       }
                     });
    answer.view(device).set(0, 0, found);
  });
}

struct Rotation {
  Number a, b, c, s;
};

Rotation realRotation(double a, double b) {
  if (a == 0 && b == 0) return {0, 0, 1, 0};
  const bool isALarger = std::abs(a) > std::abs(b);
  const double r = std::copysign(std::hypot(a, b), isALarger ? a : b), c = a / r, s = b / r;
  return {r, isALarger ? s : c != 0 ? 1 / c : 1, c, s};
}

Rotation complexRotation(Number a, Number b) {
  if (a == 0.0) return {b, b, 0, 1};
  const double r = std::hypot(abs(a), abs(b));
  const Number phase = a / abs(a);
  return {phase * r, b, abs(a) / r, phase * conj(b) / r};
}

// Its flag tells which elements of its matrix are implied, and so not stored.
struct ModifiedRotation {
  enum Flag { kIdentity = -2, kWhole, kUnitDiagonal, kUnitsBeside };

  double d1 = 0, d2 = 0, x = 0;
  Flag flag = kWhole;
  double h[4] = {}; // By columns.

  bool stores(int i) const {
    return flag == kWhole || flag == (i % 3 ? kUnitDiagonal : kUnitsBeside);
  }
};

ModifiedRotation modifiedRotation(double d1, double d2, double x, double y) {
  if (d1 < 0) return {};
  const double p1 = d1 * x, p2 = d2 * y;
  if (p2 == 0) return {d1, d2, x, ModifiedRotation::kIdentity};
  const bool isXLarger = std::abs(p1 * x) > std::abs(p2 * y);
  const double u = 1 + (isXLarger ? p2 / p1 * y / x : p1 / p2 * x / y);
  if (isXLarger ? u <= 0 : d2 < 0) return {};
  ModifiedRotation found =
      isXLarger
          ? ModifiedRotation{d1 / u,
                             d2 / u,
                             x * u,
                             ModifiedRotation::kUnitDiagonal,
                             {1, -y / x, p2 / p1, 1}}
          : ModifiedRotation{
                d2 / u, d1 / u, y * u, ModifiedRotation::kUnitsBeside, {p1 / p2, -1, 1, x / y}};
  // The weights are kept within a range, and the matrix's rows make up for it.
  constexpr double kStep = 4096, kLimit = kStep * kStep;
  for (const int row : {0, 1})
    for (double &d = row ? found.d2 : found.d1;
         d != 0 && std::isfinite(d) && (std::abs(d) <= 1 / kLimit || std::abs(d) >= kLimit);) {
      const double by = std::abs(d) > 1 ? kStep : 1 / kStep;
      d /= by * by;
      found.h[row] *= by, found.h[row + 2] *= by;
      if (!row) found.x *= by;
      found.flag = ModifiedRotation::kWhole;
    }
  return found;
}

} // namespace

void scale(Handle *handle, int n, Operand alpha, Operand x, int incx) {
  Call call(handle);
  const Place factor = call.scalar(alpha), vector = call.vector(x, incx, n);
  if (n <= 0 || incx <= 0) return;
  call.submit([=](const LibraryDevice &device, int) {
    withNativeVector(device, vector.view(device), n, Use::Update,
                     [n, by = factor.view(device)(0)](auto *elements, int64_t step) {
                       for (int i = 0; i < n; ++i)
                         elements[i * step] = scaled(elements[i * step], by);
                     });
  });
}

void addScaled(Handle *handle, int n, Operand alpha, Operand x, int incx, Operand y, int incy) {
  Routine(handle)
      .named(prefixOf(x.type->code) + "axpy")
      .size(std::max(n, 0))
      .scalar(alpha)
      .anyVector(x, incx, n)
      .anyVector(y, incy, n)
      .run();
}

void copy(Handle *handle, int n, Operand x, int incx, Operand y, int incy) {
  withTwoVectors(handle, "copy", n, x, incx, y.written(), incy).run();
}

void swap(Handle *handle, int n, Operand x, int incx, Operand y, int incy) {
  withTwoVectors(handle, "swap", n, x, incx, y, incy).run();
}

void dot(Handle *handle, int n, Operand x, int incx, Operand y, int incy, Operand result) {
  withTwoVectors(handle, x.type->isComplex() ? "dotu" : "dot", n, x, incx, y, incy).runInto(result);
}

void conjugateDot(Handle *handle, int n, Operand x, int incx, Operand y, int incy, Operand result) {
  withTwoVectors(handle, x.type->isComplex() ? "dotc" : "dot", n, x, incx, y, incy).runInto(result);
}

void sumOfMagnitudes(Handle *handle, int n, Operand x, int incx, Operand result) {
  n = incx > 0 ? std::max(n, 0) : 0;
  Call call(handle);
  const Place vector = call.vector(x, incx, n), answer = call.scalar(result.written());
  call.submit([=](const LibraryDevice &device, int) {
    withNativeVector(device, vector.view(device), n, Use::Read,
                     [&](const auto *elements, int64_t step) {
                       double sum = 0;
                       for (int i = 0; i < n; ++i) sum += magnitude(elements[i * step]);
                       answer.view(device).set(0, 0, sum);
                     });
  });
}

void length(Handle *handle, int n, Operand x, int incx, Operand result) {
  n = incx > 0 ? std::max(n, 0) : 0;
  Routine(handle)
      .named((x.type->isComplex() ? prefixOf(x.type->part) : "") + prefixOf(x.type->code) + "nrm2")
      .count(n)
      .anyVector(x, incx, n)
      .runInto(result);
}

void findLargest(Handle *handle, int n, Operand x, int incx, Operand result) {
  findBest(handle, n, x, incx, result, 0, std::greater());
}

void findSmallest(Handle *handle, int n, Operand x, int incx, Operand result) {
  findBest(handle, n, x, incx, result, INFINITY, std::less());
}

void rotate(Handle *handle, int n, Operand x, int incx, Operand y, int incy, Operand c, Operand s) {
  const bool isMixed = x.type->isComplex() && !s.type->isComplex();
  withTwoVectors(handle, (isMixed ? prefixOf(s.type->code) : "") + "rot", n, x, incx, y, incy)
      .scalar(c)
      .scalar(s)
      .run();
}

void rotateModified(Handle *handle, int n, Operand x, int incx, Operand y, int incy,
                    Operand rotation) {
  withTwoVectors(handle, "rotm", n, x, incx, y, incy)
      .scalar(rotation.partly(), kModifiedRotationElements)
      .run();
}

void findRotation(Handle *handle, Operand a, Operand b, Operand c, Operand s) {
  Call call(handle);
  const Place first = call.scalar(a), second = call.scalar(b), cosine = call.scalar(c.written()),
              sine = call.scalar(s.written());
  call.submit([=](const LibraryDevice &device, int) {
    const View x = first.view(device), y = second.view(device);
    const Rotation found =
        x.type->isComplex() ? complexRotation(x(0), y(0)) : realRotation(x(0).real(), y(0).real());
    x.set(0, 0, found.a);
    y.set(0, 0, found.b);
    cosine.view(device).set(0, 0, found.c);
    sine.view(device).set(0, 0, found.s);
  });
}

void findModifiedRotation(Handle *handle, Operand d1, Operand d2, Operand x, Operand y,
                          Operand rotation) {
  Call call(handle);
  const Place first = call.scalar(d1), second = call.scalar(d2), kept = call.scalar(x),
              zeroed = call.scalar(y),
              result = call.scalar(rotation.written(), kModifiedRotationElements);
  call.submit([=](const LibraryDevice &device, int) {
    const View a = first.view(device), b = second.view(device), c = kept.view(device),
               to = result.view(device);
    const ModifiedRotation found =
        modifiedRotation(a(0).real(), b(0).real(), c(0).real(), zeroed.view(device)(0).real());
    a.set(0, 0, found.d1);
    b.set(0, 0, found.d2);
    c.set(0, 0, found.x);
    to.set(0, 0, int(found.flag));
    for (int i = 0; i < 4; ++i)
      if (found.stores(i)) to.set(i + 1, 0, found.h[i]);
  });
}

} // namespace cuweft::libs::blas
